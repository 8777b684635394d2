import errno
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isolingua.compute.cache import cached, digest

values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(values, values)
def test_keys_are_equal_only_for_equal_content(a, b):
    assert (digest(a) == digest(b)) == (a == b)


@given(st.text(min_size=2), st.data())
def test_keys_see_where_one_sentence_ends(text, data):
    cut = data.draw(st.integers(1, len(text) - 1))
    assert digest([text[:cut], text[cut:]]) != digest([text[: cut - 1], text[cut - 1 :]])


def test_keys_see_shape_and_type_but_not_the_order_of_settings():
    zeros = [np.zeros(4, np.int32), np.zeros((2, 2), np.int32), np.zeros(4, np.float32)]
    assert len(set(map(digest, zeros))) == 3
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1})


def test_two_runs_compute_once_and_a_damaged_entry_is_redone(empty_cache):
    calls = []

    def compute():
        calls.append(time.sleep(0.05))
        return {"x": np.arange(3)}

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: cached("stage", "key", compute), range(2)))
    assert len(calls) == 1
    (empty_cache / "stage" / "key.npz").write_bytes(b"PK")
    assert cached("stage", "key", compute)["x"].tolist() == [0, 1, 2] and len(calls) == 2


def test_a_full_disk_says_what_to_do_and_leaves_no_half_entry(empty_cache, monkeypatch):
    def full(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    with pytest.raises(OSError, match="No space left.*ISOLINGUA_CACHE"):
        cached("stage", "key", lambda: {"x": np.arange(3)})
    assert [path for path in (empty_cache / "stage").iterdir() if path.suffix != ".lock"] == []
