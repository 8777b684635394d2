"""The cache of encoded sentences: a float16 vector a word, in one SQLite file for each encoder.

It is keyed by sentence, so any two runs share every sentence that they have in common, whatever
their corpus, links or thresholds.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress

import numpy as np

from isolingua.compute.cache import CacheError, cache_dir, explain_write_errors, lock_entry
from isolingua.encoding.interface import Encoder

STORED_TYPE = "<f2"  # little-endian float16: half the disk, and ample for unit vectors


def sentence_key(words: Sequence[str]) -> bytes:
    """Hash a sentence's words into its key in the store."""
    text = "\0".join(words).encode(errors="surrogatepass")
    return hashlib.sha256(text).digest()[:16]


class VectorStore:
    """One encoder's word vectors in one precision, by `sentence_key`."""

    def __init__(self, encoder: Encoder) -> None:
        suffix = "-bfloat16" if encoder.spec.precision == "bfloat16" else ""
        self.path = cache_dir() / "vectors" / f"{encoder.key}{suffix}.sqlite"
        self.width = encoder.width

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Lock the file and open a transaction. A read-only cache is read without the lock."""
        with ExitStack() as stack:
            with suppress(CacheError):  # where no lock can be made, SQLite cannot write either
                stack.enter_context(lock_entry(self.path))
            try:
                with (
                    explain_write_errors(sqlite3.OperationalError),
                    closing(sqlite3.connect(self.path)) as database,
                    database,
                ):
                    database.execute("PRAGMA page_size = 16384")
                    database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, data)")
                    yield database
            except sqlite3.DatabaseError as error:
                raise OSError(
                    f"the cache file {self.path} is damaged ({error}); delete it"
                ) from None

    def lacks(self, keys: Iterable[bytes]) -> np.ndarray:
        """Return, for each sentence, whether it has yet to be stored."""
        query = "SELECT 1 FROM vectors WHERE key = ?"
        if not self.path.exists():
            return np.ones(len(list(keys)), dtype=bool)
        with self._transaction() as database:
            absent = [database.execute(query, [key]).fetchone() is None for key in keys]
        return np.array(absent, dtype=bool)

    def write(self, keys: Sequence[bytes], vectors: Sequence[np.ndarray]) -> None:
        """Store these sentences' vectors, all of them or none."""
        contents = (array.astype(STORED_TYPE).tobytes() for array in vectors)
        rows = zip(keys, contents, strict=True)
        with self._transaction() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def read(self, keys: Iterable[bytes], positions: Iterable[np.ndarray]) -> np.ndarray:
        """Read the vectors at the given word positions of each sentence, as one float32 array."""
        parts = [np.empty((0, self.width), STORED_TYPE)]
        with self._transaction() as database:
            for key, wanted in zip(keys, positions, strict=True):
                row = database.execute("SELECT data FROM vectors WHERE key = ?", [key]).fetchone()
                if row is None:
                    break
                sentence = np.frombuffer(row[0], STORED_TYPE).reshape(-1, self.width)
                parts.append(sentence[wanted])
            else:
                return np.concatenate(parts, dtype=np.float32)
        raise OSError(f"the cache file {self.path} was cleared midway; run again")
