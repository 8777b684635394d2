"""Each metric, computed from sums, is the poster's formula over single tokens."""

import numpy as np
import pytest

from isolingua.methods import lm_metrics

PROBABILITIES = np.array([0.5, 0.01, 0.2, 0.003])
NATS = -np.log(PROBABILITIES).sum()


def test_perplexity_is_the_inverse_geometric_mean_of_the_probabilities():
    assert lm_metrics.perplexity(NATS, 4) == pytest.approx(PROBABILITIES.prod() ** -0.25)


def test_bpc_is_the_same_for_any_tokens_that_give_the_text_one_probability():
    by_character = np.full(10, PROBABILITIES.prod() ** 0.1)
    assert lm_metrics.bits_per_character(NATS, 10) == pytest.approx(-np.log2(by_character).mean())


def test_the_two_definitions_differ_by_the_ratio_of_the_lengths():
    english_nats = 7.0
    english_bpc = lm_metrics.bits_per_character(english_nats, 20)
    ratio = lm_metrics.bpec_ratio(NATS, 30, english_nats, 20)
    bpec = lm_metrics.bits_per_english_character(NATS, 20)
    assert bpec == pytest.approx(ratio * english_bpc * 30 / 20)
    assert lm_metrics.information_parity(NATS, english_nats) == pytest.approx(english_bpc / bpec)
    assert lm_metrics.ip_ratio(NATS, 30, english_nats, 20) == pytest.approx(1 / ratio)
