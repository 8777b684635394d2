"""The mathematics of the two papers, as pure functions on arrays."""
