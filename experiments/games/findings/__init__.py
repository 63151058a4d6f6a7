"""How every game's findings page is made: a `Lab` answers its questions, and `write_findings` writes its `Page`."""
