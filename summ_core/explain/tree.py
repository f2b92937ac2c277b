"""A beam search as a tree."""

from collections.abc import Callable, Sequence
from math import inf

from summ_core.explain.trace import Node
from summ_core.search.beam import BeamStep


def search_tree(beam_steps: Sequence[BeamStep], label: Callable[[int], str]) -> list[Node]:
    """Every extension that the first document's search weighed, parents before children."""
    nodes: list[Node] = []
    beam: list[int | None] = [None]
    for step, beam_step in enumerate(beam_steps):
        earlier, beam = beam, []
        by_group = zip(*(part[0].tolist() for part in beam_step), strict=True)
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
