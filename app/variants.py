"""The trained variants that the diagram's switches lead to."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import summ_core
from app.components.switches import CHOICES, Switches, nearest
from app.models import METHODS, catalogue, is_selector
from app.studies import studies, weakness_of

_WITH_EVERY_PART = "C10101-gate"
_PART_OF = {"attention": "attention", "rnn": "encoder"}  # whose card offers each choice


def variant_options(model: str, came_from: str = "") -> dict[str, Any]:
    """Return the network diagram's controls that lead from `model` to other trained variants.

    The keys, as far as they apply, are `switches` (mechanisms to turn on or off), `choices` (other
    parts to try) and `variant` (the model's caption). A switch that led here from the model
    `came_from` leads back to that model.
    """
    info = catalogue()[model]
    if is_selector(model):
        other = {"part": "decoder", "label": "See a model that writes words"}
        return (
            {"choices": [other | {"model": _WITH_EVERY_PART, "note": ""}]}
            if _WITH_EVERY_PART in catalogue()
            else {}
        )
    if info.parts.get("rnn") is None or info.parts["attention"] == "none":
        return {"variant": _named(model)} if weakness_of(model) else {}
    now = Switches.of(info)

    def way_to(wanted: Switches, aspect: Callable[[Switches], object]) -> dict[str, str] | None:
        """Return the name of, and a note on, the trained variant nearest to `wanted`, or None.

        The variant must agree with `wanted` in `aspect`.
        """
        found = nearest(wanted.wanted, lambda other: aspect(other) == aspect(wanted))
        if not found:
            return None
        others = _differences(wanted, Switches.of(catalogue()[found[1]]))
        also = f", the nearest that is trained: it also has {', '.join(others)}" if others else ""
        return {"model": found[1], "note": f"Change to {found[1]}{also}"}

    earlier = variant_options(came_from).get("switches", []) if came_from in catalogue() else []
    flipped = {way["part"]["name"] for way in earlier if way["model"] == model}
    switches = []
    for name in now.offered:
        way = way_to(now._replace(on=now.on ^ {name}), partial(_has, name))
        if name in flipped:
            way = {"model": came_from, "note": f"Change back to {came_from}"}
        if way:
            switches.append(way | {"part": summ_core.part_info(name).model_dump()})
    choices = []
    if now.task == "article":
        for label, values in CHOICES.items():
            field = label.lower()
            for value in (x for x in values if x != getattr(now, field)):
                wanted = (
                    now._replace(rnn=value) if field == "rnn" else now._replace(attention=value)
                )
                if way := way_to(wanted, attrgetter(field)):
                    text = f"Try {value.upper()}" if field == "rnn" else f"Try the {value} score"
                    choices.append(way | {"part": _PART_OF[field], "label": text})
    return {"switches": switches, "choices": choices, "variant": _named(model)}


def _has(name: str, switches: Switches) -> bool:
    return name in switches.on


def _differences(wanted: Switches, found: Switches) -> list[str]:
    changed = [x for x in METHODS if x in wanted.on ^ found.on]
    notes = [("" if x in found.on else "no ") + METHODS[x].title for x in changed]
    if found.attention != wanted.attention:
        notes.append(f"{found.attention} attention")
    if found.rnn != wanted.rnn:
        notes.append(found.rnn.upper())
    return notes


def _named(model: str) -> str:
    """Return a variant's caption: its name and its ROUGE-1 in the first study that trained it."""
    if catalogue()[model].parts["additions"]:
        return ""  # it is in no paper's table
    for study in studies().values():
        for row in study.rows(next(iter(study.results.tests))):
            if row["trained_here"] and study.name_in_app(row["model"]) == model:
                published = row.get("rouge1_published")
                theirs = f" ({published:.1f} published)" if published else ""
                weak = ", a weak model" if weakness_of(model) else ""
                return f"{model}{weak}: ROUGE-1 {row['rouge1']:.1f}{theirs}"
    return model
