"""Reading an output again."""

import json
from pathlib import Path

import pytest

from htmlparse_spiders import extract
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.runs.stored_records import read_record, record_lines

RECORD = extract("<title>Zoë</title><p>High water is at six.", url="https://example.com/a")
LINE = json.dumps(RECORD, ensure_ascii=False).encode()


@pytest.mark.parametrize("value", [float("inf"), "half a pair: \ud83d", 10**30])
def test_whatever_pythons_json_wrote_is_read(value):
    record = read_record(json.dumps(RECORD | {"fields": {"own": value}}).encode(), 1, Path("o"))
    assert (list(record), record["fields"]) == ([*RECORD, "fields"], {"own": value})


@pytest.mark.parametrize("damage", [b"\0\0\0", b"\xeb", b'"'])
def test_damage_inside_a_document_is_noticed(damage):
    with pytest.raises(RunError, match="line 7 of o is not a record"):
        read_record(LINE.replace(b"High water", damage), 7, Path("o"))


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_in_any_layout_and_a_long_first_line_are_read(tmp_path, indent):
    records = [RECORD | {"html": "é" * 700_000}, RECORD]
    texts = {
        "o.json": json.dumps(records, indent=indent, ensure_ascii=False),
        "o.jsonl": "\n".join(json.dumps(each, ensure_ascii=False) for each in records),
    }
    for name, text in texts.items():
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        assert [read_record(line, n, path) for n, line in record_lines(path)] == records
