"""`kitqueue backtest` measures how well ratings would have predicted past results."""
