"""The format of a run folder: writing one, going on in it, and reading it back."""
