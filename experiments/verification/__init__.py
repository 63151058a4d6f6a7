"""Whether a user's agent or game keeps the contract."""
