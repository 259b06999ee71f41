"""Posts news, such as results and tournaments, to Discord and to other services."""
