"""The searches of `tune`: among swept values, and for one number."""
