"""What happens, from start to end.

A match passes through `joining`, `forming`, `starting`, `fighting` and `settling`, in that order.
A flow is a frozen dataclass. Its fields are the parts that it needs, and it remembers nothing.
"""
