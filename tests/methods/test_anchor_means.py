import numpy as np
import pandas as pd

from isolingua.methods.anchor_means import anchor_means


def test_anchor_means_are_the_group_means_of_pandas():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(300, 5)).astype(np.float32)
    groups = random.integers(7, size=300)
    means = anchor_means(vectors, groups)
    assert means.dtype == np.float32
    assert np.allclose(means, pd.DataFrame(vectors).groupby(groups).mean(), atol=1e-6)
