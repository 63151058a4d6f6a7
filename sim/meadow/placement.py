"""Which cards a tableau can take, where, and which goals it meets."""

from boardlab.sim.kernels.jit import bit_count, routine
from boardlab.sim.meadow.box import Box, Way
from boardlab.sim.meadow.pieces import DISCOVERY, GROUND, LANDSCAPE, MOST_COLUMNS, MOST_NEEDS, OBSERVATION
from boardlab.sim.meadow.state import Table, Tableau

#: In place of a count of missing symbols, where no discards would help.
NEVER = 99


@routine
def _lacks(tableau: Tableau, way: Way) -> int:
    count = 0
    for level in range(MOST_NEEDS):
        if not way.needs[level]:
            break
        count += bit_count(way.needs[level] & ~tableau.seen[level])
    return count


@routine
def lacking(tableau: Tableau, box: Box, card: int) -> int:
    """Return the fewest of a card's requirements that stay unmet, when each visible symbol serves only one."""
    face, least = box.faces[card], MOST_NEEDS
    for way in range(face.first_way, face.last_way):
        least = min(least, _lacks(tableau, box.ways[way]))
    return least


@routine
def open_columns(tableau: Tableau, box: Box, card: int, missing: int) -> int:
    """Return the columns, a bit for each, that can take an observation that lacks `missing` symbols.

    A way of meeting its requirements that would waive more than those allows no column.
    """
    face, onto, beside, allowed, blocked = box.faces[card], 0, 0, 0, 0
    for way in range(face.first_way, face.last_way):
        if _lacks(tableau, box.ways[way]) == missing:
            onto |= box.ways[way].onto
            beside |= box.ways[way].beside
    for column in range(tableau.columns):
        shows = tableau.ground[column] | tableau.top[column]
        if shows & onto:
            allowed |= 1 << column
        if shows & beside:
            allowed |= 0b101 << column >> 1
        if tableau.top[column] & box.ungulate:
            blocked |= 1 << column
    return allowed & ~blocked & (1 << tableau.columns) - 1


@routine
def to_waive(tableau: Tableau, box: Box, card: int) -> int:
    """Return how many symbols must be paid for, with two discards each, to play the card, or NEVER."""
    face = box.faces[card]
    if face.kind == GROUND:
        return 0 if tableau.columns < MOST_COLUMNS else NEVER
    if (face.kind == LANDSCAPE and not tableau.roads) or (face.kind == DISCOVERY and not tableau.vacant):
        return NEVER
    missing = lacking(tableau, box, card)
    if face.kind == OBSERVATION:
        return missing if missing < face.needs and open_columns(tableau, box, card, missing) else NEVER
    return NEVER if missing and missing == face.needs and not box.waive_surroundings else missing


@routine
def lay(tableau: Tableau, box: Box, card: int, where: int) -> None:
    """Add a card to the tableau and score its points.

    `where` is an observation's column, or for a ground 0 at the left end and 1 at the right.
    """
    face = box.faces[card]
    tableau.score += face.points
    if face.kind == LANDSCAPE:
        tableau.roads -= 1
        tableau.vacant += 1
    elif face.kind == DISCOVERY:
        tableau.vacant -= 1
    else:
        column = where
        if face.kind == GROUND:
            column = tableau.columns if where else 0
            for moved in range(tableau.columns, column, -1):
                tableau.ground[moved] = tableau.ground[moved - 1]
                tableau.top[moved] = tableau.top[moved - 1]
            tableau.ground[column] = face.ground
            tableau.columns += 1
        tableau.top[column] = face.gives
        for level in range(MOST_NEEDS):
            tableau.seen[level] = 0
        for each in range(tableau.columns):
            add_visible(tableau, tableau.ground[each] | tableau.top[each])


@routine
def add_visible(tableau: Tableau, symbols: int) -> None:
    """Count one more copy of each of these symbols in `tableau.seen`."""
    for level in range(MOST_NEEDS):
        before = tableau.seen[level]
        tableau.seen[level] = before | symbols
        symbols &= before


@routine
def claimable(tableau: Tableau, table: Table, box: Box) -> int:
    """Return the ring's free spaces whose two symbols are visible, a bit for each, or 0 if no bonus token is left."""
    spaces = 0
    if tableau.bonuses < box.bonus_count:
        for space in range(box.goals):
            if not table.pairs[space] & ~tableau.seen[0]:
                spaces |= 1 << space
    return spaces & table.spaces


@routine
def place_bonus(tableau: Tableau, box: Box) -> None:
    """Use the tableau's next bonus token, and score its points."""
    tableau.score += box.bonuses[tableau.bonuses]
    tableau.bonuses += 1
