"""How tiles, tokens and pawns are written as numbers."""

TILES = ("duck", "cube", "simon", "gnome", "d20")
DUCK, CUBE, SIMON, GNOME, D20 = range(len(TILES))
NO_TILE = -1

# A token is a character's seat, from 0, or one of these.
ECTOPLASM = -1
HIDDEN = -2  # not revealed, or not asked for

CENTRE = -1  # a pawn's path before its first move
NO_PATH = -2  # the d20's path when it is not in play; no pawn is ever on it

# How a game stands.
RUNNING, WON, LOST_ON_PATH, LOST_TO_DECK = range(4)
