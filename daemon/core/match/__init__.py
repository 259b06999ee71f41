"""The life of a match, whoever asked for it.

A `MatchRequest` names the sides and the terms. It passes through `forming`, `starting`, `fighting`
and `settling`, in that order. A match that cannot start ends in `cancelling`, and one that is
interrupted waits in `suspending`. Each step announces what became of the match, and none knows
which feature is listening. `lifecycle` puts the steps together.
"""
