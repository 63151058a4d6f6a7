"""The rules once more in plain Python, with real piles of cards. It shares no code with the engine.

It takes the agents' moves and the luck from a replay's events, and insists on every consequence.
"""

from collections import Counter

QUESTIONS, LAST_WORDS = ("duck", "cube", "simon", "decoy"), ("gnome", "d20", "shield", "step-back")


def referee(settings, events):
    """Gives (won, rounds, counts) as the rules demand them."""
    players, lengths, goal = settings["players"], settings["paths"], settings["cards_to_win"]
    size, easy = players + settings["decoys"], settings["variant"] == "easy"
    queue = [event for event in events if event.kind != "standing"]

    def take(kind):
        assert queue[0].kind == kind, (kind, queue[0])
        return queue.pop(0).facts

    def by_card(placement):
        assert len(set(placement)) == players
        return [placement.index(card) if card in placement else None for card in range(size)]

    tiles = [take("path")["tile"] for _ in lengths]
    starting = Counter([] if settings["variant"] == "hard" else settings["starting_objects"])
    draw = Counter([] if settings["variant"] == "hard" else settings["objects"]) - starting
    placed = Counter(tile for tile in tiles if tile)
    assert placed.total() == min(draw.total(), sum(space > 0 for space in settings["object_spaces"]))
    assert placed <= draw
    assert Counter(take("start")["tile"] for _ in starting.elements()) == starting
    homemade, held, counts = settings.get("homemade", {}), Counter(), Counter()

    def gain(tile):
        held[tile] += homemade.get(tile, {}).get("uses", 1)
        counts[f"{tile}_taken"] = 1

    for tile in starting.elements():
        gain(tile)
    pile, box, hands = set(range(84)), [], [[] for _ in range(players)]
    paths, spaces, gnome, guide, rounds = [None] * players, [0] * players, False, None, 0

    def has_won():
        return sum(len(hand) < goal for hand in hands) <= gnome

    while True:
        rounds += 1
        seat = take("guide")["seat"]
        assert guide is None or seat == (guide + 1) % players
        guide = seat
        for hand in hands:
            card = take("story")["card"]
            if rounds == 1:
                pile.remove(card)
                hand.append(card)
            assert card == hand[-1]
        table = [take("card")["card"] for _ in range(size)]
        for card in table:
            pile.remove(card)
        truth, guess = by_card(take("assign")["placement"]), by_card(take("guess")["placement"])

        gnome, closed = gnome and settings["gnome_lasts"] == "game", False
        safe_paths, safe_seats, pointed_out = set(), set(), set()
        while (effect := queue[0].kind) in (*QUESTIONS, *LAST_WORDS):
            facts = take(effect)
            tile = facts["tile"]
            assert held[tile] > 0
            assert homemade.get(tile, {"effect": tile})["effect"] == effect
            held[tile] -= 1
            counts[f"{tile}_used"] = 1
            if effect == "gnome":
                assert not gnome
                gnome = True
            elif effect == "d20":
                safe_paths.add(facts["path"])
            elif effect == "shield":
                safe_seats.add(facts["seat"])
            elif effect == "step-back":
                spaces[facts["seat"]] = max(spaces[facts["seat"]] - 1, 0)
                assert facts["space"] == spaces[facts["seat"]]
            if effect in LAST_WORDS:
                closed = True
                continue
            assert not closed
            if effect == "duck":
                assert truth[facts["position"]] == facts["seat"]
            elif effect == "decoy":
                assert truth[facts["position"]] is None
                assert facts["position"] not in pointed_out
                pointed_out.add(facts["position"])
            elif effect == "simon":
                assert facts["right"] == sum(one == other for one, other in zip(truth, guess, strict=True))
            elif guess[facts["position"]] == truth[facts["position"]]:
                assert facts["swap"] == facts["position"]
            else:
                assert truth[facts["position"]] == guess[facts["swap"]] != truth[facts["swap"]]
            guess = by_card(take("revise")["placement"])
        counts["guessed"] += players
        counts["matched"] += sum(one == other is not None for one, other in zip(truth, guess, strict=True))

        ending = "won" if has_won() else None
        for position, seat in enumerate(guess):
            if ending:
                break
            card, table[position] = table[position], None
            (hands[seat] if seat is not None and seat == truth[position] else box).append(card)
            if seat is None:
                take("discard")
            elif seat == truth[position]:
                assert take("match") == {"position": position, "card": card, "seat": seat}
                ending = "won" if has_won() else None
            elif seat in safe_seats or paths[seat] in safe_paths:
                assert take("spared")["seat"] == seat
            else:
                facts = take("miss")
                path = paths[seat] = facts["path"] if paths[seat] is None else paths[seat]
                spaces[seat] += 1
                found = tiles[path] if spaces[seat] == settings["object_spaces"][path] else None
                assert [facts[key] for key in ("seat", "path", "space", "tile")] == [seat, path, spaces[seat], found]
                if found:
                    tiles[path] = None
                    gain(found)
                ending = "path" if spaces[seat] == lengths[path] + easy else None
        everywhere = [*pile, *box, *(card for card in table if card is not None), *(c for hand in hands for c in hand)]
        assert sorted(everywhere) == list(range(84))
        ending = ending or ("deck" if len(pile) < size else None)
        if ending:
            assert take("won" if ending == "won" else "lost").get("reason", "won") == ending
            assert not queue
            counts[f"lost_{ending}"] += ending != "won"
            return ending == "won", rounds, +counts
