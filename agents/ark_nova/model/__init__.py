"""The planner's model of the rules: drawing a sketch from a game, and playing steps on it."""
