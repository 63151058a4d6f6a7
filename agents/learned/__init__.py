"""The `learned` agent, which teaches itself any turn game by playing it."""
