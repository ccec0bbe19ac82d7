"""Signs that a table is not what it seems. Each asks the user, where a guess could mislead."""

import pandas as pd

from ebbing_engine.data.graph import TRIPLE
from ebbing_engine.data.reading.headers import matches
from ebbing_engine.errors import InputError

SAMPLE_ROWS = 100_000


def header_or_fact(row: list[str], file: str) -> InputError:
    shown = ", ".join(row)[:200]
    message = f"A row of {file} ({shown}) may be a header or a fact. Set header to say which."
    return InputError(message, "header")


def doubt_header(header: list[str], body: pd.DataFrame, roles: dict[str, int], file: str) -> None:
    """The supposed header's words are used as entities further down."""
    head, relation, tail = (roles[role] for role in TRIPLE)
    sample = body.head(SAMPLE_ROWS)
    others = sample[(sample[head] != header[head]) | (sample[tail] != header[tail])]
    is_used = others[[head, tail]].isin([header[head], header[tail]]).any(axis=None)
    if is_used and (others[relation] == header[relation]).any():
        raise header_or_fact(header, file)


def doubt_order(body: pd.DataFrame, roles: dict[str, int], file: str) -> None:
    """For a table without a header: an unfamiliar one, a missing column, or another order."""
    head, relation, tail = (body[roles[role]].head(SAMPLE_ROWS) for role in TRIPLE)
    first = [head.iloc[0], relation.iloc[0], tail.iloc[0]]
    uses = relation.value_counts()
    is_alone = uses[first[1]] == 1 and not pd.concat([head[1:], tail[1:]]).isin(first[::2]).any()
    is_familiar = any(len(first[n]) > 2 for columns in matches(first).values() for n in columns)
    stands_out = len(head) > 20 and (uses == 1).sum() == 1
    if len(head) > 1 and is_alone and (is_familiar or stands_out):
        raise header_or_fact(first, file)

    if "time" not in roles and tail.str.match(r"\d{4}-\d\d-\d\d").all():
        message = f"The last of the three columns of {file} holds dates, so one may be missing."
        raise InputError(f"{message} If they are the tails, say which column is which.", "tail")
    has_many = len(uses) > max(50, 10 * min(head.nunique(), tail.nunique()))
    holds_entities = relation.isin(head).mean() > 0.5 and not tail.isin(head).any()
    if has_many or holds_entities:
        raise InputError(
            f"The middle column of {file} looks like entities, so the order may not be head, "
            "relation, tail. Say which column is which.",
            "relation",
        )
