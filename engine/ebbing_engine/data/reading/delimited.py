"""TSV, CSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice

import chardet

from ebbing_engine.data.reading.grid import Grid, check_rows, gather
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.data.reading.unpack import File
from ebbing_engine.errors import InputError

# Unicode, and one Windows code page for each script: guesses between two of a script often fail.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"]
DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
QUOTED_CELL = re.compile(r'"(?<![^\t\r\n\ufeff]")(?:[^"]++|"")*+"(?![^\t\r\n])')


def read_delimited(file: File, options: ImportOptions, columns: int) -> Grid:
    """`columns` is how many the table must at least have."""
    content = file.content
    whole = len(content) + 1
    encoding = (
        options.encoding
        or chardet.detect(content, max_bytes=whole, include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(
            f"{file} is not text, nor xlsx or Parquet. Save it as one of those, or as CSV.", "files"
        )

    def text() -> TextIOWrapper:
        return TextIOWrapper(BytesIO(content), encoding, newline="")

    try:
        check_rows(content.count(b"\n") - 1)
        name = options.delimiter or _delimiter(file, list(islice(text(), 200)), columns)
        quoted = name != "tab" or b'"' not in content or _uses_quotes(text().read())
        cells = gather(_rows(file, text(), DELIMITERS[name], quoted=quoted))
    except (UnicodeError, LookupError) as error:
        message = f"{file} cannot be read as {encoding!r}. Save it as UTF-8, or name its encoding."
        raise InputError(message, "encoding") from error
    is_guess = not options.encoding and not encoding.lower().startswith(("utf", "ascii"))
    notes = [f"{file} is not Unicode, and was read as {encoding}."] * is_guess
    return Grid(f"{name}-separated, {encoding.lower()}", cells, notes=notes)


def _delimiter(file: File, lines: list[str], columns: int) -> str:
    """The one that cuts the most lines into the same sufficient number of cells."""

    def agreement(name: str) -> int:
        cut = (re.sub(r'"[^"\t]*"', "x", line).strip(" \r\n") for line in lines)
        widths = Counter(line.count(DELIMITERS[name]) + 1 for line in cut)
        return max((count for width, count in widths.items() if width >= columns), default=0)

    if sum("\t" in line for line in lines) * 2 > sum(bool(line.strip()) for line in lines):
        return "tab"
    marks = [name for name in DELIMITERS if name != "space"]
    best = max(
        marks, key=lambda name: (agreement(name), "".join(lines).count(DELIMITERS[name]) > 0)
    )
    if len(equals := [name for name in marks if agreement(name) == agreement(best) > 0]) > 1:
        message = f"The cells of {file} may be separated by {' or by '.join(equals)}."
        raise InputError(f"{message} Set the delimiter.", "delimiter")
    return best if any(DELIMITERS[best] in line for line in lines) else "space"


def _uses_quotes(text: str) -> bool:
    """Spreadsheets quote cells of a TSV; benchmarks do not, and have quotes inside names.

    The quotes are a writer's if every one is part of a whole quoted cell, and there was a reason
    for them: a special character in the cell, or a policy of quoting every line.
    """
    cells = QUOTED_CELL.findall(text)
    if text.count('"') != sum(cell.count('"') for cell in cells):
        return False
    is_needed = any(re.search(r'[",;\t\r\n]', cell[1:-1]) for cell in cells)
    return is_needed or len(cells) >= text.strip().count("\n") + 1


def _rows(
    file: File, text: TextIOWrapper, delimiter: str, *, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line.lstrip("\ufeff") for line in text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} of {file} has a stray or unclosed quote, or an overlong cell ({error}). "
            'In a quoted cell, write a quote as "".',
            "files",
        ) from error
