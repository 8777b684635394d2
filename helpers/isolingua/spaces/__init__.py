"""Part I's pipeline: from linked text to anchors, to a map between two spaces, to its score.

The mathematics is in `methods/`. This folder checks input, keeps words with their vectors, and
stores the results.
"""
