import streamlit as st

from ebbing import EbbingError
from ebbing.connection import Json
from ebbing.wording import seeds_of
from ebbing_ui.widgets import links, live
from ebbing_ui.widgets.options import option_fields
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import counted, plain

installed = {benchmark["name"]: benchmark for benchmark in api().benchmarks.list()}
catalogue = {entry["name"]: entry for entry in api().benchmarks.catalogue()}


def offer_missing(names: list[str]) -> bool:
    missing = [name for name in names if name not in installed]
    for name in missing:
        with st.container(border=True):
            st.markdown(f"**{plain(name)}** is not installed yet.")
            live.installer(catalogue[name])
    return bool(missing)


def own_experiment(clone: Json) -> None:
    methods = {method["name"]: method for method in api().methods()}
    presets = {preset["name"]: preset for preset in api().presets()}
    known = catalogue | installed
    first, second, third = st.columns([2, 2, 1])
    with first:
        names = list(dict.fromkeys([clone.get("benchmark", "umls-demo"), *installed, *catalogue]))
        benchmark = links.choice("Benchmark", "benchmark", names)
        st.caption(plain(known[benchmark]["description"]))
    with second:
        preset = links.choice(
            "Preset", "preset", list(dict.fromkeys([clone.get("preset", "quick"), *presets]))
        )
        st.caption(presets[preset]["description"])
    seeds = third.text_input(
        "Seeds", str(clone.get("seed", "0, 1, 2")), key="seeds", help="0, 1, 2 or 0-4"
    )
    is_missing = offer_missing([benchmark])
    usual = [clone["method"]] if clone else ["finetune", "ber", "joint"]
    chosen = st.pills(
        "Methods", list(methods), selection_mode="multi", default=usual, key="methods"
    )

    changes: Json = {}
    given = clone.get("changes", {})
    action = st.container(horizontal=True, vertical_alignment="center")
    st.caption(
        "Empty fields below keep the preset's value. Give several, as in 1, 10, 100, to sweep."
    )
    with st.expander("**Training settings**, shared by every method", expanded=bool(given)):
        changes |= option_fields(api().settings(), "", preset, given)
    for name in chosen:
        with st.expander(
            f"**{name}**: {plain(methods[name]['description'])}", expanded=bool(given)
        ):
            changes |= option_fields(methods[name]["options"], f"{name}.", preset, given)
            st.caption(plain(f"Source: {methods[name]['citation']}."))

    if is_missing:
        return
    if not chosen:
        action.info("Choose at least one method.")
        return
    try:
        request = {"benchmark": benchmark, "methods": chosen, "preset": preset, "set": changes}
        runs = api().experiments.plan(**request, seeds=seeds_of(seeds))
    except (EbbingError, ValueError) as error:
        action.error(plain(str(error)))
        return
    if action.button(f"Launch {counted(runs, 'run')}", type="primary", key="launch"):
        launched = api().experiments.launch(benchmark, chosen, preset, seeds_of(seeds), changes)
        links.go("compare", experiment=launched["id"])


def paper_table() -> None:
    papers = {paper["name"]: paper for paper in api().experiments.papers()}
    name = links.choice("Table", "table", list(papers), width=420)
    st.write(plain(papers[name]["description"]))
    if offer_missing(papers[name]["benchmarks"]):
        return
    if st.button(f"Launch {papers[name]['runs']} runs", type="primary", key="launch"):
        links.go("compare", experiment=api().experiments.reproduce(name)["id"])


st.title("Launch runs", anchor=False)
KINDS = {"own": "Your own comparison", "paper": "A paper's table"}
if (
    links.switch("Kind", "kind", list(KINDS), format_func=KINDS.get, label_visibility="collapsed")
    == "own"
):
    source = links.number("clone")
    own_experiment(api().runs.get(source) if source else {})
else:
    paper_table()
