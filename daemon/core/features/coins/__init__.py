"""Coins: deposits and withdrawals that servers and admins make."""
