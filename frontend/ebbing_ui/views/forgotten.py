from functools import partial

import streamlit as st

from ebbing.connection import Json
from ebbing_ui.figures import forgetting as figures
from ebbing_ui.figures.style import shortened
from ebbing_ui.widgets import links, show
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

FACT_STATE = ["facts", "fact", "side", "rivals"]
ORIGINS = "newcomer: arrived with a later task. overtook: was behind when the fact was learned."

run = open_run("forgotten")
number = run["id"]
if len(run["tasks"]) < 2:
    st.info("Nothing can be forgotten before a second task has been learned.")
    st.stop()


def draw_relations(task: int | None, chosen: str | None) -> None:
    st.subheader("Relations, by MRR lost", anchor=False)
    relations = show.Paged(partial(api().runs.relations, number, task), "relations", 12)
    if clicked := show.chart(figures.relation_losses(relations.items, chosen), "relation-losses"):
        links.update(relation=clicked[0], **dict.fromkeys(FACT_STATE))
        st.rerun()
    relations.footer("relations", "Click a point for its facts.")


def draw_facts(**filters: object) -> Json | None:
    st.subheader(
        "Facts that improved" if filters["improved"] else "Facts that were lost", anchor=False
    )
    facts = show.Paged(partial(api().runs.forgotten, number, **filters), "facts", 12)  # type: ignore[arg-type]
    if not facts.items:
        st.info("No test fact matches. Clear a filter above.")
        return None
    columns = {
        "ranks": show.words("Rank", "Just after its own task, and at the end.", 90),
        "side": show.words("Asked", "Which of the two entities the query hides.", 56),
        "head": show.words("Head", width=160),
        **({} if filters["relation"] else {"relation": show.words("Relation", width=200)}),
        "tail": show.words("Tail", width=160),
    }
    rows = [
        fact
        | {"ranks": "{rank_learned:,g} → {rank_final:,g}".format(**fact)}
        | {"relation": shortened(fact["relation"], 34)}
        for fact in facts.items
    ]
    if clicked := show.table(rows, columns, "lost-facts"):
        links.update(fact=clicked["fact"], side=clicked["side"], rivals=None)
    facts.footer("queries", "Click one for its story.")
    wanted = links.number("fact"), st.query_params.get("side")
    fact: Json = next((f for f in facts.items if (f["fact"], f["side"]) == wanted), facts.items[0])
    return fact


def draw_story(fact: Json) -> None:
    given = "tail" if fact["side"] == "head" else "head"
    query = " · ".join((fact | {fact["side"]: "?"})[part] for part in ("head", "relation", "tail"))
    with st.container(border=True, key="story"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(query), anchor=False)
            links.link(
                "ask",
                "Ask this",
                "arrow_forward",
                run=number,
                given=given,
                entity=fact[given],
                relation=fact["relation"],
            )
        kind = (
            "It is novel."
            if fact["novel"]
            else "Its triple also occurs in training or the background."
        )
        st.markdown(
            f"The right answer is **{plain(fact[fact['side']])}**, from task {fact['task']}. {kind}"
        )
        left, right = st.columns(2, gap="medium")
        with left:
            show.chart(figures.rank_history(fact), "rank-history")
        with right:
            rivals = show.Paged(
                partial(api().runs.rivals, number, fact["fact"], fact["side"]), "rivals", 7
            )
            if not rivals.items:
                st.success("No wrong answer is ahead of it.")
                return
            columns = {
                "entity": "Now ahead of it",
                "origin": show.words("How", ORIGINS),
                "first_task": "Since task",
                "score": show.decimal("Score"),
            }
            show.table(rivals.items, columns)
            rivals.footer("wrong answers")


with st.container(horizontal=True, vertical_alignment="bottom"):
    tasks = ["", *range(1, len(run["tasks"]))]
    chosen_task = links.choice(
        "Task",
        "task",
        tasks,
        resets=["relation", "relations", *FACT_STATE],
        format_func=lambda t: str(t or "All"),
        width=110,
    )
    task = chosen_task if isinstance(chosen_task, int) else None
    names = [relation["relation"] for relation in api().runs.relations(number, task)]
    relation = links.choice(
        "Relation", "relation", ["", *names], resets=FACT_STATE, format_func=lambda r: r or "All"
    )
    entity = links.text("Entity", "entity", FACT_STATE, placeholder="Part of a name", width=260)
    change = links.switch("Facts", "change", ["lost", "improved"], FACT_STATE)

left, right = st.columns([3, 4], gap="medium")
with left:
    draw_relations(task, relation)
with right:
    fact = draw_facts(
        task=task, relation=relation or None, entity=entity or None, improved=change == "improved"
    )
if fact:
    draw_story(fact)
