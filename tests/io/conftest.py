import io
import zipfile
from pathlib import Path

import pytest

import isolingua as il


@pytest.fixture
def cases():
    """Small model-written files, each with one fault that real files have."""
    return Path(__file__).with_name("cases")


@pytest.fixture
def pairs():
    def pairs(*arguments, **options):
        corpus = il.read_parallel(*arguments, **options)
        return list(zip(corpus.source, corpus.target, strict=True))

    return pairs


@pytest.fixture
def zipped():
    def zipped(members):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return data.getvalue()

    return zipped


@pytest.fixture
def workbook(tmp_path):
    def workbook(rows, other_rows=(), titles=("Sheet", "Other")):
        from openpyxl import Workbook

        book = Workbook()
        book.active.title = titles[0]
        for row in rows:
            book.active.append(row)
        other = book.create_sheet(titles[1])
        for row in other_rows:
            other.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.fixture
def parquet(tmp_path):
    def parquet(records):
        import pyarrow.parquet

        path = tmp_path / "data.parquet"
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path, compression="zstd")
        return path

    return parquet
