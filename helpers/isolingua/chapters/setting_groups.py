"""Everything that a profile or a notebook parameter can set, in groups.

The page on parameters is made from these classes: a group's docstring is its heading.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from isolingua.alignment.neural import DEFAULT_MODEL
from isolingua.alignment.registry import ALIGNERS, SYMMETRIZE
from isolingua.checked import Checked, one_of
from isolingua.datasets.gold_links import GOLD_SETS
from isolingua.lm.metrics import METRICS
from isolingua.lm.recipe import Recipe
from isolingua.lm.report import RECOMMENDED_METRIC
from isolingua.spaces.mapping_methods import METHODS
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.space_map import PROTOCOLS, RETRIEVALS

MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"


def _restore_norwegian(value: Any) -> Any:
    """Turn False back into the language code `no`, which papermill's YAML reads as a boolean."""
    return "no" if value is False else value


def _auto_as_none(value: Any) -> Any:
    """Turn `auto` into None, with which a function chooses for itself."""
    return None if value == "auto" else value


def _as_list(value: Any) -> Any:
    """Wrap a single value in a list."""
    return [value] if isinstance(value, str | int) else value


def _as_choices(names: Iterable[str]) -> str:
    """Format names as a list for a description."""
    return ", ".join(f"`{name}`" for name in names)


def setting(default: Any, meaning: str, **limits: Any) -> Any:
    """Declare a setting with its default, its description and pydantic's constraints."""
    return Field(default, description=meaning, **limits)


LanguageCode = Annotated[str, BeforeValidator(_restore_norwegian), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]
Column = Annotated[NonNegativeInt | str, Field(union_mode="left_to_right")]


class LanguageSettings(Checked):
    """A profile's choices for one language. `corpora` hold its text paired with English."""

    model: str = MULTILINGUAL_BERT
    corpora: Names = ["ted"]
    subwords: bool = True


class RunSettings(Checked):
    """Everywhere"""

    profile: str = setting("sample", "`sample`, `book`, `paper`, `paper-un`, or a YAML file.")
    own_text: dict[str, Any] = setting({}, "Changes that apply when there is a `source_file`.")
    device: str = setting("auto", "`auto` (CUDA, else MPS, else the CPU), or a torch device.")
    scheduler: str | None = setting(None, "A Dask scheduler's address.")
    seed: NonNegativeInt = setting(0, "The seed of every random choice.")
    output_folder: str = setting(
        "isolingua-output",
        "Where a chapter writes its files. Under `isolingua run`, a subfolder of the run.",
    )
    force: bool = setting(False, "Whether its files may replace some that you made or changed.")


class TextSettings(Checked):
    """Text and links"""

    languages: dict[LanguageCode, LanguageSettings] = setting(
        {},
        "For each code: its `model`, its `corpora` with English, and whether it needs "
        "`subwords`. Other codes get multilingual BERT, TED and pooling.",
    )
    source_language: LanguageCode = setting(
        "en", "The source's code. It picks the encoder, the stop list, and the side of a file."
    )
    target_language: LanguageCode = setting("de", "The target's code.")
    target_languages: list[LanguageCode] = setting(
        ["de", "nl", "ar"], "The languages to pair with English.", min_length=1
    )
    corpora: Names | None = setting(None, "Data sets to use in place of those of `languages`.")
    max_pairs: PositiveInt | None = setting(None, "The most pairs to take from the catalogue.")
    source_file: str | None = setting(None, "Your own text: one side, or a file with both.")
    target_file: str | None = setting(None, "The other side.")
    columns: tuple[Column, Column] | None = setting(
        None, "A table's two columns, by name or by number from 0."
    )
    header: bool | None = setting(None, "Whether a table's first row names its columns.")
    encoding: str | tuple[str, str] | None = setting(
        None,
        "Your text's encoding, if it is not UTF-8. For a `source_file` and a `target_file` it "
        "may be a pair, one for each.",
    )
    links_file: str | None = setting(None, "Another aligner's links for your text.")
    tokenizer: Annotated[Literal["words", "icu"] | None, BeforeValidator(_auto_as_none)] = setting(
        None, "`words` or `icu`. By default, or with `auto`, `icu` only for text without spaces."
    )
    aligner: Annotated[str, one_of(ALIGNERS)] = setting(
        "fast_align", f"One of {_as_choices(ALIGNERS)}."
    )
    aligner_model: str = setting(DEFAULT_MODEL, "The multilingual encoder of `neural`.")
    aligner_layers: list[int] | None = setting(
        None, "Its layers to average. By default layer 6, or another model's middle ones."
    )
    symmetrize: Annotated[str, one_of(SYMMETRIZE)] | None = setting(
        None,
        f"One of {_as_choices(SYMMETRIZE)}. By default `intersect` for fast_align, else the last.",
    )
    gold_links: str | None = setting(None, "The data set of Dutch gold links for chapter 1.")
    gold_languages: list[Annotated[str, one_of(GOLD_SETS)]] = setting(
        ["de"], f"The languages to score aligners on, among {_as_choices(GOLD_SETS)}.", min_length=1
    )
    dictionaries: str = setting("muse", "The data set of training and test dictionaries.")
    train_dictionary: str | None = setting(None, "Your own file of word pairs to fit on.")
    test_dictionary: str | None = setting(None, "Your own file of word pairs to score on.")
    dictionary_encoding: str | None = setting(
        None, "The encoding of those two files, if it is not UTF-8."
    )


class AnchorSettings(AnchorOptions):
    """Anchors"""

    # `AnchorOptions` has the defaults of `build_anchors`. These four depend on the languages.
    source_model: str | None = setting(
        None, "A hub name, `name@revision` or a folder. By default as `languages` says."
    )
    target_model: str | None = setting(None, "The target's encoder.")
    subwords: bool | None = setting(  # type: ignore[assignment]
        None, "Pool the pieces of a split word, or leave it out. By default as `languages` says."
    )
    stop_words: LanguageCode | list[str] | None = setting(
        None, "Words never clustered: a list, or a language code. By default the source's."
    )


class MappingSettings(Checked):
    """Mapping"""

    iterations: NonNegativeInt = setting(5, "Rounds of iterative normalization.")
    level: Literal["word", "sense"] = setting("sense", "`word` or `sense`.")
    supervision: Literal["dictionary", "links"] = setting(
        "dictionary", "Fit on the anchors that the training `dictionary` confirms, or all `links`."
    )
    method: Annotated[str, one_of(METHODS)] = setting(
        "procrustes", f"One of {_as_choices(METHODS)}."
    )
    protocol: Annotated[str, one_of(PROTOCOLS)] = setting(
        "linked", f"One of {_as_choices(PROTOCOLS)}."
    )
    retrieval: Annotated[str, one_of(RETRIEVALS)] = setting("csls", "`csls` or `nn`.")
    csls_k: PositiveInt = setting(10, "The neighbours of CSLS.")
    full_table: bool = setting(True, "Whether to score all the rows of the paper's table too.")
    link_weight: float = setting(
        0.5, "The weight of the links beside the vectors.", ge=0, allow_inf_nan=False
    )
    vectors: bool = setting(True, "Whether a lexicon also gets vectors, which takes encoders.")
    lexicon_budget: PositiveInt | None = setting(
        None, "The most pieces that chapter 12 encodes of the catalogue's text; not of your own."
    )
    top: PositiveInt = setting(3, "Translations listed for each word or sense.")


class ControlSettings(Checked):
    """Baselines and controls"""

    static_vectors: dict[LanguageCode, str] | Literal["train", "wikipedia"] = setting(
        "train",
        "`train`, `wikipedia`, or for each language code a file of vectors or a spaCy pipeline. "
        "The first 200,000 rows are read.",
    )
    source_elmo: str | None = setting(None, "A file of English ELMo weights.")
    target_elmo: str | None = setting(None, "A file of German ELMo weights.")
    elmo_weights: str | None = setting(None, "The data set of ELMo weights, if no file is given.")
    sense_test: Literal["sample", "mucow"] = setting("mucow", "The data set to score senses on.")
    budgets: list[PositiveInt] = setting(
        [300_000], "Numbers of pieces, for the curve of score against cost.", min_length=1
    )


class TransferSettings(Checked):
    """Sentences and transfer"""

    text_berg: bool = setting(True, "Whether chapter 17 scores on Text+Berg, or only on its own.")
    sentence_method: Literal["words", "neural"] = setting(
        "words", "How to align your own documents: `words` or `neural`."
    )
    transfer_text: dict[LanguageCode, Names] = setting(
        {"ar": ["tico19-memory"]},
        "For each language, the data sets of parallel text for chapters 17 and 18. By default TED.",
    )
    pair_counts: Annotated[list[PositiveInt], BeforeValidator(_as_list)] = setting(
        [100, 300, 1000, 3000], "The numbers of sentence pairs to transfer with.", min_length=1
    )
    treebanks: str = setting("treebanks", "The data set of parts of speech.")
    treebank_files: dict[LanguageCode, str] | None = setting(
        None, "Your own CoNLL files in its place: English to train on, and others to test on."
    )
    test_sentences: int = setting(500, "The most tagged sentences to test on, a language.", ge=2)
    shared_model: str = setting(
        "FacebookAI/xlm-roberta-base", "The multilingual encoder that serves both languages."
    )
    span_tests: dict[str, list[LanguageCode]] = setting(
        {"europarl-entities": ["de"], "xsid": ["de", "nl", "ar"]},
        "The data sets of spans to project, each with its languages.",
    )


class ExampleSettings(Checked):
    """Examples"""

    example: NonNegativeInt = setting(0, "Which short sentence pair to draw.")
    words: Names | None = setting(
        None, "The ambiguous words to draw. By default *bank* and *hard*, or the most linked words."
    )
    word: str = setting("hard", "A word to translate in context.")
    context: str = setting("The bread was old and hard.", "The sentence that holds it.")


class ScoringSettings(Checked):
    """Scoring with language models"""

    model: str = setting(
        "HuggingFaceTB/SmolLM2-135M", "A causal model: a hub name, `name@revision` or a folder."
    )
    models: dict[str, str] | Names | None = setting(
        None, "Several such models to compare, in place of `model`: a list, or one for each label."
    )
    compare_by: Annotated[str, one_of(METRICS)] = setting(
        RECOMMENDED_METRIC, f"The metric that compares the `models`: one of {_as_choices(METRICS)}."
    )
    start_token: bool = setting(True, "Whether one start token goes before each text.")
    window: PositiveInt | None = setting(None, "The most tokens fed at once.")
    dtype: Literal["float32", "bfloat16", "float16"] = setting(
        "float32", "`float32`, `bfloat16` or `float16`."
    )
    lm_languages: list[LanguageCode] = setting(
        ["en", "de"], "The languages to compare.", min_length=2
    )
    reference_language: LanguageCode = setting("en", "The language that BPEC and IP compare with.")
    test_text: str = setting("flores200", "A data set to test on.")
    pretrained_rows: PositiveInt = setting(200, "Test rows for the pretrained model.")
    files: dict[LanguageCode, str] | None = setting(
        None, "A file of text for each language code.", min_length=1
    )
    text_folder: str | None = setting(
        None, "A folder with a file for each language, named as FLORES or NTREX names them."
    )
    folder_languages: Annotated[list[LanguageCode], BeforeValidator(_as_list)] | None = setting(
        None, "The languages to take from `text_folder`. By default all.", min_length=1
    )
    paraphrases: str = setting("wmt19-paraphrases", "The data set of paraphrases.")
    paraphrase_rows: int | None = setting(None, "Use only this many of its rows.", ge=10)
    paraphrase_files: list[str] | None = setting(
        None, "Two or more translations of the reference language's file.", min_length=2
    )


class TrainingSettings(Checked):
    """Training language models"""

    training_text: Names = setting(["ted"], "Data sets of the catalogue to train on.")
    un_languages: list[LanguageCode] | None = setting(
        None, "The languages of chapter 9's second contest. By default it has none.", min_length=2
    )
    un_text: Names = setting(["tico19-memory", "ntrex"], "Data sets to train on for that.")
    recipe: Recipe = setting(Recipe(), "Changes to the small models' size and schedule.")
    joint_vocabulary: int = setting(4096, "The multilingual model's vocabulary.", ge=257)
    seeds: Annotated[list[NonNegativeInt], BeforeValidator(_as_list)] = setting(
        [0], "One training run for each.", min_length=1
    )
    paraphrase_corpora: Names | None = setting(
        None, "English–German data sets to train on. By default those of Part I."
    )
    paraphrase_epochs: PositiveInt = setting(
        3, "Passes over those, in place of the recipe's `epochs`."
    )


class ReferenceSettings(Checked):
    """References and validity"""

    references: str = setting("wmt14-references", "The data set with many translations a sentence.")
    translated_languages: Annotated[list[LanguageCode], BeforeValidator(_as_list)] = setting(
        ["de", "fr"], "The languages of those translations.", min_length=1
    )
    shared_text: Names = setting(
        ["ted", "ntrex", "europarl-sample"], "Data sets to train on, in English and all of those."
    )
    validity_tables: bool = setting(
        True, "Whether chapter 19 downloads large models' scores, or simulates some."
    )


class SweepSettings(Checked):
    """Sweeps"""

    grid: str = setting("normalization", "A YAML file, or a grid that comes with the book.")
    sweep_folder: str | None = setting(None, "A finished sweep to read, in place of running one.")
    metric: str | None = setting(None, "The result to draw. By default the chapter's headline.")
    jobs: PositiveInt = setting(2, "Points to run at once.")
