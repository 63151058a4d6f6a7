"""What cannot be compiled is refused with its line, and what goes wrong in play is told with the game to replay."""

import re

import pytest
from two_forms import HEAD, assert_same_games, game_from, played

from boardlab import TurnGame, compiled, state
from boardlab.sim.errors import BadInput, BrokenGame
from boardlab.sim.native import memory as m
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.compiled.machine import Generators

GAME = """
import collections, random
PRICES = [1, 2]

@compiled
@dataclass
class Game(TurnGame):
    fault: str = ""
    hand: list[int] = state(3)
    rows: list[list[int]] = state(2, 3)
    count: int = state()

    def start(self, rng):
        self.hand, self.rows, self.count = [1], [[], []], 0

    def actions(self):
        return [0, 1]

    def over(self):
        return self.count >= 2

    def scores(self):
        return [0, 0]

    def play(self, action, rng):
        self.count += 1
"""
LINE = (HEAD + GAME).count("\n") + 1

FAULTS = {
    "index": ("self.hand[self.count + 5] = 1", "IndexError: list assignment index out of range"),
    "before": ("self.count = self.hand[-7]", "IndexError: list index out of range"),
    "empty": ("self.rows[0].pop()", "IndexError: pop from empty list"),
    "missing": ("self.hand.remove(9)", r"ValueError: list.remove\(x\): x not in list"),
    "zero": ("self.count = 5 // len(self.rows[0])", "ZeroDivisionError"),
    "raised": ("raise ValueError('no such card')", "ValueError: no such card"),
    "full": ("self.hand += [1, 2, 3]", r"`hand` has more items than its state\(3\) allows"),
    "inner": ("self.rows[1].extend(range(4))", r"`rows` has more items than its state\(2, 3\) allows. Raise the 3"),
    "shared": ("self.rows = [self.hand] * 2", "the very list that another part of the state holds"),
    "product": ("self.count = (self.count + 2**40) * 2**40", "in game.py, line {line}, a whole number overflows"),
    "sum": ("self.count = sum([2**62] * 3)", "in game.py, line {line}, a whole number overflows"),
    "power": ("self.count = int(self.count**-1)", "in game.py, line {line}, the compiled game fails where"),
    "room": ("self.count = len([0] * 10**7)", "in game.py, line {line}, one call of a method makes lists"),
    "constant": ("PRICES.append(3)", "in game.py, line {line}, a setting's or a constant's list is changed"),
}
RARE = "        if rng.random() < 0.97: return\n"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    lines = [f"        if self.fault == {name!r}: {line}\n" for name, (line, _) in FAULTS.items()]
    (file := tmp_path_factory.mktemp("faulty") / "game.py").write_text(HEAD + GAME + RARE + "".join(lines))
    return f"{file}:Game"


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_told_with_a_game_that_shows_it_again(name, faulty, command):
    wanted = FAULTS[name][1].format(line=LINE + 1 + list(FAULTS).index(name))
    code, out, err = command("sweep", faulty, "--set", f"fault={name}", "--set", "all=random", "--jobs", 1)
    assert (code > 0, out) == (True, "")
    assert re.search(wanted, " ".join(err.split()))
    assert not re.search("numba|NativeFault|kernel_block", err)
    number = re.search(r"--index (\d+)", err)[1]
    assert int(number) >= 4  # so it was the kernel that met it

    code, _, err = command("replay", faulty, "--set", f"fault={name}", "--set", "all=random", "--index", number)
    assert code > 0
    assert re.search(wanted, " ".join(err.split()))


REFUSED = {
    "self.spare = 1": "`self.spare` is not declared as state. Declare it",
    "self.count = 0.5": "`self.count` is declared as a whole number, and is given a float",
    "self.hand.append((1, 2))": "a tuple of 2 does not go into a list of whole numbers",
    "self.count = random.randint(1, 6)": "Use the `rng` that the method is given",
    "print(self.count)": "Remove it",
    "self.count = len([one for one in set(self.hand)])": "a set's order is not the same in compiled code",
    "self.play(action, rng)": "`play` calls itself",
    "self.count = self.hand[self.count / 2]": "a list's index is a float",
    "with open('log') as file: pass": "`with open('log') as file:` cannot be compiled",
    "for one in [0, 'pass']: pass": "has items of different kinds, as numbers beside texts",
    "self.count = self.cuont": "`self.cuont` is not declared as state. Did you mean `count`?",
    "self.count = self.fault.lower() == 'a'": "The method `.lower` cannot be compiled for a text",
    "self.count = len(collections.Counter(self.hand))": "Use a dict, with `get`",
    "self.count = len(self.hand if action else 0)": "is of one kind here, and of another there",
}


@pytest.mark.parametrize("line", REFUSED)
def test_code_that_cannot_be_compiled(line):
    with pytest.raises(BadInput, match=f"game.py, line {LINE}: .*{re.escape(REFUSED[line])}.*Or remove @compiled"):
        played(game_from(f"{GAME}        {line}\n"), 1)


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("hand: list[int] = state()", "`hand` has 1 levels of lists, and 0 sizes"),
        ("hand: list = state(3)", "the annotation of `hand` cannot be compiled"),
        ("hand: list[int] = state(10**9)", "past the limit of 100,000 numbers"),
    ],
)
def test_a_field_that_cannot_be_compiled(field, cause):
    line = (HEAD + GAME).splitlines().index("    hand: list[int] = state(3)") + 1
    with pytest.raises(BadInput, match=f"game.py, line {line}: .*{cause}"):
        played(game_from(GAME.replace("hand: list[int] = state(3)", field)), 1)


def test_wrong_declarations():
    with pytest.raises(BadInput, match="Put @compiled above @dataclass"):
        compiled(type("Game", (TurnGame,), {}))
    with pytest.raises(BadInput, match="no whole number above 0"):
        state(4, 0)


def test_a_difference_between_the_forms_stops_the_run(command, folder):
    """Python tells a list from a tuple of the same items, and compiled code does not."""
    (folder / "game.py").write_text(HEAD + GAME + "        self.count += self.hand == (1,)\n")
    code, out, err = command("sweep", "game.py:Game", "--jobs", 1, "--set", "all=random")
    assert (code > 0, out) == (True, "")
    assert "after move 1, `count` is 1 in Python and 2 compiled" in " ".join(err.split())


def test_a_fault_in_the_opening_position_is_not_blamed_on_the_compiler(command, folder):
    (folder / "game.py").write_text(HEAD + GAME + "    def observe(self, seat):\n        return self.rows[0][-1]\n")
    code, _, err = command("sweep", "game.py:Game", "--jobs", 1, "--set", "all=random")
    assert code > 0
    assert "IndexError" in err
    assert "compiled game fails" not in err


def test_decorators_in_the_wrong_order(command, folder):
    (folder / "game.py").write_text(HEAD + GAME.replace("@compiled\n@dataclass", "@dataclass\n@compiled"))
    err = " ".join(command("sweep", "game.py:Game")[2].split())
    assert re.search(r"game.py, line \d+: Game is no dataclass of a TurnGame yet. Put @compiled above @dataclass", err)
    assert "BadInput" not in err


def test_a_sheets_rows_as_state(folder):
    (folder / "cards.csv").write_text("name,cost\nAxe,2\nBow,5\n")
    source = GAME.replace('fault: str = ""', f"cards: Sheet = Sheet({str(folder / 'cards.csv')!r})")
    source = source.replace("hand: list[int]", "hand: list[Sheet.Row]").replace("= [1], [[]", "= [], [[]")
    source = source.replace("return [0, 0]", "return [sum(card.cost for card in self.hand), 7]")
    source += "        self.hand.append(self.cards['Bow' if action else 'Axe'])\n"
    assert_same_games(game_from("from boardlab import Sheet\n" + source), 20)


def test_verify_finds_a_rare_difference(command, folder):
    (folder / "game.py").write_text(HEAD + GAME + RARE + "        self.count += self.hand == (1,)\n")
    code, out, _ = command("verify", "game.py:Game")
    assert code == 1
    assert re.search(r"FAIL same game compiled In game \d+: The compiled game differs", " ".join(out.split()))


def test_a_method_for_results_that_cannot_be_compiled_runs_in_python(command, folder):
    (folder / "game.py").write_text(
        HEAD + GAME + "    def metrics(self):\n        return {'size': len(repr(self.hand))}\n"
    )
    code, out, err = command("sweep", "game.py:Game", "--jobs", 1, "--games", 20, "--format", "csv")
    assert code == 0
    assert "mean_size" in out
    assert f"is played in Python, which is slow, because of game.py, line {LINE + 1}" in " ".join(err.split())


@pytest.mark.slow
def test_an_endless_loop_is_stopped_in_the_kernel():
    game = game_from(GAME + "        while self.count: self.hand[0] = 1 - self.hand[0]\n")

    adapter = adapted(game)()
    machine, luck = adapter.machine(adapter.set_up(adapter.settings())), Generators(1)
    machine.load(m.BLANK)
    machine.ask(m.START, luck.address)
    with pytest.raises(m.NativeFault) as stop:
        machine.ask(m.PLAY, machine.choices.ctypes.data, luck.address)
    with pytest.raises(BrokenGame, match=f"line {LINE}, a `while` loop has gone round"):
        raise machine.broken(stop.value)


@pytest.mark.parametrize("name", ["sweep", "replay", "verify", "learn", "diagnose", "tournament"])
def test_every_command_refuses_in_one_message(name, command, folder):
    (folder / "game.py").write_text(HEAD + GAME + "        self.spare = 1\n")
    code, out, err = command(name, "game.py:Game", *["--agents", "random,greedy"] * (name == "tournament"))
    assert (code, out) == (2, "")
    assert err.startswith(f"Error: game.py, line {LINE}: `self.spare` is not declared as state.")
