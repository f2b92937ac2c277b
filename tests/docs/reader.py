"""A reader who types the examples of one page, in order, in this process."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import patch

import summ_core
from summ_core.studies.plan import find_study
from summ_core.training.recipe import find_recipe
from tests.docs import scratch
from tests.docs.checker_commands import run_benchmark
from tests.models.pretrained.tiny import folder_of

# A tiny random model of the same kind takes the place of each download.
_STAND_INS = {
    "google/flan-t5-small": "t5",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "llama",
    "Qwen/Qwen2.5-0.5B-Instruct": "qwen2",
}
_LOCAL_SERVER = re.compile(r"(127\.0\.0\.1|localhost):\d+")
_STATED = re.compile(r"  # (True|False|[\d.]+|'.*')$")


class Reader:
    def __init__(self, summscope, server, tiny_checker):
        self.summscope, self.server, self.tiny_checker = summscope, server, tiny_checker
        self.names = {"summ_core": summ_core, "text": scratch.STORY, "texts": [scratch.STORY]}
        self.names |= dict.fromkeys(("summary", "reference"), scratch.SUMMARY)
        os.environ["SUMMSCOPE_CHECKER"] = str(tiny_checker)
        scratch.write_files()

    def follow(self, example):
        code = _LOCAL_SERVER.sub(self.server.host, example.code)
        for name, kind in _STAND_INS.items():
            if name in code:
                code = re.sub(f"(?<!openai:){name}", folder_of(kind).as_posix(), code)
        if example.is_plugin:
            Path("local.py").write_text(code, "utf-8")
        else:
            {"python": self._python, "sh": self._shell, "toml": self._toml}[example.language](code)

    def _python(self, code):
        """A comment that is a value, and no more, must be the value of its line."""
        lines = code.splitlines()
        with patch.dict(os.environ):
            if any(map(_STATED.search, lines)):  # such values are the real checker's
                del os.environ["SUMMSCOPE_CHECKER"]
            for statement in ast.parse(code).body:
                source = ast.unparse(statement)
                if stated := _STATED.search(lines[statement.end_lineno - 1]):
                    assert eval(source, self.names) == ast.literal_eval(stated[1]), source
                else:
                    exec(source, self.names)

    def _toml(self, code):
        values = tomllib.loads(code)
        if "tests" in values:
            scratch.write_short_study(values, "mine.toml")
            self._command(["study", "mine.toml", "--data", "DATA"])
        else:
            values.setdefault("data", {"train": ["train.jsonl"]})  # a page may show only a part
            scratch.write_short_recipe(values, "mine.toml", self.tiny_checker)
            self._command(["train", "mine.toml", "--data", "DATA", "--out", "mine"])

    def _shell(self, line):
        words = [scratch.CORPUS if word == "FILE" else word for word in shlex.split(line)]
        match words:
            case ["export", setting]:
                os.environ.update([setting.split("=", 1)])
            case [setting, "summscope", *arguments] if "=" in setting:
                with patch.dict(os.environ, [setting.split("=", 1)]):
                    self._command(self._shortened(arguments))
            case ["echo", text, "|", "summscope", *arguments]:
                self._command(self._shortened(arguments), stdin=text)
            case ["summscope", *arguments]:
                self._command(self._shortened(arguments))
            case ["torchrun", *rest]:
                start = rest.index("summ_core") + 1
                arguments = ["cpu" if word == "cuda" else word for word in rest[start:]]
                _torchrun([*rest[:start], *self._shortened(arguments)])
            case ["python", "-m", module, *arguments]:
                run_benchmark(module, arguments, self.tiny_checker)
            case _:
                raise AssertionError(f"Teach the reader to run this, or list it in NOT_RUN: {line}")

    def _shortened(self, arguments):
        """A short copy of a shipped recipe or study gets its name, and so is found before it."""
        match arguments:
            case ["train", name, *_] if "--data" in arguments:
                scratch.write_short_recipe(_read(find_recipe(name)), name, self.tiny_checker)
            case ["train", *_]:
                return [*arguments, "--epochs", "0.1"]
            case ["study", name, *_]:
                scratch.write_short_study(_read(find_study(name)), name)
            case _ if "--bertscore" in arguments:
                return [*arguments, "--bertscore-model", str(folder_of("bert"))]
        return arguments

    def _command(self, arguments, stdin=""):
        """`app` is stopped where it would become the server, which the browser tests start."""
        asked = len(self.server.requests)
        with patch("os.execv") as serve, patch.dict(os.environ):
            status, output, remarks = self.summscope(*arguments, stdin=stdin)
        assert not status, f"{shlex.join(arguments)}\n{status}\n{remarks}"
        written = [
            Path(arguments[i + 1]) for i, x in enumerate(arguments) if x in ("--out", "--html")
        ]
        if arguments[0] == "app":
            assert Path(serve.call_args.args[1][1]).is_file()
        elif written:
            assert all(path.stat().st_size for path in written)
        else:
            assert json.loads(output) if "--json" in arguments else output.strip()
        if arguments[0] != "app" and any(word.startswith("openai:") for word in arguments):
            assert len(self.server.requests) > asked


def _read(path):
    return tomllib.loads(path.read_text("utf-8"))


def _torchrun(arguments):
    command = [sys.executable, "-m", "torch.distributed.run", "--local-addr", "127.0.0.1"]
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    assert subprocess.check_output([*command, *arguments], text=True, env=loopback).strip()
