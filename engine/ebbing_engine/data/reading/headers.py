"""What the usual headers mean."""

import re
from collections.abc import Sequence

from ebbing_engine.data.graph import TRIPLE

KINDS = "(name|entity|label|node|id)"
# For each role, patterns from the surest down. Spaces, marks and case do not count.
HEADERS = {
    "head": [
        "head|subject",
        f"(head|subject){KINDS}",
        f"(su?bj?|h|s|source|src|from|e1|entity1|node1|lhs){KINDS}?",
    ],
    "relation": [
        "relation|predicate",
        f"(relation|predicate)({KINDS}|type)",
        f"(pred|rel|r|p|relationship|property|edge|type|label)({KINDS}|type)?",
    ],
    "tail": [
        "tail|object",
        f"(tail|object){KINDS}",
        f"(obj|t|o|target|dst|destination|to|e2|entity2|node2|rhs){KINDS}?",
    ],
    "time": [
        "time|date|timestamp|datetime",
        "year|month|day|step|ts|when|.+(date|time|year|step)|(date|time).+",
    ],
    "split": ["split"],
}


def matches(row: Sequence[str], surest: int = 3) -> dict[str, list[int]]:
    """For each role that has any, the columns whose headers name it most surely."""
    spelt = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
    found = {}
    for role, patterns in HEADERS.items():
        for pattern in patterns[:surest]:
            if columns := [n for n, cell in enumerate(spelt) if re.fullmatch(pattern, cell)]:
                found[role] = columns
                break
    return found


def is_header(row: Sequence[str]) -> bool:
    """It names head and tail with the relation or the time, or two of the triple beyond doubt."""
    named = matches(row).keys()
    if named >= {"head", "tail"} and named & {"relation", "time"}:
        return True
    return len(matches(row, 2).keys() & set(TRIPLE)) == 2
