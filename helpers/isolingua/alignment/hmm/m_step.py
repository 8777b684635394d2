"""The HMM aligner's M-step: sum the blocks' expected links into a table over pairs of stems."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from isolingua.alignment.bitext import Bitext, PairOffsets
from isolingua.alignment.hmm.e_step import ExpectedLinks
from isolingua.alignment.parameters import SparseTable


@njit(cache=True, nogil=True, error_model="numpy")
def _append_to_rows(
    links: ExpectedLinks,
    offsets: PairOffsets,
    words: tuple[np.ndarray, np.ndarray],
    stems: tuple[np.ndarray, np.ndarray],
    row_ends: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Write each link of a block at the end of its source stem's row, and advance that end.

    `words` has each token's word and `stems` each word's stem, for the source and the target.
    If `values` is empty, only advance the ends, which counts the links in each row.
    """
    source_words, target_words = words
    source_stems, target_stems = stems
    pair = 0
    for link, cell in enumerate(links.cells):
        while cell >= offsets.cells[pair + 1]:
            pair += 1
        target_length = np.uint32(offsets.target[pair + 1] - offsets.target[pair])
        i, j = divmod(np.uint32(cell - offsets.cells[pair]), target_length)
        row = source_stems[source_words[offsets.source[pair] + i]]
        if len(values):
            columns[row_ends[row]] = target_stems[target_words[offsets.target[pair] + j]]
            values[row_ends[row]] = links.weights[link]
        row_ends[row] += 1


def sum_links(
    blocks: list[Bitext],
    links: list[ExpectedLinks],
    stems: tuple[np.ndarray, np.ndarray],
    shape: tuple[int, int],
) -> SparseTable:
    """Return the expected links of each source stem with each target stem.

    A counting sort puts the links straight into rows, so only one copy of them is ever made.
    """

    def append_all(row_ends: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        for block, block_links in zip(blocks, links, strict=True):
            words = (block.source.ids, block.target.ids)
            _append_to_rows(block_links, block.offsets, words, stems, row_ends, columns, values)

    row_sizes = np.zeros(shape[0], np.int32)
    append_all(row_sizes, np.empty(0, np.int32), np.empty(0, np.float32))
    starts = np.zeros(shape[0] + 1, np.int32)
    np.cumsum(row_sizes, out=starts[1:])
    columns = np.empty(starts[-1], np.int32)
    values = np.empty(starts[-1], np.float32)
    append_all(starts[:-1].copy(), columns, values)

    sums = csr_array((values, columns, starts), shape)
    sums.sum_duplicates()
    # The sums may be views of the longer arrays, which copying lets go.
    return SparseTable(
        sums.indptr.astype(np.int64), sums.indices.astype(np.int32), sums.data.copy()
    )
