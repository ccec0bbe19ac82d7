"""The entry script: who may come in, and which pages there are."""

from pathlib import Path

import streamlit as st

from ebbing_ui.widgets.service import refusals_shown, require_token

STYLE = "<style>.stMainBlockContainer {padding: 4.6rem 3rem 3rem; max-width: 1400px}</style>"
MENU = {
    "home": "Home",
    "launch": "Launch",
    "runs": "Runs",
    "benchmarks": "Benchmarks",
    "import_data": "Your data",
    "workers": "Workers",
}
REACHED_BY_LINKS = {
    "compare": "Comparison",
    "run": "Run",
    "forgotten": "Forgotten",
    "replay": "Replay facts",
    "ask": "Ask",
    "export": "Export",
    "extend": "Continue",
    "benchmark": "Benchmark",
}

st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
st.html(STYLE)
st.logo(str(Path(__file__).with_name("logo.svg")))
pages = [
    st.Page(f"views/{name}.py", title=title, visibility="visible" if name in MENU else "hidden")
    for name, title in (MENU | REACHED_BY_LINKS).items()
]
page = st.navigation(pages, position="top")
require_token()
with refusals_shown():
    page.run()
