"""Opening a page without a browser, where a test can count calls and swap the models."""

import re

from streamlit.testing.v1 import AppTest

from app.components import in_view


def run_page(name):
    from importlib import import_module

    from app.components.messages import reporting_errors
    from app.visitor import session

    session.open_session()
    with reporting_errors():
        import_module(f"app.views.{name}").show()


def open_page(name, visit=None, **url):
    page = AppTest.from_function(run_page, args=[name], default_timeout=120)
    page.query_params.update(url)
    if visit:
        page.session_state.visit = visit
    page.session_state[in_view.SEEN] = True  # no browser scrolls here
    return page.run()


def widget(widgets, name):
    """The first whose binding has this name. The rest of its key changes from run to run."""
    return next(x for x in widgets if re.search(rf"(^|-){name}(_\w+)?-\w+$", x.key))


def first_table(page):
    return next(x.value.replace("\\", "") for x in page.markdown if x.value.startswith("| "))
