"""The examples in the docs, today's and the last release's."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
_PAGES = {
    path.name: path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
_BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


class Example(NamedTuple):
    """An example is one command, or a whole block in any language but a shell's."""

    language: str
    code: str

    @property
    def is_plugin(self):
        return self.language == "python" and "summ_core.add_" in self.code


def examples_in(page):
    examples = []
    for language, code in _BLOCK.findall(page):
        if language in ("sh", "bat"):
            lines = (re.sub(r" +# .*", "", x) for x in re.sub(r"\\\n *", "", code).splitlines())
            examples += [Example(language, line.strip()) for line in lines if line.strip()]
        elif language != "text":
            examples.append(Example(language, code))
    return examples


def _released():
    frozen = (ROOT / "tests/fixtures/release-a5a0e8a/examples.md").read_text("utf-8")
    _, *parts = re.split(r"(?m)^## (.+\.md)$", frozen)
    return dict(zip(parts[::2], map(examples_in, parts[1::2]), strict=True))


EXAMPLES = {name: found for name, page in _PAGES.items() if (found := examples_in(page))}
RELEASED_EXAMPLES = _released()
# Every example, and all that stands between backticks.
CODE = [span for page in _PAGES.values() for span in re.findall(r"`([^`]+)`", _BLOCK.sub("", page))]
CODE += [example.code for page in EXAMPLES.values() for example in page]
