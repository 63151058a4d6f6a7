"""Small complete games for a designer to copy. Each has its rules, a study and perhaps a sheet of cards."""

#: Each example's name, with what else people call it. Its files have that name, with underscores for the dashes.
EXAMPLES = {
    "tide-pools": ("tide", "pools", "tidepool", "tutorial"),
    "pig": ("dice", "push-your-luck", "press-your-luck"),
    "noughts-and-crosses": ("noughts", "naughts", "naughts-and-crosses", "tic-tac-toe", "oxo"),
    "first-orchard": ("orchard", "my-first-orchard", "obstgarten"),
    "foundry": ("deck-builder", "deck-building", "deck", "cards", "sheet"),
    "flood": ("cooperative", "coop", "island"),
    "draft": ("drafting", "simultaneous", "teams"),
    "duel": ("factions", "asymmetric"),
    "connect-four": ("connect", "connect4", "four-in-a-row", "compiled"),
    "hearts": ("tricks", "trick-taking"),
}
