"""The general agents as kernels, for compiled games. Each makes the very moves of its Python form."""
