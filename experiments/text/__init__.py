"""Values, numbers and tables as text."""
