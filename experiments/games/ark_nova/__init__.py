"""Ark Nova's bundled studies and its own analyses."""
