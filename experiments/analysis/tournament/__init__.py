"""The parts of `tournament`: who meets whom, and the tables from those games."""
