"""The app's entry point: page set-up and navigation."""

import sys
from pathlib import Path

import streamlit as st

# Streamlit runs this file as a script, from a checkout or from inside an installed package.
_ROOT = str(Path(__file__).resolve().parent.parent)
if _ROOT not in sys.path:
    sys.path.insert(0, _ROOT)

from app import workspace  # noqa: E402
from app.components.messages import show_error  # noqa: E402
from app.views import summarize  # noqa: E402
from summ_core import SummscopeError  # noqa: E402

st.set_page_config(page_title="Summscope", page_icon="🔬", layout="wide")
st.html("<style>.stMainBlockContainer { padding-top: 4rem; max-width: 1500px; }</style>")

page = st.navigation([st.Page(summarize.show, title="Summarize", default=True)], position="top")
try:
    workspace.open_workspace()
    page.run()
    workspace.write_url()
except SummscopeError as error:
    show_error(str(error))
