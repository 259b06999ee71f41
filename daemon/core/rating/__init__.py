"""What a result is worth: rating models, ranks, stakes and seasons."""
