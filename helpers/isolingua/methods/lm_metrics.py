"""The metrics by which language models are compared across languages.

A model reads a text of T tokens w₁ … w_T. At each position it gives the true token a probability,
and so a rank R_t in the vocabulary: 1 plus the number of tokens that it finds strictly likelier.
Two sums hold all that the metrics need from the model:

    L = −Σ_t ln P(w_t | w_<t)     the total loss, in nats; L / ln 2 is the same loss in bits
    Σ_t 1 / R_t                   the sum of the reciprocal ranks

Every metric but MRR is the one loss L, divided by something else:

    NLL and PPL   by the text's tokens, which depend on the tokenizer
    BPC and BPB   by its characters or bytes, which depend on the script and the spelling
    BPEC and IP   by the length or the loss of the same text in English, which depend on its wording

That is why they can rank languages differently. None of them removes the wording from L itself,
and `consistency.py` measures how much that matters.

Each function takes numbers, or arrays with one entry a text. For a whole corpus, sum the counts
first and divide once: the mean of the texts' values would give a short text as much weight as a
long one. "English" stands for whichever language is the reference.

Reference:
    Poelman and de Lhoneux (2026), "Form and Meaning in Intrinsic Multilingual Evaluations",
    section 4 of the poster.
"""

import math
from typing import TypeAlias

import numpy as np

Values: TypeAlias = float | np.ndarray

NATS_PER_BIT = math.log(2)


def negative_log_likelihood(nats: Values, tokens: Values) -> Values:
    """Return NLL, the mean loss of a token, in nats. Lower is easier.

        NLL = −(1/T) Σ_t ln P(w_t | w_<t) = L / T

    Example:
        A tokenizer that cuts a text into twice as many tokens halves the NLL of the same loss.

        >>> negative_log_likelihood(nats=12.0, tokens=np.array([4, 8])).tolist()
        [3.0, 1.5]
    """
    return nats / tokens


def perplexity(nats: Values, tokens: Values) -> Values:
    """Return PPL, the number of equally likely tokens that would give this loss. Lower is easier.

        PPL = exp(NLL)

    It rises with NLL, so the two always rank texts alike.

    Example:
        Three throws of a fair die:

        >>> nats = -np.log([1 / 6, 1 / 6, 1 / 6]).sum()
        >>> print(round(perplexity(nats, tokens=3), 6))
        6.0
    """
    return np.exp(negative_log_likelihood(nats, tokens))


def bits_per_character(nats: Values, characters: Values) -> Values:
    """Return BPC, the mean loss of a character, in bits. Lower is easier.

        BPC = −(1/C) Σ_t log₂ P(w_t | w_<t) = L / (C ln 2),   for a text of C characters

    The poster writes the sum over characters. By the chain rule, either sum is the loss of the
    whole text, so a model that predicts tokens has a BPC too.

    Example:
        A text of 4 characters that has the probability 1/256 costs 8 bits.

        >>> print(bits_per_character(-np.log(1 / 256), characters=4))
        2.0
    """
    return nats / NATS_PER_BIT / characters


def bits_per_byte(nats: Values, utf8_bytes: Values) -> Values:
    """Return BPB, the mean loss of a byte of UTF-8, in bits. Lower is easier.

        BPB = L / (B ln 2),   for a text of B bytes

    It equals BPC for ASCII, and favours the scripts that take several bytes a character.

    Example:
        >>> print(bits_per_byte(12 * NATS_PER_BIT, utf8_bytes=len("你好".encode())))
        2.0
    """
    return nats / NATS_PER_BIT / utf8_bytes


def mean_reciprocal_rank(reciprocal_ranks: Values, tokens: Values) -> Values:
    """Return MRR, from the sum of the reciprocal ranks. It is at most 1, and higher is easier.

        MRR = (1/T) Σ_t 1 / R_t

    It asks only where the true token stands among the others, and ignores its probability.

    Example:
        >>> ranks = np.array([1, 1, 4, 4])
        >>> print(mean_reciprocal_rank((1 / ranks).sum(), tokens=4))
        0.625
    """
    return reciprocal_ranks / tokens


# BPEC and IP each have two definitions: one in the authors' code, and one on their poster. All four
# examples take one sentence, which costs 40 bits for 20 characters in English, and 48 bits for 30
# characters in German. By the first definitions German is harder, and by the poster's it is easier.


def bits_per_english_character(nats: Values, english_characters: Values) -> Values:
    """Return BPEC: a translation's bits over the English text's characters. Lower is easier.

        BPEC = L / (C_en ln 2)

    Every language has the same divisor, so BPEC ranks languages by their total loss.

    Example:
        German's 2.4 stands beside the 2.0 of English itself.

        >>> round(bits_per_english_character(48 * NATS_PER_BIT, english_characters=20), 6)
        2.4
    """
    return bits_per_character(nats, english_characters)


def information_parity(nats: Values, english_nats: Values) -> Values:
    """Return IP: the English text's loss over its translation's. Higher is easier, and 1 is parity.

        IP = L_en / L

    Example:
        >>> round(information_parity(48 * NATS_PER_BIT, english_nats=40 * NATS_PER_BIT), 2)
        0.83
    """
    return english_nats / nats


def bpec_ratio(
    nats: Values, characters: Values, english_nats: Values, english_characters: Values
) -> Values:
    """Return BPEC as the poster defines it. Lower is easier, and English has 1.

        BPEC = BPC / BPC_en

    It ranks languages as BPC does, so a language gains by spending more characters on a meaning.

    Example:
        >>> round(bpec_ratio(48 * NATS_PER_BIT, 30, 40 * NATS_PER_BIT, 20), 6)
        0.8
    """
    bpc = bits_per_character(nats, characters)
    english_bpc = bits_per_character(english_nats, english_characters)
    return bpc / english_bpc


def ip_ratio(
    nats: Values, characters: Values, english_nats: Values, english_characters: Values
) -> Values:
    """Return IP as the poster defines it, the reciprocal of `bpec_ratio`. Higher is easier.

        IP = BPC_en / BPC

    Example:
        >>> round(ip_ratio(48 * NATS_PER_BIT, 30, 40 * NATS_PER_BIT, 20), 6)
        1.25
    """
    bpc = bits_per_character(nats, characters)
    english_bpc = bits_per_character(english_nats, english_characters)
    return english_bpc / bpc
