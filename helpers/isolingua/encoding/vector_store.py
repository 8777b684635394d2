"""The cache of encoded sentences: a float16 vector a word, in one SQLite file for each encoder.

It is keyed by sentence, so any two runs share every sentence that they have in common, whatever
their corpus, links or thresholds.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from isolingua.compute.cache import cache_dir, locked
from isolingua.encoding.interface import Encoder


def sentence_key(words: Sequence[str]) -> bytes:
    return hashlib.sha256("\0".join(words).encode(errors="surrogatepass")).digest()[:16]


class VectorStore:
    def __init__(self, encoder: Encoder) -> None:
        self.path = cache_dir() / "vectors" / f"{encoder.key}.sqlite"
        self.width = encoder.width

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is kept whole or not at all."""
        try:
            with locked(self.path), closing(sqlite3.connect(self.path)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, data)")
                yield database
        except sqlite3.OperationalError as error:
            raise OSError(
                f"cannot use the cache file {self.path}: {error}. Finished work is kept; free "
                "some space or set ISOLINGUA_CACHE, then run again"
            ) from None
        except sqlite3.DatabaseError as error:
            raise OSError(f"the cache file {self.path} is damaged ({error}); delete it") from None

    def lacks(self, keys: Iterable[bytes]) -> np.ndarray:
        query = "SELECT 1 FROM vectors WHERE key = ?"
        with self._open() as database:
            return np.array([not database.execute(query, [key]).fetchone() for key in keys], bool)

    def write(self, keys: Sequence[bytes], vectors: Sequence[np.ndarray]) -> None:
        rows = zip(keys, (array.astype("<f2").tobytes() for array in vectors), strict=True)
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def read(self, keys: Iterable[bytes], positions: Iterable[np.ndarray]) -> np.ndarray:
        """The vectors at some positions of each sentence, one after another."""
        parts = [np.empty((0, self.width), "<f2")]
        with self._open() as database:
            for key, wanted in zip(keys, positions, strict=True):
                row = database.execute("SELECT data FROM vectors WHERE key = ?", [key]).fetchone()
                if row is None:
                    raise OSError(f"the cache file {self.path} was cleared midway; run again")
                parts.append(np.frombuffer(row[0], "<f2").reshape(-1, self.width)[wanted])
        return np.concatenate(parts, dtype=np.float32)
