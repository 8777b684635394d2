"""Load large models' losses on FLORES beside their scores on a comprehension test."""

import pandas as pd

from isolingua.datasets.catalogue import dataset

MODELS = {
    "bloom7b1": "BLOOM-7B",
    "xglm4b5": "XGLM-4.5B",
    "xglm7b5": "XGLM-7.5B",
    "mala500": "MaLA-500",
}
# The table of lengths has a column a tokenizer. CANINE's reads characters, and ByT5's bytes.
LENGTHS = {"CANINE": "characters", "ByT5": "bytes", "BLOOM": "tokens"}


def load_validity() -> pd.DataFrame:
    """Return a row for each `model` and `language` that all the tables have.

    `accuracy` is on Belebele, in percent. `nats` is the mean loss on the second half of a FLORES
    sentence. `characters`, `bytes` and `tokens` are the lengths of all of FLORES; only BLOOM's
    tokens are known. The language is FLORES's code, which ends in its `script`.
    """
    paths = dataset("validity").paths("table")
    accuracies = pd.read_csv(paths["belebele"], sep="\t", index_col=0)
    losses = pd.read_csv(paths["flores"], sep="\t", index_col=0)
    codes = pd.read_csv(paths["languages"], index_col=0).iloc[:, 0].str.strip().str.lower()
    lengths = pd.read_csv(paths["lengths"], index_col=0)[list(LENGTHS)]
    lengths = lengths.rename(index=codes.rename(index=str.strip), columns=LENGTHS)

    tables = {}
    for column, model in MODELS.items():
        scores = pd.DataFrame({"accuracy": 100 * accuracies[column], "nats": losses[column]})
        known = lengths if column.startswith("bloom") else lengths.drop(columns="tokens")
        tables[model] = scores.dropna().join(known, how="inner")
    table = pd.concat(tables, names=["model", "language"]).reset_index()
    return table.assign(script=table["language"].str[-4:].str.title())
