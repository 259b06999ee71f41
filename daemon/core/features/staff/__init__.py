"""What staff can do to players, matches and servers."""
