"""`kitqueue bench` times the real code beside plain baselines, in the same run."""
