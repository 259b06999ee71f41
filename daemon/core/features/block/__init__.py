"""Block lists: the players whom someone does not want to hear from."""
