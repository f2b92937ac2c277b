"""One visitor's article, settings and results. They outlive a page, and the URL mirrors them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from app.columns import (
    CARRIED_SETTINGS,
    LONGEST_SUMMARY,
    PASTED,
    WIDEST_BEAM,
    Column,
    fitted,
    read_columns,
    read_settings,
)
from app.components.messages import show_warning
from app.examples import EXAMPLES
from app.models import catalogue
from app.turns import turn
from summ_core import DEFAULT_MODEL

_CARRIED = ("example", "model", "length", "beam_size", "study", "test")
_RESULTS_KEPT = 32
_Result = TypeVar("_Result")


def open_workspace(page: str) -> None:
    state = st.session_state
    if "page" not in state:
        state.results, state.views, state.by_section, state.section = {}, {}, False, 0
        _read_url()
    elif state.page != page:
        # Streamlit forgets the widgets of a page that has run only once, persistent or not.
        state.update(state.carried)
        use_example()
    _pack()
    state.page = page


def _pack() -> None:
    st.session_state.carried = {name: st.session_state.get(name) for name in _CARRIED}


def _read_url() -> None:
    state, url = st.session_state, st.query_params
    state.study, state.test = url.get("study"), url.get("test")
    state.columns = read_columns(url.get_all("column"))
    state.example = _known("example", url.get("example"), EXAMPLES, next(iter(EXAMPLES)))
    use_example()
    state.model = _known("model", url.get("model"), catalogue(), DEFAULT_MODEL)
    use_model_settings()
    low = _number(url.get("min_length"), state.length[0], LONGEST_SUMMARY)
    high = _number(url.get("max_length"), state.length[1], LONGEST_SUMMARY)
    state.length = (min(low, high), high)
    state.beam_size = _number(url.get("beam_size"), state.beam_size, WIDEST_BEAM)
    state.decoding = read_settings(each for each in url.items() if each[0] in CARRIED_SETTINGS)


def write_url(page: str) -> None:
    """The user's own text never goes into the URL."""
    state, url = st.session_state, st.query_params
    single = {name: [value] for name, value in {"model": state.model, **search_settings()}.items()}
    results = {name: [state[name]] for name in ("study", "test") if state[name]}
    wanted = {
        "compare": {"column": state.columns},
        "results": results,
        "methods": {},
        "batch": {},
    }.get(page, single)
    wanted |= {"example": [state.example]} if state.example else {}
    texts = {name: [str(value) for value in values] for name, values in wanted.items()}
    if texts != {name: url.get_all(name) for name in url}:
        url.from_dict(texts)


def go_to(page: str) -> None:
    _pack()
    st.switch_page(st.session_state.pages[page])


def open_compare(columns: list[Column]) -> None:
    st.session_state.columns = columns
    go_to("compare")


def open_inspect(column: Column) -> None:
    use_model(column.model)
    state, settings = st.session_state, column.settings
    state.beam_size = settings.get("beam_size", state.beam_size)
    state.decoding = {name: value for name, value in settings.items() if name in CARRIED_SETTINGS}
    go_to("inspect")


def open_word(section: int, word: int) -> None:
    st.session_state.section, st.session_state.word_to_pin = section, word
    go_to("inspect")


def open_pasted(summary: str, model: str = DEFAULT_MODEL) -> None:
    open_compare([Column(PASTED, {}, summary), Column(model, {})])


def open_results(study: str) -> None:
    st.session_state.study = study
    go_to("results")


def choose_example(name: str) -> None:
    st.session_state.example, st.session_state.section = name, 0
    use_example()


def use_text(article: str, reference: str) -> None:
    st.session_state.example, st.session_state.own_text = None, (article, reference)
    st.session_state.carried["example"], st.session_state.section = None, 0
    use_example()


def use_example() -> None:
    """Show the chosen example or, with none chosen, the text that the visitor had pasted."""
    state = st.session_state
    example = EXAMPLES.get(state.example)
    own = state.get("own_text", ("", ""))
    state.article, state.reference = (example.text, example.reference) if example else own
    owner, reference = state.get("own_reference", ("", ""))
    if owner == state.example:
        state.reference = reference


def use_own_text() -> None:
    state = st.session_state
    example = EXAMPLES.get(state.example)
    if example and state.article == example.text:
        state.own_reference = (state.example, state.reference)
        return
    if example and state.reference == example.reference:
        state.reference = ""  # it would be scored against another article
    state.example = state.carried["example"] = None  # this may come with a change of page
    state.own_text = (state.article, state.reference)


def use_model(name: str) -> None:
    st.session_state.model = name
    use_model_settings()


def use_model_settings() -> None:
    state = st.session_state
    search = catalogue()[state.model].search or {"min_length": 1, "max_length": 100, "beam_size": 1}
    state.length = (search["min_length"], search["max_length"])
    state.beam_size, state.decoding = search["beam_size"], {}


def search_settings() -> dict[str, Any]:
    state = st.session_state
    low, high = state.length
    settings = {"min_length": low, "max_length": high, "beam_size": state.beam_size}
    return fitted(settings | state.decoding, state.model)


def changed_settings() -> dict[str, Any]:
    """Those that differ from the model's own."""
    stored = catalogue()[st.session_state.model].search or {}
    return {name: value for name, value in search_settings().items() if value != stored.get(name)}


def remembered(key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Work a result out once for this visitor, so that touching a widget never decodes again."""
    results: dict[Hashable, Any] = st.session_state.results
    if key not in results:
        with turn():
            results[key] = compute()
    result = results[key] = results.pop(key)
    if len(results) > _RESULTS_KEPT:
        del results[next(iter(results))]
    return result


def _known(kind: str, name: str | None, known: dict[str, Any], default: str) -> str:
    if name is None or name in known:
        return name or default
    show_warning(f"There is no {kind} named {name!r} here, so this is the default one.")
    return default


def _number(text: str | None, default: int, highest: int) -> int:
    try:
        return min(max(int(text or default), 1), highest)
    except ValueError:
        return default
