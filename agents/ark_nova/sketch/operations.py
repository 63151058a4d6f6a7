"""What a `Step` can do."""

NOTHING, FINISH, BEGIN, PASS = range(4)
# The steps of the five actions.
PLAY, SHOW_OFF, ERECT, EXTRA, DRAW, SNAP, SPONSOR, BREAK = range(4, 12)
LOBBY, PARTNER, UNIVERSITY, SUPPORT, HIRE, SWAP, DONATE = range(12, 19)
# The answers to what an effect asks.
SITE, OCCUPY, TAKE, REBATE, UPGRADE, EDGE, SLOT, RECALL, CLAIM, GIVE_UP, DROP_FINAL, SPEND_TOKEN = range(19, 31)
MARKET, LAST_TASK = 31, 32
#: As a step's `detail`: it is no part of the action in use, or that part is already paid for.
FREE = 1
#: As PLAY's: it is the action's only animal.
ALONE = 2
