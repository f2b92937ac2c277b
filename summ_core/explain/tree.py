"""A beam search as a tree."""

from collections.abc import Callable, Sequence
from math import inf

from summ_core.explain.trace import Node
from summ_core.search.beam import Round


def search_tree(rounds: Sequence[Round], label: Callable[[int], str]) -> list[Node]:
    """Every extension that the first document's search weighed, parents before children."""
    nodes: list[Node] = []
    beam: list[int | None] = [None]
    for step, round_ in enumerate(rounds):
        earlier, beam = beam, []
        by_group = zip(*(part[0].tolist() for part in round_), strict=True)
        for group, (log_probs, parents, actions, ended, kept) in enumerate(by_group):
            first = len(nodes)
            for rank, log_prob in enumerate(value for value in log_probs if value > -inf):
                nodes.append(
                    Node(
                        parent=earlier[parents[rank]],
                        step=step,
                        rank=rank,
                        word=label(actions[rank]),
                        action=actions[rank],
                        log_prob=log_prob,
                        fate="ended" if ended[rank] else "kept" if rank in kept else "dropped",
                        group=group,
                    )
                )
            beam += [first + rank if rank >= 0 else None for rank in kept]
    return nodes
