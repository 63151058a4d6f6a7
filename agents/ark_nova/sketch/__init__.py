"""The planner's data: a zoo, the cards and the steps of an action, as records for kernels."""
