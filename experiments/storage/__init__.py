"""Run folders: writing them, going on in them, and reading them back."""
