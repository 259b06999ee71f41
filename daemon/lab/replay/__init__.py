"""`kitqueue replay` runs a scenario file on a virtual network, and reports what happened."""
