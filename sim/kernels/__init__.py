"""What compiled code is written with: decorators, their cache, array layouts and records."""
