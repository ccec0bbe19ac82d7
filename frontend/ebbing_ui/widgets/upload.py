"""Importing files: see what was understood, correct it, then store it."""

import re
from pathlib import PurePath
from typing import Any

import streamlit as st

from ebbing.connection import Json
from ebbing_ui.widgets import show
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

ROLES = ["head", "relation", "tail", "time", "split"]
READING: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("First row", {True: "Names the columns", False: "Is a fact"}),
    "day_first": ("03/04/2021 is", {True: "3 April", False: "March 4"}),
    "serial_dates": ("44259 is", {True: "A spreadsheet date", False: "A step"}),
    "delimiter": (
        "Delimiter",
        {name: name for name in ("tab", "comma", "semicolon", "pipe", "space")},
    ),
}
OPTIONS = [*ROLES, *READING, "encoding", "sheet", "skip_bad_rows"]


def upload_form() -> str | None:
    """Returns the dataset's name once it is stored."""
    left, right = st.columns([2, 1])
    uploads = left.file_uploader(
        "Facts as TSV, CSV, xlsx, Parquet or N-Triples: one file, train/valid/test files, "
        "or an archive of numbered snapshot folders",
        accept_multiple_files=True,
        key="files",
    )
    labels = right.file_uploader("Readable names for ids (optional)", key="labels")
    if not uploads:
        return None
    sources = [(upload.name, upload.getvalue()) for upload in uploads]
    names = (labels.name, labels.getvalue()) if labels else None
    options = {
        key: value
        for key in OPTIONS
        if (value := st.session_state.get(f"import-{key}")) not in (None, "")
    }
    asked = [upload.file_id for upload in [*uploads, labels] if upload], options
    if st.session_state.get("previewed", [None])[0] != asked:
        with st.spinner("Reading"):
            st.session_state["previewed"] = asked, api().datasets.preview(sources, names, **options)
    preview = st.session_state["previewed"][1]

    _draw_preview(preview)
    _draw_choices(preview)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stem = PurePath(uploads[0].name).stem if len(uploads) == 1 else "my-graph"
        suggestion = re.sub(r"[^\w .-]+", "-", stem).strip("-_. ")
        name = st.text_input("Name", suggestion, key="dataset-name", width=320)
        if st.button("Import", type="primary", key="import", disabled=bool(preview["problem"])):
            with st.spinner("Importing"):
                return str(api().datasets.add(sources, name, names, **options)["name"])
    return None


def report_lines(report: Json) -> str:
    lines = [f"{report['facts']:,} facts from {report['rows']:,} rows."]
    lines += [f"Dropped: {count:,} ({reason})." for reason, count in report["dropped"].items()]
    lines += [f"Self-loops kept: {report['self_loops']:,}."] * bool(report["self_loops"])
    return plain(" ".join([*lines, *report["notes"]]))


def _draw_preview(preview: Json) -> None:
    if preview["problem"]:
        st.error(plain(preview["problem"]))
    else:
        st.success(report_lines(preview["report"]))
    left, right = st.columns(2, gap="medium")
    with left:
        if cells := preview["cells"]:
            file = preview["report"]["files"][0]
            st.caption(plain(f"The first rows of {file['name']} ({file['format']})"))
            numbers = [str(n + 1) for n in range(len(cells[0]))]
            rows = [dict(zip(numbers, row, strict=True)) for row in cells]
            show.table(rows, {n: show.words(f"Column {n}", width=140) for n in numbers})
    with right:
        if preview["facts"]:
            st.caption("As understood")
            show.table(
                preview["facts"],
                {role: show.words(role.capitalize(), width=140) for role in ROLES[:4]},
            )


def _draw_choices(preview: Json) -> None:
    files = preview["report"]["files"]
    found = files[0]["columns"] if files else {}
    numbers = [str(n + 1) for n in range(len(next(iter(preview["cells"]), [])))]
    looks: dict[str, Any] = {"index": None}
    with st.container(horizontal=True):
        for role in ROLES:
            st.selectbox(
                role.capitalize(),
                numbers + ["none"] * (role in ROLES[3:]),
                format_func=lambda n: "Ignore" if n == "none" else f"Column {n}",
                placeholder=f"Column {found[role]}" if role in found else "None found",
                key=f"import-{role}",
                **looks,
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for key, (label, choices) in READING.items():
            st.selectbox(
                label,
                list(choices),
                format_func=choices.__getitem__,
                placeholder="As found",
                key=f"import-{key}",
                **looks,
            )
        for key in ("encoding", "sheet"):
            st.text_input(key.capitalize(), placeholder="As found", key=f"import-{key}")
    st.checkbox("Skip rows that cannot be read, and count them", key="import-skip_bad_rows")
