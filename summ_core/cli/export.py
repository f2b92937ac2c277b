"""`summscope export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from summ_core.cli import options
from summ_core.course.site import course_page, results_page
from summ_core.errors import SummscopeError
from summ_core.io.outputs import check_output, claimed


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write the pages in.")],
) -> None:
    """Write the course and the results as a static site."""
    if folder.exists() and not folder.is_dir():
        raise SummscopeError(f"Cannot write in {folder}: it is a file, not a folder.")
    course, results = folder / "index.html", folder / "results.html"
    check_output(course)
    check_output(results)
    with claimed(course), claimed(results):
        _write(course, course_page())
        _write(results, results_page())
    options.say(f"Wrote the site. Open {course}, or put the folder on any web server.")


def _write(path: Path, page: str) -> None:
    options.write(path, lambda file: file.write(page.encode()))
