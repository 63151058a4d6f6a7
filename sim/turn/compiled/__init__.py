"""Turn games whose methods numba compiles.

`rewriting` turns each operation in a method into a call of a primitive, whose rule picks the code by the kinds of the
values. `program` has numba compile that, and `machine` gives it memory. docs/development.md has the overview.
"""
