"""Reading a study, checking it against its game, and laying it out in cells."""
