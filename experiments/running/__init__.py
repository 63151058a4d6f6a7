"""One command's run: scheduling its games, reporting progress, stopping and saving."""
