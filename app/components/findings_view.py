"""The core's findings viewer, which also draws the saved pages, as a Streamlit component."""

from app.components.trace_view import viewer_component
from summ_core import Check


def findings_view(check: Check, key: str, compact: bool = False) -> None:
    """Draw a check. Under the same `key`, a later step of it changes only what is new.

    A sentence without a verdict is shown as waiting, unless the check's `note` says why it has
    none. `compact` is for a list: it is smaller, never waits, and leaves the caveat to the page.
    """
    data = {"text": check.text, "check": check.to_dict(), "compact": compact}
    viewer_component("findings_view")(data=data, key=key)
