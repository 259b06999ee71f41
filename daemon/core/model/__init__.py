"""Plain records, and the requests that the store answers. Nothing here has a rule in it."""
