"""/resume: finishing an interrupted match from its score."""
