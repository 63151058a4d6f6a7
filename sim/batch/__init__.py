"""Batch games, which step many games together: the base of their views, and an agent's seat."""
