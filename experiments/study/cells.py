"""One cell's values, resolved into something that a worker can play."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, get_args, get_origin

from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Code, InFile, Installed, find_code, load_game, locate, reads_noted
from boardlab.experiments.loading.data_files import Reads, is_listing, read_by
from boardlab.experiments.loading.user_modules import Program
from boardlab.experiments.study.agents import Kind, Player, find_kind
from boardlab.experiments.study.by_players import PLAYERS, CountRules, is_by_players
from boardlab.experiments.study.keys import BY_PLAYERS, with_part
from boardlab.experiments.study.learners import Trainee, Trainees
from boardlab.experiments.study.sheets import Sheets
from boardlab.experiments.study.validation import blame, check, check_alone
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import DEFAULT, label
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.game import Game, Settings, SettingsClash
from boardlab.sim.probes.probe import Probe
from boardlab.sim.readers.files import digest_of, read_bytes

Layer = Mapping[str, Given]
_MAX_TRAVELLING = 512 * 2**20


@dataclass(frozen=True)
class Match:
    """A game, its set-up and its players. Cells with equal matches are played once."""

    game: Code
    setup: Hashable
    players: tuple[tuple[str, Player], ...]  # by role

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Match, (self.game, self.setup, self.players)  # a hash holds in one process only

    @property
    def codes(self) -> tuple[Code, ...]:
        """The code of the game and of each player."""
        return self.game, *(player.code for _, player in self.players)

    @property
    def programs(self) -> list[Program]:
        """The user's files of code that take part, the game's first."""
        return [code.program for code in self.codes if isinstance(code, InFile)]

    @property
    def is_built_in(self) -> bool:
        """Whether only boardlab's own code takes part, so that hashes cover all that the games rest on."""
        return all(isinstance(code, Installed) and code.target.startswith("boardlab.") for code in self.codes)

    @cached_property
    def _hash(self) -> int:
        return hash((self.game, self.setup, self.players))


@dataclass(frozen=True)
class ProbedMatch(Match):
    """A match that is played under a probe."""

    probe: Probe

    def __hash__(self) -> int:
        return hash((self._hash, self.probe.restriction, self.probe.twice))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ProbedMatch, (self.game, self.setup, self.players, self.probe)


@dataclass(frozen=True)
class Cell:
    """One combination of a study's swept values, with the match that is played for it."""

    position: tuple[int, ...]  # on each axis
    rules: Settings
    kinds: dict[str, Kind]  # by role
    match: Match
    changes: Layer = field(default_factory=dict)  # what a command has changed in the study's cell
    seat: int = 0  # in a competitive game, the one that this row is about, from 1
    seats: int = 0

    @property
    def peeks(self) -> bool:
        """Whether any of the cell's agents sees hidden state."""
        return any(kind.agent.peeks for kind in self.kinds.values())

    def probed(self, probe: Probe) -> "Cell":
        """Return the cell's whole table under a probe."""
        return replace(self, seat=0, match=ProbedMatch(self.match.game, self.match.setup, self.match.players, probe))


class Resolver:
    """A maker of cells for one game. Each rule set and each agent is checked once, however many cells share it."""

    def __init__(self, game: Given) -> None:
        self._named = game
        self.code = find_code(game, registry.games(), "game")
        try:
            made = load_game(self.code)
        except BadInput as error:
            raise game.caused(error) from None
        if not (isinstance(made, type) and issubclass(made, Game)):
            fix = f"Give a subclass of boardlab.TurnGame, or one of: {', '.join(registry.games())}."
            raise game.bad(f"{label(game.value)} is not a game.", fix)
        self.game: Game[Any, Any] = made()
        self.files: dict[Path, str] = {}  # the user's, each with its SHA-256
        self.reads = Reads()  # what the user's code has read and written by itself, so far
        self.packages: dict[str, str] = {}
        self._sources: dict[Path, bytes] = {}
        self.applied: set[int] = set()  # the ids of the values that some cell uses
        self._note_file(self.code)
        self._defaults = {name: replace(game, value=role.default) for name, role in self.game.roles.items()}
        self._fields = fields = self.game.settings.model_fields
        #: The rules whose values are tables, so that `rule.part` is a key too.
        self.table_rules = {
            key for key, one in fields.items() if _is_table(one.annotation) or isinstance(one.default, dict)
        }
        self.table_rules |= {*self.game.sheet_settings}
        self.sheets, self.trainees = Sheets(self.game, game), Trainees()
        #: None for a game that has a setting of that name itself.
        self.count_rules = None if BY_PLAYERS in fields else CountRules(self.game.sheet_settings)
        self._setups: dict[tuple[int, ...], tuple[Settings, Hashable]] = {}
        self._kinds: dict[tuple[str, Hashable], Kind] = {}
        self._players: dict[Hashable, Player] = {}

    def cell(self, position: tuple[int, ...], layers: Sequence[Layer]) -> Cell:
        """Make the cell that these layers of values describe. A later layer's value replaces an earlier one's."""
        if self.count_rules and any(is_by_players(key) for layer in layers for key in layer):
            layers = self.count_rules.layers_for(self._player_count(layers), layers)
        values = {key: given for layer in layers for key, given in layer.items()}
        rules, setup = self._rules(self._rule_values(layers))
        kinds, players = {}, []
        for role in self.game.roles_in(setup):
            leader = self.game.roles[role].follows
            named = values.get(role) or values.get(leader) or self._defaults[leader or role]
            self.applied.add(id(named))
            kinds[role] = self.kind(role, named)
            if leader and (refusal := self.game.refusal(kinds[role].agent)):
                raise named.bad(f"{kinds[role].name} {refusal.cause}", refusal.fix)
            owners = [leader, role] if leader else [role]
            player = self._player(owners, kinds[role], named, layers)
            # The seats only follow the role "all". Nobody plays it, so it needs no training.
            players.append((role, player.unseated() if isinstance(player, Trainee) and not leader else player))
        return Cell(position, rules, kinds, Match(self.code, setup, tuple(players)), seats=self.game.seats(setup))

    def _rule_values(self, layers: Sequence[Layer]) -> dict[str, Given]:
        """Return the rules that the layers give, each followed by the parts of it that are given later."""
        values: dict[str, Given] = {}
        for key, given in (pair for layer in layers for pair in sorted(layer.items(), key=_depth)):
            if (rule := key.partition(".")[0]) in self.game.sheet_settings:  # a cell holds in whichever file is named
                values.pop(key, None)
            elif rule in self.table_rules:
                values = {other: one for other, one in values.items() if not f"{other}.".startswith(f"{key}.")}
            if key in self._fields or rule in self.table_rules:
                values[key] = given
        return {key: values[key] for key in self._fields if key in values} | values

    def _player_count(self, layers: Sequence[Layer]) -> int:
        """Return the cell's number of players, from its setting of that name or else from the game's seats."""
        values = self._rule_values(layers)
        if PLAYERS in self._fields:
            given = values.get(PLAYERS)
            count = given.value if given and given.value != DEFAULT else self._fields[PLAYERS].default
            if type(count) is int:
                return count
        return self.game.seats(self._rules(values)[1])

    def kind(self, role: str, named: Given | None = None) -> Kind:
        """Return the kind of agent that `named` gives for a role, or without it the role's default kind."""
        leader = self.game.roles[role].follows or role
        named = named or self._defaults[leader]
        table = named.value if isinstance(named.value, dict) else {"kind": named.value}
        if "kind" not in table:
            raise named.bad("names no agent.", f'Add its kind, as in {{ kind = "{self._defaults[leader].value}" }}.')
        value = table["kind"]
        key = role, (value, named.folder) if isinstance(value, str) else id(value)
        if key not in self._kinds:
            self._kinds[key] = find_kind(replace(named, value=value), self.game, role)
            self._note_file(self._kinds[key].code)
        kind = self._kinds[key]
        for setting in table:
            if setting != "kind" and setting not in kind.settings.model_fields:
                raise named.bad(
                    f'{kind.name} has no setting "{setting}".', suggest(setting, kind.settings.model_fields)
                )
        return kind

    def path_of(self, key: str, given: Given) -> Path | None:
        """Return the path of the file or the folder that a setting's value names, or None if it names neither."""
        if key not in (*self.game.file_settings, *self.game.folder_settings, *self.game.sheet_settings):
            return None
        if not isinstance(given.value, str) or given.value == DEFAULT:
            return None
        path = locate(given, given.value)
        return path if key not in self.game.folder_settings or key in self.game.file_settings or path.is_dir() else None

    def check_overruled(self, key: str, given: Given) -> None:
        """Check a fixed value by itself, since it must be valid even if axes or cases replace it in every cell."""
        if key in self.game.sheet_settings:
            return
        if key in self.game.settings.model_fields and given.value != DEFAULT:
            check_alone(self.game.settings, key, given)
        elif self.count_rules and is_by_players(key):
            for count, rule, own in self.count_rules.entries(key, given):
                if PLAYERS in self._fields:
                    check_alone(self.game.settings, PLAYERS, replace(own, value=count))
                self.check_overruled(rule, own)
        elif key in self.game.roles and isinstance(given.value, dict):
            for name in given.value.keys() - {"kind"}:
                check_alone(self.kind(key, given).settings, name, _setting_in(given, name))

    def travelling(self) -> dict[Path, bytes]:
        """Return the files that a worker without the caller's disk needs. Decks are left out: they go as arrays."""
        data = (path for path, digest in self.reads.files.items() if not is_listing(digest))
        return {path: read_bytes(path, _MAX_TRAVELLING) for path in data} | self._sources

    def _rules(self, values: dict[str, Given]) -> tuple[Settings, Hashable]:
        key = tuple(map(id, values.values()))
        if key not in self._setups:
            self.applied.update(key)
            given = {name: one for name, one in values.items() if one.value != DEFAULT}
            values = self._with_parts(self.sheets.filled_in(given))
            paths = {name: path for name, one in values.items() if (path := self.path_of(name, one))}
            located = {name: replace(values[name], value=str(path)) for name, path in paths.items()}
            rules = check(self.game.settings, values | located, self._named)
            try:
                with reads_noted(self.code):
                    self._setups[key] = rules, self.game.set_up(rules)
            except SettingsClash as clash:
                raise blame(clash, values, self._named) from None
            except BadInput as error:
                raise next(iter(located.values()), self._named).caused(error) from None
            self._note_data(self.code)
            for path in (*paths.values(), *self.sheets.paths):
                if path not in self.files:
                    self.files[path] = digest_of(path)
        return self._setups[key]

    def _with_parts(self, values: dict[str, Given]) -> dict[str, Given]:
        """Return the values with each `rule.part` put into its rule's table. The parts stay, to be blamed."""
        whole = dict(values)
        for key, given in values.items():
            rule, _, path = key.partition(".")
            if path:
                table = whole[rule].value if rule in whole else self._fields[rule].default
                whole[rule] = replace(given, value=with_part(table, path, given.value))
        return whole

    def _player(self, roles: list[str], kind: Kind, named: Given, layers: Sequence[Layer]) -> Player:
        """Return the player of this kind, with the settings that the layers give it.

        Settings in an agent's table go to agents of that kind. A `role.setting` goes to all that have it.
        A role's own settings come after those of the role that it follows.
        """
        sources: dict[str, Given] = {}
        for role, layer in product(roles, layers):
            table = layer.get(role)
            if table and isinstance(table.value, dict) and self.kind(role, table).code == kind.code:
                sources |= {name: table for name in table.value if name != "kind"}
            if layer:
                sources |= {name: layer[key] for name, key in kind.keys(role) if key in layer}
        identity = id(kind), *((name, id(given)) for name, given in sources.items())
        if identity not in self._players:
            self.applied.update(map(id, sources.values()))
            tables = [layer[role] for role, layer in product(roles, layers) if role in layer]
            settings = {
                name: _setting_in(given, name) if any(given is table for table in tables) else given
                for name, given in sources.items()
            }
            self._players[identity] = player = kind.player(settings, named)
            if getattr(kind.agent, "_learns", False):
                self._players[identity] = self._trainee(player, settings, named)
            self._note_data(kind.code)
        return self._players[identity]

    def _trainee(self, player: Player, settings: Layer, named: Given) -> Player:
        if refusal := self.game.refusal(player.build()):
            fix = "Add `redeal(self, seat, rng)` to the game, or leave out `budget`."
            raise settings.get("budget", named).bad(f"with a budget, {player.name} {refusal.cause}", fix)
        trainee = self.trainees.of(player, settings.get("file"))
        self.files |= {path: digest_of(path) for path in self.trainees.paths.values() if path not in self.files}
        return trainee

    def _note_file(self, code: Code) -> None:
        if isinstance(code, Installed):
            self.packages |= code.packages
        elif isinstance(code, InFile):
            self._sources |= code.program.sources
            self.files |= {path: hashlib.sha256(source).hexdigest() for path, source in code.program.sources.items()}

    def _note_data(self, code: Code) -> None:
        if isinstance(code, InFile):
            reads = read_by(code.program)
            self.reads.files |= reads.files
            self.reads.written |= reads.written
            self.reads.drop_written()
            self.files |= self.reads.files


def _depth(pair: tuple[str, Given]) -> int:
    return pair[0].count(".")


def _is_table(annotation: Any) -> bool:
    return any((get_origin(one) or one) in (dict, Mapping) for one in (annotation, *get_args(annotation)))


def _setting_in(table: Given, name: str) -> Given:
    return Given(table.value[name], f"{table.place}.{name}", table.folder)
