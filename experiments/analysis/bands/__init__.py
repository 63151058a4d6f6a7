"""Bands for `check`: reading them, judging figures against them, and updating them."""
