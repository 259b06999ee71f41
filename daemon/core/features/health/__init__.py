"""Tells staff how the network is doing: lost servers, stranded players, waits and reloads."""
