"""Rewards: giving players what they have won, exactly once, for a season or anything else."""
