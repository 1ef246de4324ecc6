"""No row of a list is lost or misread."""

import datetime
import io
import json
import random
import tracemalloc
import uuid
import zipfile

import openpyxl
import pytest

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.lists import ListFile
from htmlparse_spiders.inputs.sources import Inputs
from htmlparse_spiders.items.record import Record, input_key
from htmlparse_spiders.support.json_arrays import array_items
from tests.support.commands import ALLOW, htmlparse, read_records
from tests.support.servers import article, reply

A, B, C = (f"https://example.com/{name}" for name in "abc")


@pytest.fixture
def pages(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(ListFile(str(tmp_path / name), None))

    return read


def workbook(rows, links=None, changes=(), rename=str):
    """`changes` are (old, new) pairs for the XML, to make what openpyxl cannot write."""
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, target in (links or {}).items():
        book.active[place].hyperlink = target
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(changed, "w") as target:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        for old, new in changes:
            assert any(old in text for text in parts.values()), old
            parts = {name: text.replace(old, new) for name, text in parts.items()}
        for name, text in parts.items():
            target.writestr(rename(name), text)
    return changed.getvalue()


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        *(("cp1252", note) for note in ("café", "£5", "naïve", "“Größe” – 3 €", "São João")),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1250", "Źródło: łódź płynie"),
        ("cp1251", "Новости порта"),
        ("shift_jis", "東京の天気を表示"),
    ],
)
def test_a_csv_in_an_older_encoding_loses_no_row(pages, encoding, note):
    plain = "".join(f"{A}{n};plain\r\n" for n in range(5000))
    *_, last = read = pages("l.csv", f"url;note\r\n{plain}{B}/{note};{note}\r\n".encode(encoding))
    assert (len(read), last.url, last.columns) == (5001, f"{B}/{note}", {"note": note})
    assert not any(page.error for page in read)


def test_a_files_last_byte_may_be_its_only_sign_of_an_older_encoding(pages):
    [page] = pages("l.csv", f"url,note\n{A},café".encode("cp1252"))
    assert page.columns == {"note": "café"}


def test_files_in_two_encodings_can_be_joined(pages):
    text = f"url,note\n{A},café\n"
    read = pages("l.csv", text.encode() + text.encode("cp1252") + text.encode())
    assert [page.columns for page in read] == [{"note": "café"}] * 3


@pytest.mark.parametrize(
    "first",
    [
        "htp://example.com/x,x",
        "https//example.com,x",
        "example .com/x,x",
        ",red",
        "none,red",
        "?,7",
    ],
)
def test_a_malformed_first_url_is_no_header(pages, first):
    read = pages("l.csv", f"{first}\n{A},red\n{B},12\n")
    assert [page.url for page in read] == [first.partition(",")[0], A, B]
    assert read[1].columns == {"column_2": "red"}


def test_a_word_for_a_url_in_another_column_makes_no_header(pages):
    assert len(pages("l.csv", f"htp://example.com,website\n{A},shop\n{B},blog\n")) == 3


def test_an_unusual_header_is_still_one(pages):
    [page] = pages("l.csv", f"Where,Q1\n{A},12\n")
    assert (page.url, page.columns) == (A, {"Q1": "12"})


def test_a_link_gives_its_target_in_the_url_column_and_its_text_elsewhere(pages):
    rows = [["Spring list"], ["Link", "Owner"], ["Read", "Ann"], ["example.com/…", "Bo"]]
    rows += [["example.com/c", "Cy"], [A, "Di"]]
    links = {"A1": C, "A3": A, "A4": B, "A5": "http://example.com/c", "A6": "mailto:d@example.com"}
    read = pages("l.xlsx", workbook(rows, links | dict.fromkeys(("B3", "B4", "B5"), C)))
    assert [page.url for page in read] == [A, B, "example.com/c", A]
    assert [page.columns["Owner"] for page in read] == ["Ann", "Bo", "Cy", "Di"]


def test_a_linked_title_is_the_url_unless_one_is_written_out(pages):
    [page] = pages("l.xlsx", workbook([["Title", "Team"], ["Tides", "red"]], {"A2": A}))
    assert (page.url, page.title_hint, page.columns) == (A, "Tides", {"Team": "red"})
    [page] = pages("l.xlsx", workbook([["Title", "Where"], ["Tides", B]], {"A2": A}))
    assert (page.url, page.title_hint) == (B, "Tides")


def test_formulas_without_saved_results_are_worked_out_or_reported(pages):
    formulas = [
        f'=HYPERLINK("{A}","Say ""a"", (now)")',
        "=HYPERLINK($C$2&B3)",
        '=_xlfn.CONCAT(C2, LOWER(TRIM(" "&B4)))',
        f'=IF(B5="","",HYPERLINK("{A}",VLOOKUP(1,D:E,2)))',
        "=VLOOKUP(B6,Other!A:B,2)",
        "=A7",
    ]
    rows = [["URL", "slug", "base_url"], *map(list, zip(formulas, "abCdef", strict=True))]
    rows[1].append("https://example.com/")
    read = pages("l.xlsx", workbook(rows))
    assert [page.url for page in read if not page.error] == [A, B, C, A]
    assert [page.error.message[:31] for page in read[4:]] == [
        f"Row {n} of l.xlsx has a formula w" for n in (6, 7)
    ]


def test_a_filled_down_hyperlink_gives_its_targets_not_its_saved_labels(pages):
    rows = [["Link", "to"], ["=FIRST", A], ["=SECOND", B]]
    first = '<f t="shared" si="0" ref="A2:A3">HYPERLINK(B2,"Open")</f><v>Open</v>'
    changes = [
        ('"A2"><f>FIRST</f><v></v>', f'"A2" t="str">{first}'),
        ('"A3"><f>SECOND</f><v></v>', '"A3" t="str"><f t="shared" si="0"/><v>Open</v>'),
    ]
    assert [page.url for page in pages("l.xlsx", workbook(rows, changes=changes))] == [A, B]


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_strict_workbook_reads_like_any_other(pages, is_strict):
    old, new = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    changes = [
        (f"{old}spreadsheetml/2006/main", f"{new}spreadsheetml/main"),
        (f"{old}officeDocument/2006/relationships", f"{new}officeDocument/relationships"),
    ]
    day = datetime.datetime(2024, 3, 5)  # noqa: DTZ001 - a workbook has no zones
    rows = [["id", "url", "day", "at", "ok"], [7.0, "Tides", day, day.replace(hour=9), True]]
    [page] = pages("l.xlsx", workbook(rows, {"B2": A}, changes * is_strict))
    assert (page.job_id, page.url) == ("7", A)
    assert page.columns == {"day": "2024-03-05", "at": "2024-03-05 09:00:00", "ok": "True"}


@pytest.mark.parametrize(
    "rename",
    [
        lambda name: name.replace("/", "\\"),
        lambda name: name.replace("sheet1", "Sheet1").replace("sharedStrings", "SharedStrings"),
        str.upper,
    ],
    ids=["backslashes", "some capitals", "all capitals"],
)
def test_a_workbooks_zip_may_spell_its_paths_in_another_way(pages, rename):
    rows = [["url"], [A], ["Read"], [f'=HYPERLINK("{C}","Read")']]
    read = pages("l.xlsx", workbook(rows, {"A3": B}, rename=rename))
    assert [page.url for page in read] == [A, B, C]


def test_cells_links_and_formulas_line_up_wherever_a_table_starts(pages):
    chance = random.Random(0)
    for _ in range(20):
        above, left, gap = (chance.randrange(4) for _ in range(3))
        slug, url = "ABCDE"[left : left + 2]
        last = above + gap + 3
        table = [["slug", "url"], ["#N/A", "Read"], *[[]] * gap]
        table += [["b", f'="https://example.com/"&{slug}{last}'], [None, f'="{C}"']]
        rows = [[]] * above + [[None] * left + row for row in table]
        read = pages("l.xlsx", workbook(rows, {f"{url}{above + 2}": A}))
        assert [(p.url, p.columns["slug"]) for p in read] == [(A, "#N/A"), (B, "b"), (C, "")]


def test_a_formula_whose_saved_result_is_empty_gives_an_empty_cell(pages):
    changes = [('"B2"><f>NOTE</f>', '"B2" t="str"><f>VLOOKUP(1,D:E,2)</f>')]
    [page] = pages("l.xlsx", workbook([["url", "note"], [A, "=NOTE"]], changes=changes))
    assert page.columns == {"note": ""}


def test_cells_and_rows_need_not_name_their_places(pages):
    changes = [(f' r="{place}"', "") for place in ("1", "2", "A1", "B1", "A2", "B2")]
    rows = [["slug", "url"], ["a", '="https://example.com/"&A2']]
    assert [page.url for page in pages("l.xlsx", workbook(rows, changes=changes))] == [A]


def test_whole_numbers_keep_every_digit(pages):
    chance = random.Random(0)
    ids = [str(chance.randrange(10**digits, 10 ** (digits + 1))) for digits in range(12, 24)]
    rows = [["url", "id", "post"], *([A, n, n] for n in range(len(ids)))]
    changes = [(f'"n"><v>{n}</v>', f'"n"><v>{each}</v>') for n, each in enumerate(ids)]
    read = pages("l.xlsx", workbook(rows, changes=changes))
    assert [(page.job_id, page.columns["post"]) for page in read] == [(n, n) for n in ids]


def test_escaped_line_breaks_are_read_and_text_that_looks_like_an_escape_is_kept(pages):
    rows = [["url", "note"], [f"{A}_x000D_\n", "a_x000D_\nb"], [f"{B}_x1080_", "_x005F_x000D_"]]
    read = [(page.url, page.columns["note"]) for page in pages("l.xlsx", workbook(rows))]
    assert read == [(A, "a\r\nb"), (f"{B}_x1080_", "_x000D_")]


def test_a_workbook_need_not_say_where_its_main_part_is(pages):
    content = workbook([["url"], [A]], rename=lambda name: name.replace("_rels/.rels", "unused"))
    assert [page.url for page in pages("l.xlsx", content)] == [A]


def test_a_rows_number_may_have_a_decimal_point(pages):
    content = workbook([["url"], ["Read"]], {"A2": A}, [('<row r="2"', '<row r="2.0"')])
    assert [page.url for page in pages("l.xlsx", content)] == [A]


def test_a_link_that_names_no_row_is_on_the_first(pages):
    content = workbook([["Read"], [B]], {"A1": A}, [('ref="A1"', 'ref="A:A"')])
    assert [page.url for page in pages("l.xlsx", content)] == [A, B]


def test_a_far_cell_or_a_link_down_a_whole_column_costs_no_memory(pages):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    changes = [("</sheetData>", far), ('ref="A2"', 'ref="A2:A1048575"')]
    content = workbook([["url"], ["Read"], ["More"]], {"A2": A}, changes)
    pages("l.xlsx", workbook([[A]]))  # so that imports are not counted
    tracemalloc.start()
    try:
        read = pages("l.xlsx", content)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert [page.url for page in read] == [A, A, ""]
    assert peak < 10_000_000


def test_a_workbook_with_too_many_linked_cells_is_refused(pages):
    content = workbook([["Read"]] * 200, {"A1": A}, [('ref="A1"', 'ref="A1:XFD200"')])
    with pytest.raises(RunError, match="links on over 2,000,000 cells"):
        pages("l.xlsx", content)


def test_rows_that_differ_only_in_other_columns_each_get_a_record_and_resume(site, tmp_path):
    url, output = site.url + "/a", tmp_path / "out.jsonl"
    (tmp_path / "1.csv").write_text(f"url,team\n{url},red\n{url},blue\n{url},blue\n{url},red\n")
    (tmp_path / "2.csv").write_text(f"team,url,title\nblue,{url},\nred,{url},A hint\n,{url},\n")
    command = ("crawl", "1.csv", "2.csv", *ALLOW, "-o", output, "--resume")
    assert "skipped 4 repeated" in htmlparse(*command, cwd=tmp_path).stderr
    whole = sorted(output.read_text().splitlines(keepends=True), key=lambda line: '"id"' in line)
    first, *others = records = list(map(Record, read_records("".join(whole))))
    assert (first.key, first["input"]) == (input_key(url, None, None), {"team": "red"})
    assert sorted(each["input"]["team"] for each in others) == ["blue", "red"]
    assert all(uuid.UUID(each["id"]) for each in others)

    output.write_text("".join(whole[:2]))
    assert htmlparse(*command, cwd=tmp_path).stderr.startswith("1 record ")
    resumed = map(Record, read_records(output.read_text()))
    assert [each.key for each in resumed] == [each.key for each in records]


def test_rows_of_one_url_may_be_reordered_before_a_resume(site, tmp_path):
    url, output = site.url + "/a", tmp_path / "out.jsonl"

    def teams_after(*teams, options=()):
        (tmp_path / "l.csv").write_text("url,team\n" + "".join(f"{url},{t}\n" for t in teams))
        htmlparse("crawl", "l.csv", *ALLOW, "-o", output, "--resume", *options, cwd=tmp_path)
        return sorted(record["input"]["team"] for record in read_records(output.read_text()))

    assert teams_after("red") == ["red"]
    assert teams_after("edited") == ["red"]
    assert teams_after("blue", "green", "red") == ["blue", "green", "red"]
    assert teams_after("green", "red", "blue") == ["blue", "green", "red"]

    output.unlink()
    site.add("/a", reply("", 404))
    assert teams_after("red", "blue") == ["blue", "red"]
    site.add("/a", article())
    assert teams_after("blue", "red", options=["--retry-failed"]) == ["blue", "red"]
    assert not any(record["error"] for record in read_records(output.read_text()))


def test_any_order_and_any_stop_leave_one_record_for_each_row(tmp_path):
    chance, path = random.Random(0), tmp_path / "l.csv"
    for _ in range(300):
        rows = [(chance.choice((A, B)), chance.choice("xyzé")) for _ in range(8)]
        records = {}
        for is_last_run in (False, False, True):
            chance.shuffle(rows)
            path.write_text("url,team\n" + "".join(f"{url},{team}\n" for url, team in rows))
            inputs = Inputs([str(path)], [], None, dict(records).__contains__)
            for record in records.values():
                inputs.earlier_rows.note(record, is_kept=True)
            for page in inputs.pages():
                if is_last_run or chance.random() < 0.3:
                    record = Record(url=page.url, id=page.job_id, input=page.columns)
                    records.setdefault(page.key, record)
        assert sorted((r["url"], r["input"]["team"]) for r in records.values()) == sorted(set(rows))


def test_a_json_array_reads_the_same_however_it_is_cut():
    chance = random.Random(0)
    kinds = [12345, -1.5e10, None, True, 'a, ] " é', {"url": A, "n": [1, {}]}, "x" * 70_000, []]
    for _ in range(60):
        items = chance.choices(kinds, k=chance.randrange(12))
        text = " " * chance.choice((0, 65_530)) + json.dumps(items, indent=chance.choice((None, 2)))
        size = chance.choice((7, 1000, 65_536))
        assert list(array_items(text[n : n + size] for n in range(0, len(text), size))) == items


def test_a_json_array_may_hold_whatever_python_or_javascript_writes(pages):
    odd = {"hash": 2**64 - 1, "cut": "\ud83dé \ude00", "price": 1.5}
    [page] = pages("l.json", json.dumps([{"url": A, "empty": float("nan"), **odd}]))
    assert (page.url, page.columns) == (A, {"empty": None, **odd})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'["{A}", "{B}', "item 2 of its JSON array is not valid"),
        (f'["{A}" "{B}"]', "item 1 of its JSON array is not valid: no comma"),
        (f'["{A}"]\n["{B}"]', "there is more after its JSON array"),
        ('["a", ' + "[" * 100_000, "item 2 of its JSON array is nested too deeply"),
    ],
    ids=["cut", "no comma", "two arrays", "deep"],
)
def test_a_broken_json_array_names_its_item(pages, text, cause):
    with pytest.raises(RunError, match=cause):
        pages("l.json", text)


def test_a_json_array_on_one_long_line_is_read_as_far_as_it_is_whole(tmp_path):
    rows = [{"url": f"{A}/{n}", "note": "é" * 100} for n in range(12_000)]
    (tmp_path / "l.json").write_text(json.dumps(rows, ensure_ascii=False)[:-50], encoding="utf-8")
    read = []
    with pytest.raises(RunError, match="item 12000 "):
        for page in ListFile(str(tmp_path / "l.json"), None):
            read.append({"url": page.url, **page.columns})
    assert read == rows[:-1]


def test_a_missing_later_sheet_is_a_clear_error_while_rows_are_counted(tmp_path):
    second = '<sheet name="Lost" sheetId="2" xmlns:r="relationships" r:id="lost"/></sheets>'
    relation = '<Relationship Id="lost" Type="/worksheet" Target="lost.xml"/></Relationships>'
    changes = [("</sheets>", second), ("</Relationships>", relation)]
    (tmp_path / "l.xlsx").write_bytes(workbook([[A]], changes=changes))
    with pytest.raises(RunError, match=r"l\.xlsx is not an \.xlsx workbook .*lost\.xml"):
        Inputs([str(tmp_path / "l.xlsx")], [], None).estimate()


def test_a_workbooks_rows_are_counted_for_the_progress_bar(tmp_path):
    (tmp_path / "l.xlsx").write_bytes(workbook([["url"], [A], [B], [C]]))
    assert Inputs([str(tmp_path / "l.xlsx")], [], None).estimate() == 4
