"""The app's entry point."""

import sys
from pathlib import Path

import streamlit as st

# Streamlit runs this file as a script, from a checkout or from inside an installed package.
_ROOT = str(Path(__file__).resolve().parent.parent)
if _ROOT not in sys.path:
    sys.path.insert(0, _ROOT)

from app.components.messages import reporting_errors  # noqa: E402
from app.components.styles import use_styles  # noqa: E402
from app.navigation import navigate  # noqa: E402
from app.visitor import session  # noqa: E402

st.set_page_config(page_icon="🔬", layout="wide")
use_styles()
page = navigate()
session.open_session(is_first_screen=not page.url_path)
with reporting_errors():
    page.run()
session.write_url(page.url_path)
