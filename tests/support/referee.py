"""The rules once more in plain Python, with real piles of cards. It shares no code with the engine.

It takes the agents' moves and the luck from a replay's events, and insists on every consequence.
"""

from collections import Counter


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
    starting = set() if settings["variant"] == "hard" else set(settings["starting_objects"])
    draw = set() if settings["variant"] == "hard" else set(settings["objects"]) - starting
    placed = [tile for tile in tiles if tile]
    assert len(set(placed)) == len(placed) == min(len(draw), sum(space > 0 for space in settings["object_spaces"]))
    assert set(placed) <= draw
    held = {take("start")["tile"] for _ in starting}
    assert held == starting
    counts = Counter(f"{tile}_taken" for tile in held)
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

        gnome, shield, closed = gnome and settings["gnome_lasts"] == "game", None, False
        while (tile := queue[0].kind) in ("duck", "cube", "simon", "gnome", "d20"):
            held.remove(tile)
            counts[f"{tile}_used"] += 1
            facts = take(tile)
            if tile in ("gnome", "d20"):
                closed, gnome, shield = True, gnome or tile == "gnome", facts.get("path", shield)
                continue
            assert not closed
            if tile == "duck":
                assert truth[facts["position"]] == facts["seat"]
            elif tile == "simon":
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
            elif shield is not None and paths[seat] == shield:
                assert take("spared")["seat"] == seat
            else:
                facts = take("miss")
                path = paths[seat] = facts["path"] if paths[seat] is None else paths[seat]
                spaces[seat] += 1
                found = tiles[path] if spaces[seat] == settings["object_spaces"][path] else None
                assert [facts[key] for key in ("seat", "path", "space", "tile")] == [seat, path, spaces[seat], found]
                if found:
                    tiles[path] = None
                    held.add(found)
                    counts[f"{found}_taken"] += 1
                ending = "path" if spaces[seat] == lengths[path] + easy else None
        everywhere = [*pile, *box, *(card for card in table if card is not None), *(c for hand in hands for c in hand)]
        assert sorted(everywhere) == list(range(84))
        ending = ending or ("deck" if len(pile) < size else None)
        if ending:
            assert take("won" if ending == "won" else "lost").get("reason", "won") == ending
            assert not queue
            counts[f"lost_{ending}"] += ending != "won"
            return ending == "won", rounds, +counts
