"""The cooldown for players who leave a match before it starts."""
