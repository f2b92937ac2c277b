"""The one thread that gives verdicts, beside the pages, so that no page waits for one."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from threading import Lock, Thread
from time import monotonic

import summ_core
from summ_core import Check, SummscopeError

Pair = tuple[str, str]  # a text, and a summary of it

_SECONDS_A_TURN = 10  # the checker keeps only the last text, so each change of turn costs a reading


class Order:
    """This is a request for the checker's background thread to check (text, summary) pairs.

    Each pair's latest result is written to `checks` as it comes.
    """

    def __init__(
        self,
        pairs: Sequence[Pair],
        checks: MutableMapping[Pair, Check],
        is_present: Callable[[], bool] = lambda: True,
    ) -> None:
        self.pairs = pairs
        self.finished = 0  # pairs
        self.steps = 0  # results, with those that are not yet whole
        self.problem: str | None = None  # why it ended early
        self.is_over = False
        self._is_present = is_present
        self._work = self._checking(checks)

    def stop(self) -> None:
        """Stop checking after the step under way, whose result is kept."""
        self.is_over = True

    def take_turn(self) -> None:
        """Check pairs until the next text begins, the time slice ends or the visitor leaves."""
        deadline = monotonic() + _SECONDS_A_TURN
        try:
            while not self.is_over and self._is_present():
                if next(self._work) or monotonic() > deadline:
                    return
        except StopIteration:
            pass
        except SummscopeError as error:
            self.problem = str(error)
        except Exception:  # the thread must live on for the other orders
            logging.getLogger(__name__).exception("The checker failed.")
            self.problem = "The checker failed; the server's log has the cause."
        self.is_over = True

    def _checking(self, checks: MutableMapping[Pair, Check]) -> Iterator[bool]:
        """Check the pairs into `checks`, yielding before each step whether a new text begins."""
        for number, pair in enumerate(self.pairs):
            yield number > 0 and pair[0] != self.pairs[number - 1][0]
            steps = summ_core.check_in_steps(*pair)
            check = next(steps)  # the pages have this one
            for check in steps:
                checks[pair] = check
                self.steps += 1
                QUEUE.has_loaded |= check.model is not None
                if not check.has_verdict:
                    yield False
            if not check.has_verdict:
                raise SummscopeError(check.note or "The checker gave no verdict.")
            checks[pair] = check
            self.finished += 1


class _Queue:
    """This queue runs all visitors' check orders on one background thread, in round robin.

    One visitor's table thus holds up nobody's single summary for long.
    """

    def __init__(self) -> None:
        self._orders = deque[Order]()
        self._lock = Lock()
        self.thread: Thread | None = None
        self.has_loaded = False  # the checker's model, which its first verdict shows

    def add(self, order: Order) -> None:
        with self._lock:
            self._orders.append(order)
            if not self.thread:
                self.thread = Thread(target=self._serve, name="checker", daemon=True)
                self.thread.start()

    def _serve(self) -> None:
        order = None
        while order := self._after(order):
            order.take_turn()

    def _after(self, last: Order | None) -> Order | None:
        with self._lock:
            if last and not last.is_over:
                self._orders.append(last)
            if self._orders:
                return self._orders.popleft()
            self.thread = None
            return None


QUEUE = _Queue()
