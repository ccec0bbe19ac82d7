import csv
import datetime
import gzip
import io
import re
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ebbing_engine.data import limits
from ebbing_engine.data.reading.importer import Importer
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.errors import InputError

FACTS = [
    ["Zoë", "writes to", "Åsa", "2019-07-23"],
    ["Åsa", "meets", "New Guinea", "2020-02-05"],
    ["New Guinea", "writes to", "Zoë", "2020-11-30"],
]
HEADER = ["head", "relation", "tail", "time"]


def read(*files, names=None, **options):
    importer = Importer(ImportOptions(**options))
    uploads = [file if isinstance(file, tuple) else ("f.txt", file) for file in files]
    uploads = [(name, data.encode() if isinstance(data, str) else data) for name, data in uploads]
    dataset, report = importer.read(uploads, names), importer.report
    assert report.rows == report.facts + sum(report.dropped.values())
    return dataset, report


def facts_of(*files, **options):
    dataset, _ = read(*files, **options)
    return dataset.named(np.arange(len(dataset.facts))).dropna(axis=1).to_numpy().tolist()


def text(rows, delimiter=",", **style):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, **style).writerows(rows)
    return buffer.getvalue()


def dated(form):
    return [[*fact[:3], f"{datetime.datetime.fromisoformat(fact[3]):{form}}"] for fact in FACTS]


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content.encode()))
    return buffer.getvalue()


FRAME = pd.DataFrame(FACTS, columns=HEADER).astype({"time": "M8[ns]"})
FORMS = {
    **{f"delimiter {mark!r}": text(FACTS, mark) for mark in "\t,;| "},
    **{name: text(FACTS).encode(name) for name in ("cp1252", "utf-8-sig", "utf-16", "utf-16-le")},
    **{form: text(dated(form)) for form in ("%d.%m.%Y", "%m/%d/%y", "%Y/%m/%d", "%Y%m%d")},
    **{
        form: text(dated(form)) for form in ("%d-%b-%y", "%B %d, %Y", "%m/%d/%Y %I:%M %p", "%FT%TZ")
    },
    "old Mac line ends": text(FACTS, lineterminator="\r"),
    "all quoted tabs": text([HEADER, *FACTS], "\t", quoting=csv.QUOTE_ALL),
    "spaces after commas": "\n".join(" , ".join(fact) for fact in FACTS),
    "empty columns": text([["", *fact, "", ""] for fact in FACTS]),
    "title and blanks": text([["My graph, v2"], [], HEADER, FACTS[0], [""] * 4, *FACTS[1:]], ";"),
    "sep line": "sep=;\n" + text(FACTS, ";"),
    "one unusual header": text([["subject", "verb", "object", "on"], *FACTS]),
    "other order": text([f[::-1] for f in [["Source", "Edge Type", "Target", "DATE"], *FACTS]]),
    "extra column": text([[*HEADER, "note"], *([*fact, "a\nb"] for fact in FACTS)], "\t"),
    "joined files": "\ufeff" + text([HEADER, FACTS[0]]) + "\ufeff" + text([HEADER, *FACTS[1:]]),
    "pandas": FRAME.to_csv(),
    "pandas without names": pd.DataFrame(FACTS).to_csv(),
    "gzip": gzip.compress(text(FACTS).encode()),
    "zip from a Mac": zipped({"g.csv": text(FACTS), "__MACOSX/._g.csv": "x", ".DS_Store": "x"}),
    "parquet": FRAME.set_axis([7, 3, 5]).to_parquet(),
    "xlsx": workbook(notes=[["hello"]], data=[["Title"], [], HEADER, *FRAME.to_numpy().tolist()]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_gives_the_same_facts(form):
    assert facts_of(FORMS[form]) == FACTS


names = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf", "Cn"]), min_size=1, max_size=8)


@given(
    st.lists(st.tuples(*[names.map(str.strip).filter(bool)] * 3), min_size=1, unique=True),
    st.sampled_from(",;\t"),
)
def test_any_names_survive_a_round_trip(rows, delimiter):
    assert facts_of(text([HEADER[:3], *rows], delimiter)) == list(map(list, rows))


@pytest.mark.parametrize(
    "name", ["NA", "null", "007", "1e3", "TRUE", '"Al" Y', '"Heroes"', '12"', "#1"]
)
def test_names_in_a_plain_tsv_stay_as_written(name):
    assert facts_of(f"{name}\tis\tb\nb\tis\tc\n") == [[name, "is", "b"], ["b", "is", "c"]]


def test_years_and_steps_are_whole_numbers_and_clock_times_are_kept():
    assert facts_of("a,is,b,2020.0\nb,is,c,-3") == [["a", "is", "b", 2020], ["b", "is", "c", -3]]
    assert facts_of("a,is,b,2020-01-01T10:30+02:00")[0][3] == "2020-01-01T08:30:00"


@pytest.mark.parametrize(
    ("content", "message", "remedy", "first"),
    [
        ("a,is,b,43831", "day numbers", {"serial_dates": True}, ["a", "is", "b", "2020-01-01"]),
        ("a,is,b,43831", "day numbers", {"serial_dates": False}, ["a", "is", "b", 43831]),
        (",a,born,2020-01-01", "may be missing", {"header": False}, ["a", "born", "2020-01-01"]),
        ("a,is,b,01/02/2020", "Day and month", {"day_first": True}, ["a", "is", "b", "2020-02-01"]),
        (
            "a,is,b\nb,is\nc,is,a",
            "Line 2 of f.txt has no tail",
            {"skip_bad_rows": True},
            ["a", "is", "b"],
        ),
        (
            "a,is,b\nb,is,c\nLee, J,is,a",
            "Line 3 of f.txt has more",
            {"skip_bad_rows": True},
            ["a", "is", "b"],
        ),
        (
            "a,is,b,2020-02-30\nb,is,c,2020-02-03",
            "'2020-02-30'",
            {"time": "none"},
            ["a", "is", "b"],
        ),
        (
            "who,relation,whom\na,is,b\nb,is,c",
            "header or a fact",
            {"header": True},
            ["a", "is", "b"],
        ),
        (
            "1,a,is,b,x",
            "Say which columns",
            {"head": "2", "relation": "3", "tail": "4"},
            ["a", "is", "b"],
        ),
        (
            workbook(x=[["c", "is", "d"]], y=[["a", "is", "b"]]),
            "sheets: x, y",
            {"sheet": "y"},
            ["a", "is", "b"],
        ),
    ],
    ids=range(10),
)
def test_doubt_gets_a_message_and_an_option_settles_it(content, message, remedy, first):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)
    assert facts_of(content, **remedy)[0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no facts"),
        ("head,relation,tail\n", "no facts"),
        ("a,b\nc,d", "needs columns for head, relation and tail"),
        ('a,is,"b\nb,is,c', "Line 1 of f.txt has a stray or unclosed quote"),
        ("a,is,b,13/01/2020\nb,is,c,01/13/2020", "mix two orders"),
        ("a,is,b\n" * 99 + "a,is,b\0c", "NUL"),
        ("a,is," + "b" * 2001, "longer than the limit"),
        (bytes(range(256)) * 9, "is not text"),
        (gzip.compress(b"a,is,b" * 99)[:-9], "cannot be unpacked"),
        (b"PAR1 and no more", "not a readable Parquet"),
        (text([(n, n + 999, n % 3) for n in range(99)]), "order may not be head, relation, tail"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "fact"),
    [
        ("cp1251", ("Москва", "столица", "Россия")),
        ("cp1253", ("Αθήνα", "πρωτεύουσα", "Ελλάδα")),
        ("cp932", ("東京", "の首都です", "日本")),
        ("gb18030", ("北京", "是首都", "中国")),
        ("cp949", ("서울", "수도이다", "대한민국")),
    ],
)
def test_other_scripts_are_read_as_windows_saves_them(encoding, fact):
    assert facts_of(",".join(fact).encode(encoding))[0][:3] == list(fact)


def test_a_header_need_not_name_the_relation_in_a_usual_way():
    content = b"Source Name;Event Text;Target Name;Event Date\r\na;meets;b;24.03.2014\r\n"
    assert facts_of(content) == [["a", "meets", "b", "2014-03-24"]]


def test_another_encoding_can_be_named():
    assert facts_of("Łódź,w,Polska".encode("cp1250"), encoding="cp1250") == [
        ["Łódź", "w", "Polska"]
    ]


def test_duplicates_are_counted_and_never_straddle_splits():
    dataset, report = read(("x_test.txt", "a\tr\tb\nc\tr\tc"), ("x_train.txt", "a\tr\tb\na\tr\tb"))
    assert dataset.facts.split.tolist() == ["train", "test"]
    assert list(report.dropped.values()) == [1, 1]
    assert report.self_loops == 1


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_snapshot_folders_are_read_in_numeric_order(pack):
    members = {
        f"G/{n}/{s}.txt": f"{s}\tr\t{n}" for n in (10, 2) for s in ("train", "valid", "test")
    }
    members |= {"G/2/train2id.txt": "0\t1\t2", "G/entity2text.txt": "10\tten\n2\tten"}
    dataset, report = read(("g", pack(members)))
    assert dataset.facts.snapshot.tolist() == [1, 1, 1, 2, 2, 2]
    assert dataset.named(np.array([0, 5]))["tail"].tolist() == ["ten (2)", "ten (10)"]
    assert "train2id.txt was not read" in report.notes[0]


def test_an_id_to_name_file_may_have_its_columns_either_way_round():
    names = "n.csv", b"name,id\nAnn,01\nknows,r"
    assert facts_of("01,r,02", names=names) == [["Ann", "knows", "02"]]


def test_ntriples_keep_iris_count_literals_and_use_labels():
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    content = f'# note\n<x:a> <x:p> _:b1 .\n<x:a> {label} "Zo\\u00EB"@en .\n'
    assert facts_of(content) == [["Zoë", "x:p", "_:b1"]]
    assert read(content)[1].dropped == {"literal value, not an entity": 1}
    with pytest.raises(InputError, match="Line 4"):
        read(content + "<x:a> oops")


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("UNPACKED_BYTES", gzip.compress(b"a,is,b\n" * 9)),
        ("UNPACKED_BYTES", zipped({"f": "a,is,b\n" * 9})),
        ("FILES", zipped(dict.fromkeys("abcdef", "a,is,b"))),
        ("FACTS", "a,is,b\n" * 9),
        ("FACTS", pd.DataFrame(FACTS * 3, columns=HEADER).to_parquet()),
        ("ENTITIES", text([(n, "is", "b") for n in range(9)])),
    ],
    ids=range(6),
)
def test_limits_are_enforced(limit, content, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="limit"):
        read(content)


@pytest.mark.parametrize(
    ("content", "field"),
    [
        ("s,p,o,t\na,is,b,2001", "tail"),
        ("Source,Target,Type,Label\na,b,Directed,is", "relation"),
        ("subject_id,subject_label,predicate,object\n1,a,is,b", "head"),
        ("head,relation,tail,year,month\na,is,b,2001,3", "time"),
        ("a,is,b\nhead,antonym,tail\nb,is,c", "header"),
        ("e1,r,e2\ne2,r,e3", "header"),
        ("drug,acts,gene\n" + text([(f"d{n}", "binds", f"g{n}") for n in range(30)]), "header"),
        ("a,b,is\nb,c,is\nc,a,has", "relation"),
        ("a;x;y,is,b\nc;x;y,is,d", "delimiter"),
        ("a,is,b,25/03/65", "files"),
        ("a,is,b,21-03-04", "files"),
    ],
    ids=range(11),
)
def test_what_could_be_misread_is_asked_about(content, field):
    with pytest.raises(InputError) as caught:
        read(content)
    assert caught.value.field == field


@pytest.mark.parametrize(
    "content",
    [
        "head_entity,relation,tail_entity,source\na,is,b,wiki",
        "head_type,head_id,relation_name,tail_type,tail_id,type\nx,a,is,y,b,z",
        "# made by me, today, by hand\na,is,b",
    ],
)
def test_the_surest_header_wins_and_comments_are_no_facts(content):
    assert facts_of(content) == [["a", "is", "b"]]


def test_numbered_entities_and_relations_are_named_apart():
    files = (
        ("f", "0\t1\t2\n2\t0\t1"),
        ("entity2text", "0\tAnn\n1\tBo"),
        ("relation2text", "1\tknows"),
    )
    assert facts_of(*files) == [["Ann", "knows", "2"], ["2", "0", "Bo"]]


def test_a_names_file_with_more_columns_needs_a_header():
    assert facts_of("Q1,r,Q2", names=("n", b"id,type,name\nQ1,city,Rome"))[0][0] == "Rome"
    with pytest.raises(InputError, match="needs two columns"):
        read("Q1,r,Q2", names=("n", b"Q1,Washington, D.C.\nQ2,Rome"))


def test_a_shared_folder_is_no_split_and_ascii_gets_no_note():
    dataset, report = read(("dev/jan.csv", "a,is,b"), ("dev/feb.csv", "b,is,c"))
    assert ("split" in dataset.facts, report.notes) == (False, [])
