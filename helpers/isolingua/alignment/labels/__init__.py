"""Label projection: carry the labels of a text across its word links to a translation."""
