"""Meadow's bundled studies and its own analyses."""
