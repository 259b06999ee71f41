"""How the core deals with players and servers outside any match.

These parts follow who is online, load profiles, route commands and keep screens current. They know
no feature: a feature adds its commands, rules, views and alerts to them.
"""
