"""Zip and tar archives, which are read as folders."""

import re

from isolingua.io.content import DataFolder, FileStart
from isolingua.io.files import InputFile, list_tar, list_zip
from isolingua.io.folders import select_data_files
from isolingua.io.unsupported import refuse_zipped_document

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")  # the second opens an empty archive
_TAR_HEADER = re.compile(rb"(?s:.{257})ustar[\x00 ].?\x00?[0\x00]")


def is_zip(start: FileStart) -> bool:
    return start.data.startswith(_ZIP_SIGNATURES)


def read_zip(file: InputFile, encoding: str | None) -> DataFolder:
    """List the data files of a zip archive."""
    members = list_zip(file)
    refuse_zipped_document(file, members)
    return DataFolder(file.name, select_data_files(members))


def is_tar(start: FileStart) -> bool:
    return bool(_TAR_HEADER.match(start.data))


def read_tar(file: InputFile, encoding: str | None) -> DataFolder:
    """List the data files of a tar archive."""
    return DataFolder(file.name, select_data_files(list_tar(file)))
