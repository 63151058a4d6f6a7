"""The rulebook's worked examples and every ruling, each as a scripted game."""

from collections import Counter

import numpy as np
import pytest
from playing import play, rules_of
from scene import Scene

from boardlab import IllegalMove
from boardlab.agents.greenville import CUBE, D20, DUCK, ECTOPLASM, GNOME, HIDDEN, SIMON, OracleGuesser, Safe
from boardlab.sim.greenville.state import Games

JULIUS, CINDY, KIM, MARTY = range(4)


class TestRulebookExamples:
    def test_julius_describes_his_latest_card(self):
        scene = Scene()
        first = scene.round("01-23", "01-32", paths=[1, 1])
        second = scene.round("01-23")
        assert second.stories[JULIUS] == first.table[0]
        assert second.stories[KIM] == first.stories[KIM]  # no new card, so the same story again

    def test_marty_lays_four_characters_and_one_ectoplasm_on_five_cards(self):
        scene = Scene()
        scene.board.first_guide[:] = MARTY
        script = scene.round("3-012")
        assert (script.guide, len(set(script.table))) == (MARTY, 5)
        assert scene.cards[MARTY] == 2  # the guide's own character gets a card too

    def test_the_team_lays_one_token_on_each_card(self):
        scene = Scene()
        scene.round("3-012", "-3012", paths=[1])
        assert [event.kind for event in scene.events if "position" in event.facts][5:] == [
            "discard",
            "miss",
            *["match"] * 3,
        ]

    def test_cindy_takes_the_card_that_both_gave_her(self):
        scene = Scene()
        first = scene.round("1023-", "1-023", paths=[1, 1, 1])
        assert scene.cards == [1, 2, 1, 1]
        assert (scene.spaces[CINDY], scene.board.story[CINDY, 0]) == (0, first.table[0])

    def test_julius_misses_for_the_first_time_and_finds_a_tile(self):
        scene = Scene(tiles={0: DUCK})
        scene.round("0123-", "-1230", paths=[0])
        assert (scene.spaces, scene.cards[JULIUS], scene.held) == ([1, 0, 0, 0], 1, ["duck"])

    def test_julius_reaches_the_last_space_and_all_lose(self):
        scene = Scene(pawns={JULIUS: (0, 2)})
        scene.round("0123-", "-1230")
        assert scene.ending == "lost"

    def test_all_have_four_cards_and_win(self):
        scene = Scene()
        endings = [scene.round("0123-") and scene.ending for _ in range(3)]
        assert (endings, scene.cards) == (["running", "running", "won"], [4] * 4)


class TestRound:
    @pytest.mark.parametrize(("players", "cards"), [(2, 3), (3, 5), (4, 5), (5, 6), (6, 7), (8, 9)])
    def test_table_size(self, players, cards):
        assert rules_of(players=players).table_size == cards

    def test_the_guide_moves_one_seat_each_round(self):
        scene = Scene(cards_to_win=10)
        scene.board.first_guide[:] = 2
        assert [scene.round("0123-").guide for _ in range(5)] == [2, 3, 0, 1, 2]

    def test_ectoplasm_on_a_characters_card_moves_the_pawn_only_at_its_own_token(self):
        script = Scene().round("0123-", "-1230", paths=[1])
        assert script.path_views == [(0, [0, 1, 2, 3, ECTOPLASM])]

    def test_a_path_is_picked_knowing_only_the_cards_so_far(self):
        script = Scene().round("0123-", "1023-", paths=[1, 2])
        assert script.path_views == [(1, [0] + [HIDDEN] * 4), (0, [0, 1] + [HIDDEN] * 3)]

    def test_a_pawn_keeps_to_its_path_and_pawns_share_spaces(self):
        scene = Scene()
        scene.round("0123-", "1023-", paths=[2, 2])
        assert not scene.round("0123-", "1023-").path_views
        assert (scene.spaces, scene.board.path[:2, 0].tolist()) == ([2, 2, 0, 0], [2, 2])

    def test_a_tile_is_taken_once_and_used_from_the_next_round_on(self):
        scene = Scene(tiles={0: D20})
        assert scene.round("0123-", "1023-", paths=[0, 0]).offers == []
        assert [event.facts["tile"] for event in scene.events if event.kind == "miss"] == ["d20", None]
        assert scene.round("0123-", uses=[(D20, 0)]).offers == [["d20"]]
        assert scene.round("0123-").offers == []

    def test_a_player_with_four_cards_gains_more_and_can_still_lose(self):
        scene = Scene(cards=[4, 1, 1, 1], pawns={0: (1, 3)})
        scene.round("0123-")
        assert scene.cards[0] == 5
        scene.round("0123-", "-1230")
        assert scene.ending == "lost"

    @pytest.mark.parametrize(("secret", "guess", "ending"), [("0231-", "023-1", "won"), ("1230-", "-2301", "won")])
    def test_a_win_before_a_loss_in_one_reveal(self, secret, guess, ending):
        scene = Scene(cards=[3, 4, 4, 4], pawns={1: (1, 3)})
        scene.round(secret, guess)
        assert (scene.ending, scene.spaces[1]) == (ending, 3)

    def test_a_loss_before_a_win_in_one_reveal(self):
        scene = Scene(cards=[3, 4, 4, 4], pawns={1: (1, 3)})
        scene.round("-0231", "1023-")
        assert (scene.ending, scene.cards[0]) == ("lost", 3)

    def test_the_whole_table_counts_toward_the_match_rate_after_an_ending(self):
        scene = Scene(pawns={1: (1, 3)})
        scene.round("-0231", "1023-")
        assert (scene.cards, scene.board.matched[0]) == ([1] * 4, 3)


class TestObjects:
    def test_duck(self):
        scene = Scene(starting_objects="duck")
        script = scene.round("3-012", "0123-", uses=[(DUCK, 1)], revisions=["3-012"])
        assert script.after_answers[0][1].duck_card[0] == 3
        assert (scene.cards, scene.held) == ([2] * 4, [])

    def test_several_tiles_in_one_round(self):
        scene = Scene(starting_objects="all", pawns={0: (1, 1)})
        uses = [(SIMON, 0), (DUCK, 0), (CUBE, 0), (D20, 1), (GNOME, 0)]
        script = scene.round("0123-", uses=uses)
        assert (len(script.after_answers), scene.held) == (3, [])

    @pytest.mark.parametrize("last", [GNOME, D20])
    def test_no_question_follows_the_gnome_or_the_d20(self, last):
        with pytest.raises(IllegalMove, match="usable"):
            Scene(starting_objects="all").round("0123-", uses=[(last, 0), (DUCK, 0)])

    def test_the_gnome_lets_one_player_stay_short(self):
        scene = Scene(cards=[3, 4, 4, 1], starting_objects="gnome")
        scene.round("0123-", uses=[(GNOME, 0)])
        assert (scene.ending, scene.cards) == ("won", [4, 4, 4, 1])

    def test_the_gnome_does_not_let_two_stay_short(self):
        scene = Scene(cards=[3, 4, 2, 1], starting_objects="gnome")
        scene.round("0123-", uses=[(GNOME, 0)])
        assert scene.ending == "running"

    def test_the_d20_holds_one_path_for_one_reveal(self):
        scene = Scene(pawns={0: (1, 3), 1: (1, 1), 2: (2, 1)}, starting_objects="d20")
        scene.round("0123-", "1203-", uses=[(D20, 1)])
        assert (scene.spaces, scene.cards) == ([3, 1, 2, 0], [1, 1, 1, 2])
        scene.round("0123-", "-1230")
        assert scene.ending == "lost"


class TestVariants:
    def test_easy_is_lost_only_beyond_the_last_space(self):
        scene = Scene(variant="easy", pawns={0: (0, 2)})
        scene.round("0123-", "-1230")
        assert (scene.ending, scene.spaces[0]) == ("running", 3)
        scene.round("0123-", "-1230")
        assert scene.ending == "lost"

    def test_hard_has_no_tiles_not_even_starting_ones(self):
        counts = play(500, variant="hard", starting_objects="all").counts
        assert not any(count.any() for name, count in counts.items() if name.endswith("_taken"))

    def test_a_path_of_one_space_loses_at_once(self):
        scene = Scene(paths=(1, 4))
        scene.round("0123-", "-1230", paths=[0])
        assert scene.ending == "lost"


class TestRulings:
    @pytest.mark.parametrize(
        ("paths", "spaces"), [((3, 4, 4), (1, 2, 2)), ((4, 2, 1, 9), (1, 1, 0, 2)), ((1, 3), (0, 2))]
    )
    def test_object_spaces_left_out(self, paths, spaces):
        assert rules_of(paths=paths).object_spaces == spaces

    def test_the_assumed_board(self):
        assert (rules_of().paths, rules_of().object_spaces) == ((3, 4, 4), (1, 2, 2))

    def test_a_tile_whose_holder_is_the_guide_belongs_to_the_team(self):
        scene = Scene(tiles={0: SIMON})
        scene.board.first_guide[:] = 3
        scene.round("0123-", "-1230", paths=[0])
        script = scene.round("0123-", uses=[(SIMON, 0)])
        assert (script.guide, script.offers) == (0, [["simon"]])

    @pytest.mark.parametrize(("lasts", "ending"), [("round", "running"), ("game", "won")])
    def test_how_long_the_gnome_lasts(self, lasts, ending):
        scene = Scene(cards=[2, 4, 4, 1], starting_objects="gnome", gnome_lasts=lasts)
        scene.round("0123-", uses=[(GNOME, 0)])
        scene.round("0123-")
        assert scene.ending == ending

    def test_the_gnome_wins_as_the_reveal_starts_when_its_condition_holds(self):
        scene = Scene(cards=[1, 4, 4, 4], pawns={0: (1, 3)}, starting_objects="gnome")
        scene.round("-1230", "0123-", uses=[(GNOME, 0)])
        assert (scene.ending, scene.spaces[0]) == ("won", 3)

    def test_the_d20_does_not_hold_a_pawn_in_the_centre(self):
        scene = Scene(starting_objects="d20")
        scene.round("0123-", "-1230", uses=[(D20, 1)], paths=[1])
        assert scene.spaces[0] == 1

    @pytest.mark.parametrize(
        ("guess", "card", "after"),
        [
            ("0213-", 0, "0213-"),
            ("0213-", 4, "0213-"),
            ("1203-", 0, "0213-"),
            ("-1230", 0, "0123-"),
            ("1-230", 4, "1023-"),
        ],
    )
    def test_the_guide_helps_with_the_cube(self, guess, card, after):
        script = Scene(starting_objects="cube").round("0123-", guess, uses=[(CUBE, card)], revisions=["0123-"])
        assert script.after_answers[0][0] == after

    @pytest.mark.parametrize(("guess", "outcomes"), [("-120-", {"012--"}), ("--201", {"0-2-1", "-02-1"})])
    def test_the_cube_fetches_a_misplaced_ectoplasm_at_random(self, guess, outcomes):
        seen = Counter(
            Scene(players=3, starting_objects="cube", number=number)
            .round("012--", guess, uses=[(CUBE, 3)], revisions=["012--"])
            .after_answers[0][0]
            for number in range(100)
        )
        assert set(seen) == outcomes
        assert min(seen.values()) >= 30  # a fair coin fails this 1 time in 30,000

    @pytest.mark.parametrize(("guess", "right"), [("012--", 5), ("102--", 3), ("01-2-", 3), ("1-0-2", 1), ("--012", 0)])
    def test_the_simon_counts_ectoplasm_as_interchangeable_tokens(self, guess, right):
        scene = Scene(players=3, starting_objects="simon")
        script = scene.round("012--", guess, uses=[(SIMON, 0)], revisions=["012--"])
        assert script.after_answers[0][1].simon_count[0] == right

    @pytest.mark.parametrize(("cards_to_win", "won"), [(8, True), (9, False)])
    def test_the_deck_runs_out(self, cards_to_win, won):
        # 84 cards give 8 starting cards and 7 tables of 10.
        games = play(5, None, OracleGuesser(1), Safe(), players=8, decoys=2, cards_to_win=cards_to_win)
        assert (set(games.won), set(games.rounds), set(games.counts["lost_deck"])) == ({won}, {7}, {not won})

    @pytest.mark.parametrize("players", [3, 4, 5, 6])
    def test_the_deck_outlasts_every_printed_game(self, players):
        rules = rules_of(players=players, variant="easy")
        assert rules.rounds_in_deck >= rules.longest_game


class TestSetUp:
    """Each count may be 5 standard errors off, which chance does less than once in 10,000 runs of this class."""

    @staticmethod
    def assert_even(values, kinds):
        counts = np.array(list(Counter(values).values()))
        assert len(counts) == kinds
        assert abs(counts - counts.mean()).max() < 5 * counts.mean() ** 0.5

    def board(self, **settings):
        return Games(rules_of(**settings), np.arange(60_000), 1).board

    def test_three_of_the_five_tiles_go_to_random_paths(self):
        self.assert_even(map(tuple, self.board().tiles.T.tolist()), 5 * 4 * 3)

    def test_a_tile_alone_goes_to_a_random_object_space(self):
        tiles = self.board(objects="cube", object_spaces=(1, 0, 3)).tiles
        assert (tiles[1] == -1).all()
        self.assert_even(map(tuple, tiles.T.tolist()), 2)

    def test_starting_tiles_leave_the_draw(self):
        assert set(self.board(starting_objects=("duck", "d20")).tiles.ravel()) == {CUBE, SIMON, GNOME}

    def test_the_first_guide_and_the_starting_cards_are_random(self):
        board = self.board()
        self.assert_even(board.first_guide.tolist(), 4)
        self.assert_even(board.story[3].tolist(), 84)
