"""Sums of games, and the intervals that follow from them."""
