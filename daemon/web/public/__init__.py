"""The pages and the JSON that anyone may see, once `http.public-leaderboard` is on."""
