"""Each game's bundled studies and its own analyses."""
