"""Matches among chosen players: /duel, /rematch, a party's own fights, and an admin's order."""
