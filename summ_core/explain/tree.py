"""A beam search as a tree."""

from collections.abc import Callable, Sequence
from itertools import accumulate, count
from math import inf

from summ_core.engine.verifying import Attempt, Draft, VerifiedSearch
from summ_core.explain.trace import Node
from summ_core.search.beam import BeamStep

Label = Callable[[int], str]


def search_tree(
    beam_steps: Sequence[BeamStep],
    label: Label,
    trunk: Sequence[Node] = (),
    fork: int | None = None,
) -> list[Node]:
    """Turn the beam steps of a batch's first document into tree nodes, parents before children.

    `label` gives an action's text. With a `trunk` of earlier nodes, the list starts with those, and
    the new steps branch from `trunk[fork]`.
    """
    nodes = list(trunk)
    beam: list[int | None] = []
    for step, beam_step in enumerate(beam_steps, start=0 if fork is None else trunk[fork].step + 1):
        earlier, beam = beam, []
        by_group = zip(*(part[0].tolist() for part in beam_step), strict=True)
        for group, (log_probs, parents, actions, ended, kept) in enumerate(by_group):
            first = len(nodes)
            for rank, log_prob in enumerate(value for value in log_probs if value > -inf):
                nodes.append(
                    Node(
                        parent=earlier[parents[rank]] if earlier else fork,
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


def verified_tree(search: VerifiedSearch, label: Label) -> list[Node]:
    """Merge a verified search's drafts into one tree, with a branch for each rejected sentence.

    Each draft has a search of its own, and each step's nodes come from the last search that decided
    that step. The groups of a diverse beam search are renumbered, so that the final summary runs
    through one group. `label` gives an action's text.
    """
    last = search.drafts[-1].hypothesis
    # A search decided the steps from where it began, up to where a later one went back to.
    spans: list[tuple[Draft, int | None]] = []
    for draft in reversed(search.drafts):
        if not spans or draft.back < spans[-1][0].back:
            spans.append((draft, spans[-1][0].back if spans else None))
    nodes: list[Node] = []
    path: list[int] = []
    for draft, stop in reversed(spans):
        turn = last.group - draft.hypothesis.group
        steps, fork = draft.beam_steps[draft.back : stop], path[-1] if path else None
        groups = steps[0].actions.shape[1]
        for node in search_tree(steps, label, nodes, fork)[len(nodes) :]:
            nodes.append(node.model_copy(update={"group": (node.group + turn) % groups}))
        path = path_of(nodes, last.actions[:stop], last.group)
    quoted = {step for mending in search.mendings for step in mending.quoted}
    for index in (index for step, index in enumerate(path) if step in quoted):
        nodes[index] = nodes[index].model_copy(update={"fate": "quoted"})
    attempts = {
        x.draft.hypothesis.actions[: x.end]: x for each in search.mendings for x in each.attempts
    }
    for attempt in attempts.values():
        nodes += _branch(attempt, nodes, path, label)
    return nodes


def path_of(nodes: Sequence[Node], actions: Sequence[int], group: int) -> list[int]:
    """Return the indices of the nodes in beam `group` that spell out `actions` from the root."""
    own = ((i, x) for i, x in enumerate(nodes) if x.group == group and x.fate != "rejected")
    children = {(node.parent, node.action): index for index, node in own}
    path: list[int] = []
    for action in actions:
        path.append(children[path[-1] if path else None, action])
    return path


def _branch(attempt: Attempt, nodes: list[Node], path: list[int], label: Label) -> list[Node]:
    """Make the tree nodes of the rejected sentence in `attempt`, to append to `nodes`.

    `path` has the indices of the final summary's nodes. The new nodes leave it at the first action
    that differs, and are drawn in the first row that has room.
    """
    hypothesis = attempt.draft.hypothesis
    pairs = zip(hypothesis.actions[: attempt.end - 1], path, strict=False)
    start = next(
        (step for step, (action, index) in enumerate(pairs) if action != nodes[index].action),
        min(attempt.end - 1, len(path)),
    )
    steps = range(start, attempt.end)
    taken = {x.rank for x in nodes if x.fate == "rejected" and start - 1 <= x.step <= attempt.end}
    row = next(rank for rank in count() if rank not in taken)
    totals = list(accumulate(hypothesis.path.log_probs))
    parents = [path[start - 1] if start else None, *range(len(nodes), len(nodes) + len(steps))]
    return [
        Node(
            parent=parent,
            step=step,
            rank=row,
            word=label(hypothesis.actions[step]),
            action=hypothesis.actions[step],
            log_prob=totals[step],
            fate="rejected",
        )
        for step, parent in zip(steps, parents, strict=False)
    ]
