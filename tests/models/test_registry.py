"""The list of our mechanisms matches their files."""

from pathlib import Path

from summ_core.models import built_in


def test_each_file_has_an_entry_and_each_entry_has_code():
    files = Path(built_in.__file__).with_name("mechanisms").glob("[!_]*.py")
    names = [entry.name.replace("-", "_") for entry in built_in.BUILT_IN]
    assert sorted(names) == sorted(file.stem for file in files)
    assert all(entry.loaded().parts for entry in built_in.BUILT_IN)
