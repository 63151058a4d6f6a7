"""Looking into games as they are played, for `diagnose` and `price`: what is asked, and the sums that answer it."""
