"""Everything that a profile or a notebook parameter can set, and how the two combine."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from isolingua.checked import Checked, require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.io.text import read_lines
from isolingua.lm.recipe import Recipe
from isolingua.spaces.options import AnchorOptions

MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
FILES = ("source_file", "target_file", "links_file", "source_elmo", "target_elmo")


def _not_a_boolean(value: Any) -> Any:
    return "no" if value is False else value  # YAML 1.1, which papermill reads, has no Norwegian


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


Code = Annotated[str, BeforeValidator(_not_a_boolean), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_one_or_many), Field(min_length=1)]
Column = Annotated[NonNegativeInt | str, Field(union_mode="left_to_right")]


class Language(Checked):
    """What a profile uses for one language. `corpora` hold its text paired with English."""

    model: str = MULTILINGUAL_BERT
    corpora: Names = ["ted"]
    subwords: bool = True


class Settings(AnchorOptions):
    profile: str
    own_text: dict[str, Any] = {}  # changes to the profile for when a source_file is given
    device: str = "auto"
    scheduler: str | None = None

    # Part I. None stands for what `languages` gives the two languages.
    languages: dict[Code, Language] = {}
    source_language: Code = "en"
    target_language: Code = "de"
    source_model: str | None = None
    target_model: str | None = None
    subwords: bool | None = None  # type: ignore[assignment]
    stop_words: Code | list[str] | None = None  # type: ignore[assignment]
    corpora: Names | None = None
    max_pairs: PositiveInt | None = None
    source_file: str | None = None
    target_file: str | None = None
    columns: tuple[Column, Column] | None = None
    header: bool | None = None
    encoding: str | None = None
    links_file: str | None = None
    symmetrize: Literal["forward", "reverse", "intersect", "union", "grow-diag-final-and"] = (
        "intersect"
    )
    gold_links: str | None = None
    dictionaries: str = "muse"
    train_dictionary: str | None = None
    test_dictionary: str | None = None
    iterations: NonNegativeInt = 5
    level: Literal["word", "sense"] = "sense"
    supervision: Literal["dictionary", "links"] = "dictionary"
    method: Literal["procrustes", "least-squares", "whitened", "rcsls", "refined"] = "procrustes"
    protocol: Literal["linked", "independent", "disjoint"] = "linked"
    retrieval: Literal["nn", "csls"] = "csls"
    csls_k: PositiveInt = 10
    link_weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.5
    top: PositiveInt = 3
    example: NonNegativeInt = 0
    words: Names | None = None
    word: str = "hard"
    context: str = "The bread was old and hard."
    full_table: bool = True
    output_folder: str = "isolingua-output"
    target_languages: Annotated[list[Code], Field(min_length=1)] = ["de", "nl", "ar"]
    static_vectors: dict[Code, str] | Literal["train", "wikipedia"] = "train"
    source_elmo: str | None = None
    target_elmo: str | None = None
    elmo_weights: str | None = None
    sense_test: Literal["sample", "mucow"] = "mucow"
    budgets: Annotated[list[PositiveInt], Field(min_length=1)] = [300_000]
    grid: str = "normalization"
    metric: str = "p1"
    jobs: PositiveInt = 2

    # Part II.
    model: str = "HuggingFaceTB/SmolLM2-135M"
    start_token: bool = True
    lm_languages: Annotated[list[Code], Field(min_length=2)] = ["en", "de"]
    reference_language: Code = "en"
    training_text: Names = ["ted"]
    test_text: str = "flores200"
    pretrained_rows: PositiveInt = 200
    recipe: Recipe = Recipe()
    joint_vocabulary: Annotated[int, Field(ge=257)] = 4096
    seeds: Annotated[list[NonNegativeInt], BeforeValidator(_one_or_many), Field(min_length=1)] = [0]
    paraphrases: str = "wmt19-paraphrases"
    paraphrase_rows: Annotated[int, Field(ge=10)] | None = None
    paraphrase_corpora: Names | None = None
    paraphrase_epochs: PositiveInt = 3
    files: Annotated[dict[Code, str], Field(min_length=1)] | None = None
    paraphrase_files: Annotated[list[str], Field(min_length=2)] | None = None
    window: PositiveInt | None = None
    dtype: Literal["float32", "bfloat16", "float16"] = "float32"

    def input_files(self) -> list[str]:
        """The user's own files among the settings."""
        named = [getattr(self, name) for name in (*FILES, "train_dictionary", "test_dictionary")]
        for group in (self.files, self.static_vectors):
            named += group.values() if isinstance(group, dict) else []
        return [name for name in [*named, *(self.paraphrase_files or [])] if name]


def read_yaml(path: Path) -> dict[str, Any]:
    """A mapping whose values are left as text for `Settings` to convert: `no` stays Norwegian."""
    try:
        content = yaml.load("\n".join(read_lines(path)), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{where}: not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold `name: value` lines")
    return content


def find_shipped(name: str, kind: str, folder: str, beside: Path = Path()) -> Path:
    """A YAML file of the user's, or one that comes with the book under this name."""
    path = beside / Path(name).expanduser()
    if path.is_file() or path.suffix in (".yml", ".yaml"):
        return path
    shipped = {p.stem: p for p in sorted((project_root() / "notebooks" / folder).glob("*.yml"))}
    require(kind, name, shipped)
    return shipped[name]


def _parsed(name: str, value: Any) -> Any:
    """Lists, mappings and None arrive as text from a command line."""
    if not isinstance(value, str):
        return value
    if value in ("", "null", "None"):
        return None
    if value.startswith(("[", "{")) and value.endswith(("]", "}")):
        try:
            return yaml.load(value, yaml.BaseLoader)
        except yaml.YAMLError:
            raise InputError(f"{name} cannot be {value!r}: it is no list or mapping") from None
    return value


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        nested = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = _merged(merged[name], value) if nested else value
    return merged


def _profile(path: Path, within: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in within:
        raise InputError(f"{path}: is its own base")
    values = {name: _parsed(name, value) for name, value in read_yaml(path).items()}
    if base := values.pop("base", None):
        parent = find_shipped(str(base), "profile", "profiles", path.parent)
        values = _merged(_profile(parent, (*within, path.resolve())), values)
    try:
        Settings(**_merged(values, {"profile": path.stem}))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return values


def resolve(parameters: Mapping[str, Any]) -> Settings:
    """The profile's settings, changed by every parameter that is not None."""
    given = {name: _parsed(name, value) for name, value in parameters.items()}
    given = {name: value for name, value in given.items() if value is not None}
    path = find_shipped(str(given.get("profile", "sample")), "profile", "profiles")
    values = _profile(path)
    if "source_file" in given:
        values = _merged(values, values.get("own_text", {}))
    settings = Settings(**_merged(values, given | {"profile": path.stem}))
    for name in settings.input_files():
        if not Path(name).expanduser().is_file():
            raise InputError(f"{name}: no such file")
    for name in (*(settings.corpora or ()), *settings.training_text, settings.test_text):
        dataset(name)
    if not settings.source_file and (settings.target_file or settings.links_file):
        raise InputError("target_file and links_file need a source_file")
    if settings.paraphrase_files and not settings.files:
        raise InputError("paraphrase_files need `files`, whose reference language they translate")
    return settings
