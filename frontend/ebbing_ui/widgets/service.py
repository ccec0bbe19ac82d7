"""The connection to the API, and the door in front of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from hmac import compare_digest

import streamlit as st

from ebbing import Client, EbbingError
from ebbing.connection import ClientSettings
from ebbing_ui.widgets.text import plain


@st.cache_resource(show_spinner=False)
def api() -> Client:
    return Client()


@contextmanager
def refusals_shown() -> Iterator[None]:
    try:
        yield
    except EbbingError as error:
        st.error(plain(str(error)))


def require_token() -> None:
    """The app calls the API with the token, so its visitors must know the token too."""
    token = ClientSettings().token
    if token is None or st.session_state.get("admitted"):
        return
    with st.form("door", width=420):
        given = st.text_input("Token", type="password", help="The value of EBBING_TOKEN.")
        if st.form_submit_button("Enter", type="primary"):
            if compare_digest(given.strip().encode(), token.get_secret_value().encode()):
                st.session_state["admitted"] = True
                st.rerun()
            st.error("That is not the token.")
    st.stop()
