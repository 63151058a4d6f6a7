"""One module for each command. The command line calls these functions and adds nothing."""
