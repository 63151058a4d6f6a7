"""The planner's evaluation: what a sketched position is worth in points."""
