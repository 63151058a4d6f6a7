"""The games behind `diagnose` and `price`, and the figures from them."""
