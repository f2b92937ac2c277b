"""Average the weights that several stages of the checker's training ended with.

python -m benchmarks.checker.average OUT.safetensors STAGE.safetensors...
"""

import argparse
from pathlib import Path

from safetensors.torch import load_file, save_file

from summ_core.check.verdict.stored import FORMAT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("stages", type=Path, nargs="+")
    args = parser.parse_args()
    first, *later = map(load_file, args.stages)
    means = {
        name: (sum((stage[name].float() for stage in later), x.float()) / len(args.stages)).half()
        for name, x in first.items()
    }
    save_file(means, args.out, FORMAT)


if __name__ == "__main__":
    main()
