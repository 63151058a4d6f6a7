"""What each alternative action card and each map does, in a line. "II" is a card's upgraded side."""

CARDS = {
    "animals-1": "One animal in place of two may lack a condition",
    "animals-2": "With no animal left in hand, it hunts for one in the deck",
    "animals-3": "The first animal is 2 cheaper; on II, 2 money buy 1 appeal with each animal",
    "animals-4": "It marks an animal in the display, which later brings money or the card",
    "association-1": "Partner zoos come from the supply, and may repeat; on II, universities too",
    "association-2": "The top task may hire a worker; on II, spare workers make tasks easier",
    "association-3": "Spare strength brings an X token; on II, held tokens make donations cheaper",
    "association-4": "At strength 5 it can give way to another action; on II, a card may replace the donation",
    "build-1": "One pavilion more for 3 money, or 2 on II",
    "build-2": "One kiosk more for 3 money, or 2 on II",
    "build-3": "It builds one size larger; on II, enclosures may repeat",
    "build-4": "It may cover one rock or water space for 2 money; on II, that earns 2",
    "cards-1": "Drawing needs no discard",
    "cards-2": "Before drawing, it replaces a card in the hand or the display; on II, two",
    "cards-3": "It snaps at a lower strength; on II at strength 5, twice",
    "cards-4": "Afterwards, 2 money move any action card to slot 1; on II, that is free",
    "sponsors-1": "It also trades an X token and 5 money either way; on II, either buys reputation",
    "sponsors-2": "When the action brings money, it brings 3 more, or 5 on II",
    "sponsors-3": "It also sells a sponsor from the hand for 4 money; on II any card, or that makes a sponsor easier",
    "sponsors-4": "It also swaps a sponsor for one in the display; on II, a discard lets money pay for a sponsor",
}
MAPS = {
    "0": "For newcomers: no special rule, rich bonuses, and conservation as an income",
    "A": "For a first game: like map 0, and it starts with a kiosk and an enclosure",
    "1": "A tower: 2 appeal for each enclosure beside it that gets an animal",
    "2": "A gate: enclosures beside it count two sizes larger",
    "3": "A lake: the spaces round it bring 2 money each",
    "4": "A harbour: once reached, it sells a card for 3 money each turn",
    "5": "A restaurant: 1 income for each space beside it that is built on",
    "6": "An institute: once reached, each animal may lack a condition",
    "7": "Ice cream parlours: with all three covered, each kiosk brings 1 more income",
    "8": "Hills: each finds a sponsor, and all three make sponsors one level easier",
}
UNIVERSITY = {"new university": "One research icon and one animal icon, with a search for a card that has that icon"}
