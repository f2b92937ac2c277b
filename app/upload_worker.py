"""The process that `uploads.Reader` starts. Its arguments are the server's import path.

It is a script, since multiprocessing would run the app's main script again in it.
"""

import pickle
import sys


def main() -> None:
    sys.path[:] = sys.argv[1:]
    from summ_core import SummscopeError

    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a library's remark must not come between the answers
    while requests.peek(1):  # type: ignore[union-attr]
        reader, arguments, options = pickle.load(requests)
        try:
            result = reader(*arguments, **options)
        except SummscopeError as error:
            result = error
        pickle.dump(result, answers)
        answers.flush()


if __name__ == "__main__":
    main()
