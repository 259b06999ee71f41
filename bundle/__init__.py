"""Builds the jars that carry the daemon, for any platform, on any platform.

CPython and its libraries come from conda-forge, as `runtime.lock` pins them. The daemon's
dependencies are wheels, as `.ci/constraints.txt` pins them. `bridges/java/launcher` unpacks and
runs what this package packs.
"""
