"""Word vectors: from linked text to anchors, to a map between two spaces, to its score."""
