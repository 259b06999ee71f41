"""Each feature is a folder that owns its commands, state, store requests and views."""
