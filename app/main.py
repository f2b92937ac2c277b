"""The app's entry point: page set-up and navigation."""

import sys
from pathlib import Path

import streamlit as st

# Streamlit runs this file as a script, from a checkout or from inside an installed package.
_ROOT = str(Path(__file__).resolve().parent.parent)
if _ROOT not in sys.path:
    sys.path.insert(0, _ROOT)

from app import workspace  # noqa: E402
from app.components.messages import reporting_errors  # noqa: E402
from app.views import batch, compare, inspect, learn, methods, results, summarize, what_if  # noqa: E402

st.set_page_config(page_title="Summscope", page_icon="🔬", layout="wide")
st.html(
    """<style>
    .stMainBlockContainer { padding: 4rem 3% 4rem; max-width: 1600px; }
    .st-key-tab-storage { display: none; }
    .stApp .katex-display > .katex { white-space: normal; }
    </style>"""
)

pages = [
    st.Page(summarize.show, title="Summarize", default=True),
    st.Page(learn.show, title="Learn", url_path="learn"),
    st.Page(inspect.show, title="Inspect", url_path="inspect"),
    st.Page(what_if.show, title="What if", url_path="what-if"),
    st.Page(compare.show, title="Compare", url_path="compare"),
    st.Page(batch.show, title="Batch", url_path="batch"),
    st.Page(results.show, title="Results", url_path="results"),
    st.Page(methods.show, title="Methods", url_path="methods"),
]
page = st.navigation(pages, position="top")
st.session_state.pages = {x.url_path: x for x in pages}
workspace.open_workspace(page.url_path)
with reporting_errors():
    page.run()
workspace.write_url(page.url_path)
