"""Kernels that play any compiled turn game. They reach its methods by their addresses, so they are compiled once."""
