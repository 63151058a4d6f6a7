"""Finding, loading and hashing the code of games and agents."""
