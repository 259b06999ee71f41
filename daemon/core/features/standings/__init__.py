"""What players can look up: their stats, the leaderboards, past matches and placeholders."""
