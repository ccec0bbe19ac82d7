import streamlit as st

from ebbing.connection import Json
from ebbing_ui.figures.movement import tracks
from ebbing_ui.widgets import links, show
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import counted, plain

MOST_MATCHES, SIDE_BY_SIDE, ANSWERS = 50, 6, 10

run = open_run("ask")
number, last = run["id"], len(run["tasks"])


def pick(kind: str, label: str) -> Json | None:
    """Type part of a name, then choose among the matches, which the server finds."""
    chosen = st.query_params.get(kind, "")
    typed = links.text(f"Find {label}", f"find_{kind}", [kind], placeholder="Part of a name")
    matches = api().benchmarks.names(run["benchmark"], kind, typed, limit=MOST_MATCHES)
    if chosen and all(match["name"] != chosen for match in matches):
        matches[:0] = api().benchmarks.names(run["benchmark"], kind, chosen, limit=1)
    if not matches:
        unknown[kind] = typed
        return None
    names = {match["name"]: match for match in matches}
    name = links.choice(
        f"{min(len(names), matches.total):,} of {matches.total:,} matches", kind, list(names)
    )
    found: Json = names[name]
    return found


def draw_answers(entity: Json, relation: Json) -> None:
    first = max(entity["first_task"], relation["first_task"])
    if first > last:
        st.info(f"The model meets this pair in task {first}, which this run has not finished.")
        return
    parts = [entity["name"], relation["name"], "?"]
    st.subheader(plain(" · ".join(parts if given == "head" else reversed(parts))), anchor=False)
    tasks = links.some_tasks(range(first, last + 1), SIDE_BY_SIDE)
    query = {given: entity["name"], "relation": relation["name"]}
    with st.container(key="answers"):
        for task, column in zip(tasks, st.columns(max(len(tasks), 3)), strict=False):
            answers = api().runs.predict(number, **query, after_task=task, limit=ANSWERS)
            lines = [
                f"{place}. :green-background[✓ {plain(a['entity'])}]"
                if a["known"]
                else f"{place}. {plain(a['entity'])}"
                for place, a in enumerate(answers, start=1)
            ]
            column.container(border=True, height="stretch").markdown(
                "\n".join([f"**After task {task}**\n", *lines])
            )
    earlier = f" The model first knows both names after task {first}." if first > 1 else ""
    st.caption(f"✓ marks a fact of the tasks so far, in any split.{earlier}")


def draw_movement(entity: Json) -> None:
    movement = api().runs.movement(number, entity["name"])
    shown = len({place["entity"] for place in movement["places"]}) - 1
    st.subheader(f"How {plain(entity['name'])} and its neighbours moved", anchor=False)
    if clicked := show.chart(tracks(movement["places"]), "movement"):
        links.update(entity=clicked[0], find_entity=None)
        st.rerun()
    st.caption(
        f"{shown} of {counted(movement['neighbours'], 'neighbour')}, those with most training "
        "facts in common, on these points' two main axes. Numbers are tasks; click to ask."
    )


unknown: dict[str, str] = {}
with st.container(horizontal=True, vertical_alignment="bottom"):
    given = links.switch("Given", "given", ["head", "tail"])
    entity, relation = pick("entity", "an entity"), pick("relation", "a relation")
if entity and relation:
    draw_answers(entity, relation)
    if entity["first_task"] <= last:
        draw_movement(entity)
else:  # the service's refusal suggests names
    names = {
        "entity": entity and entity["name"],
        "relation": relation and relation["name"],
    } | unknown
    api().runs.predict(number, head=str(names["entity"]), relation=str(names["relation"]))
