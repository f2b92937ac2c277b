"""Checks that each pin of requirements.txt installs without a compiler wherever torch does.

Run `python -m benchmarks.wheels`. It needs the network, and fails if a wheel is missing.
"""

import re
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# The oldest systems that torch's own wheels allow. pip infers older tags only for macOS.
_MANYLINUX = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
PLATFORMS = {
    "Linux x86": [f"{tag}_x86_64" for tag in _MANYLINUX],
    "Linux ARM": [f"{tag}_aarch64" for tag in _MANYLINUX],
    "Apple silicon": ["macosx_14_0_arm64"],
    "Windows": ["win_amd64"],
}
PURE_PYTHON_SOURCES = {"rouge-score"}  # published without a wheel, but with nothing to compile


def pip(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "pip", *arguments, "--only-binary=:all:"]
    return subprocess.run(command, capture_output=True, text=True)


def has_torch(version: str, target: list[str]) -> bool:
    """Ask the index whether it has torch, since the wheel is too large to download for this."""
    listed = pip("index", "versions", "torch", *target)
    if listed.returncode:
        sys.exit(listed.stderr)
    return version in re.split(r"[\s,]+", listed.stdout)


def without_wheels(pins: list[str], target: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        if not pip("download", "--no-deps", "--dest", folder, *target, *pins).returncode:
            return []
    if len(pins) == 1:
        return pins
    half = len(pins) // 2
    return without_wheels(pins[:half], target) + without_wheels(pins[half:], target)


def main() -> None:
    requirements = (Path(__file__).parent.parent / "requirements.txt").read_text(encoding="utf-8")
    versions = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", requirements))
    torch = versions.pop("torch")
    pins = [f"{name}=={x}" for name, x in versions.items() if name not in PURE_PYTHON_SOURCES]
    has_failed = False
    for (system, tags), python in product(PLATFORMS.items(), PYTHONS):
        target = [f"--python-version={python}", *(f"--platform={tag}" for tag in tags)]
        if not has_torch(torch, target):
            verdict = "torch has no wheel"
        elif missing := without_wheels(pins, target):
            verdict, has_failed = f"no wheel of {', '.join(missing)}", True
        else:
            verdict = f"wheels of torch and {len(pins)} more"
        print(f"{system}, Python {python}: {verdict}", flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
