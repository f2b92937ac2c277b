import os
import sys
import time

import pytest

import summ_core
from app import uploads
from summ_core import SummscopeError


def stall(data, name):
    time.sleep(600)


def crash(data, name):
    os._exit(1)


def process_id(data, name):
    return os.getpid()


def test_files_are_read_as_the_core_reads_them():
    with uploads.Reader() as reader:
        with pytest.raises(SummscopeError, match=r"a\.png: it is a picture"):
            reader.read(summ_core.read_file, b"\x89PNG", "a.png")
        table = reader.read(summ_core.read_table, b"text\nIt sank.\n", "a.csv")
    assert table.rows == [{"text": "It sank."}]


def test_a_file_that_stalls_or_ends_its_reader_costs_only_itself(monkeypatch):
    with uploads.Reader() as reader:
        with pytest.raises(SummscopeError, match=r"Cannot read a\.pdf"):
            reader.read(crash, b"", "a.pdf")
        with monkeypatch.context() as patch:
            patch.setattr(uploads, "READING_SECONDS", 0)
            with pytest.raises(SummscopeError, match=r"Reading b\.pdf is past the app's limit"):
                reader.read(stall, b"", "b.pdf")
        assert reader.read(summ_core.read_file, b"It sank.", "c.txt") == "It sank."


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's memory")
def test_reading_ends_when_it_takes_too_much_memory(monkeypatch):
    monkeypatch.setattr(uploads, "READING_MEGABYTES", 1)
    with uploads.Reader() as reader, pytest.raises(SummscopeError, match="limit of 1 MB of memory"):
        reader.read(stall, b"", "a.pdf")


def test_reading_ends_when_the_visitor_leaves(monkeypatch):
    def leave():
        raise KeyboardInterrupt

    with uploads.Reader() as reader:
        process = reader.read(process_id, b"", "a.pdf")
        monkeypatch.setattr(uploads, "stop_if_unwanted", leave)
        with pytest.raises(KeyboardInterrupt):
            reader.read(stall, b"", "a.pdf")
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)
