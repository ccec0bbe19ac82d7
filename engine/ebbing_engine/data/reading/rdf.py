"""N-Triples. IRIs are the names, and rdfs:label gives readable ones."""

import re
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from typing import Any

from rdflib import RDFS, Literal
from rdflib.exceptions import ParserError
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

from ebbing_engine.data.reading.grid import Grid, gather
from ebbing_engine.data.reading.report import Report
from ebbing_engine.data.reading.unpack import File
from ebbing_engine.errors import InputError

STATEMENT = re.compile(rb"^(<\w+:[^>\s]*>|_:\S+)[ \t]+<\w+:[^>\s]*>[ \t].*\.\s*$", re.MULTILINE)


def is_ntriples(file: File) -> bool:
    return file.path.suffix.lower() == ".nt" or bool(STATEMENT.search(file.content[:2000]))


class _OwnLabels(dict[str, Any]):
    """Keeps a blank node's label; rdflib would make up a new one each time."""

    def get(self, key: str, default: Any = None) -> str:
        return f"_:{key}"


class _Sink(list[Any]):
    def triple(self, *statement: Any) -> None:
        self.append(statement)


def read_ntriples(file: File, report: Report, *, skip: bool) -> Grid:
    labels: dict[str, str] = {}
    sink: Any = _Sink()
    parser = W3CNTriplesParser(sink, bnode_context=_OwnLabels())
    bad_lines = []

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, line in enumerate(TextIOWrapper(BytesIO(file.content), "utf-8-sig"), start=1):
            parser.line = line.strip()
            try:
                parser.parseline()
            except (ParserError, ValueError):
                bad_lines.append(number)
            while sink:
                head, relation, tail = sink.pop()
                if not isinstance(tail, Literal):
                    yield number, [str(head), str(relation), str(tail)]
                    continue
                report.rows += 1
                report.drop("literal value, not an entity", 1)
                if relation == RDFS.label and (str(head) not in labels or tail.language == "en"):
                    labels[str(head)] = str(tail)

    try:
        cells = gather(rows())
    except UnicodeError as error:
        raise InputError(f"{file} is not UTF-8, which N-Triples must be.", "files") from error
    if bad_lines:
        first = f"Line {bad_lines[0]} of {file} is not an N-Triples statement"
        report.rows += len(bad_lines)
        report.reject("not a statement", len(bad_lines), first, skip=skip)
    return Grid("N-Triples", cells, has_header=False, labels=labels)
