"""The address of the project's repository, on which the install line and the buttons depend."""

import os
import re
from dataclasses import dataclass

from isolingua.chapters.yaml_text import read_yaml
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError

VARIABLE = "ISOLINGUA_REPOSITORY"
GITHUB = "https://github.com/"
COLAB = "https://colab.research.google.com"
BRANCH = "main"
# The address goes into a shell's line, into Markdown and into HTML, so it has plain letters only.
ADDRESS = re.compile(r"https://[a-z0-9][a-z0-9.-]*(:\d+)?(/(?!\.+(/|$))[\w.~-]+){2,}", re.ASCII)


@dataclass(frozen=True)
class Repository:
    """The project's git repository, at a checked https address."""

    address: str

    @property
    def install_line(self) -> str:
        """The command that installs the package with all that the chapters need."""
        return f'pip install "isolingua[book] @ git+{self.address}"'

    @property
    def on_github(self) -> bool:
        """Whether GitHub hosts it. Colab opens notebooks only from there."""
        return self.address.startswith(GITHUB)

    def file_address(self, path: str) -> str:
        """Return the address of a file's page on GitHub."""
        return f"{self.address}/blob/{BRANCH}/{path}"

    def colab_address(self, path: str) -> str:
        """Return the address that opens a notebook on Colab."""
        return f"{COLAB}/github/{self.file_address(path).removeprefix(GITHUB)}"


def _parse_address(value: object, origin: str) -> Repository:
    """Check an address. `origin` says where it was set, for the error."""
    address = str(value).strip().rstrip("/")
    if address.startswith(GITHUB):
        address = address.removesuffix(".git")
    is_subpage = address.startswith(GITHUB) and address.removeprefix(GITHUB).count("/") > 1
    if is_subpage or not ADDRESS.fullmatch(address):
        # An address with an @ may hold a password, which must not reach a log.
        shown = "an address with a user's name" if "@" in address else repr(value)
        raise InputError(f"{origin} must have the form {GITHUB}OWNER/NAME, not {shown}")
    return Repository(address)


def find_repository() -> Repository | None:
    """Return the repository that ISOLINGUA_REPOSITORY or else _config.yml names, if any."""
    if os.environ.get(VARIABLE):
        return _parse_address(os.environ[VARIABLE], VARIABLE)
    path = project_root() / "_config.yml"
    section = read_yaml(path).get("repository") or {}
    if not isinstance(section, dict):
        raise InputError(f"{path}: the address belongs under `repository`, as its `url`")
    if not section.get("url"):
        return None
    return _parse_address(section["url"], f"{path}: repository.url")
