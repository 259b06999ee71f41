"""The lab runs the real core among simulated servers and players, to try it and to measure it."""
