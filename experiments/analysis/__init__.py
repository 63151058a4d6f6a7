"""Which games a question needs, and the tables from them."""
