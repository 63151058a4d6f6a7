"""What the lab must know of single games, and OpenSpiel's game types do not say."""

#: Games whose `resample_from_infostate` keeps what the seat knows, deals all the rest anew, and draws only from the
#: generator that it is given. The tests check each. Other games with hidden state get no `redeal`.
#: Some of those have that method too: in bridge, euchre and hearts it can give deals that the play so far rules out,
#: in colored_trails it keeps the rival's secret offer, and in universal_poker it covers only some settings.
REDEALT = frozenset(["bargaining", "blackjack", "gin_rummy", "kuhn_poker", "leduc_poker", "oh_hell"])

#: Games in which opposite seats are partners.
PARTNERSHIPS = frozenset(["bridge", "euchre", "spades", "tiny_bridge_4p"])

#: Games that pay all seats alike, though their type does not promise it.
COMMON_PAYOFF = frozenset(["lewis_signaling", "trade_comm"])

#: Games that load without their files, and cannot be played then.
NEED_FILES = frozenset(["crossword"])

#: Games whose rules OpenSpiel itself reports as faulty.
KNOWN_FAULTS = frozenset(["quoridor"])

#: The parameter that seeds a game's own generator, where that is not `rng_seed`.
SEEDS = {"hanabi": "seed"}

_HIDES = "hides part of the position, which agents would still see in their copies"
#: By game, the parameters that must keep their defaults, each with what another value does.
FIXED = {
    "bargaining": {"prob_end": "makes OpenSpiel fail to deal the unseen values anew"},
    "goofspiel": {"imp_info": _HIDES},
    "laser_tag": {"fully_obs": _HIDES},
    "leduc_poker": {"suit_isomorphism": "makes OpenSpiel deal the unseen cards anew with the wrong odds"},
}

#: Settings for the parameters whose names are no Python names.
RENAMED = {"50_move_rule": "fifty_move_rule"}
