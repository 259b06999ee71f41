"""Knockout tournaments among the players of one realm, one at a time.

Players enter as *teams*, of one player or of a party. A *bout* is one pairing in the bracket. It is
decided by a match, and by a further one if that has no winner.
"""
