"""The mathematics of the two papers, as pure functions on arrays.

Each file holds one idea, with its equation, its reference and an example. Nothing here reads a
file, loads a model or checks its input. Read them in this order.

Xu and Koehn (2021):
    anchor_means, senses: One vector for each word, or for each of its senses.
    geometry, normalization: How alike two spaces are, and how to make them more so.
    procrustes: The map. Its rivals are least_squares, whitening, rcsls and refinement.
    csls: Finding a mapped vector's translation.

Poelman and de Lhoneux (2026):
    lm_metrics: NLL, PPL, BPC, BPEC, IP and MRR.
    consistency: Whether a verdict survives a change of paraphrase.
    difficulty, variance_components: A language's difficulty, and the gap between two.

Both:
    intervals, max_t: 95% intervals, one at a time and many at once.
"""
