"""Turn games: a plain state with legal actions, and the one driver that plays blocks of them."""
