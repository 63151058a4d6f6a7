"""How the planner takes a decision: the steps that it tries, and the search over them."""
