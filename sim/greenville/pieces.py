"""How tiles, tokens and pawns are written as numbers."""

# In play a tile goes by its effect. Each printed tile has the name of its own.
TILES = ("duck", "cube", "simon", "gnome", "d20")
EFFECTS = (*TILES, "decoy", "shield", "step-back", "nothing")
DUCK, CUBE, SIMON, GNOME, D20, DECOY, SHIELD, STEP_BACK, NOTHING = range(len(EFFECTS))
NO_TILE = -1
#: The effects that get an answer, after which the team may move its tokens.
QUESTIONS = (DUCK, CUBE, SIMON, DECOY)
#: Those that spare a pawn a move, and so can lengthen a game by a round.
RESCUES = (D20, SHIELD, STEP_BACK)

# A token is a character's seat, from 0, or one of these.
ECTOPLASM = -1
HIDDEN = -2  # not revealed, or not asked for
SOMEBODY = -3  # a character's, and nobody has said whose

CENTRE = -1  # a pawn's path before its first move
NO_PATH = -2  # the d20's path when it is not in play; no pawn is ever on it

# How a game stands.
RUNNING, WON, LOST_ON_PATH, LOST_TO_DECK = range(4)
