"""A line is what Python's own encoder would write, whichever encoder wrote it."""

import json
import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from io import BytesIO

from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.exporters import JsonLinesExporter

CHARACTERS = 'a é"\\/\n\t\0\x1f\x7f\x85\u2028\u2029\ud83d😀{}[]:,'


def line(item, **options):
    JsonLinesExporter(file := BytesIO(), **{"encoding": "utf-8"} | options).export_item(item)
    return file.getvalue()


def any_value(generator, depth=0):
    def text():
        return "".join(generator.choices(CHARACTERS, k=generator.randrange(4)))

    inner = [any_value(generator, depth + 1) for _ in range(generator.randrange(3 - depth))]
    values = (None, True, 0.25, -7, 10**30, text(), text(), inner, {text(): v for v in inner})
    return generator.choice(values)


def test_a_record_has_the_bytes_of_any_other_item():
    generator = random.Random(3)
    for _ in range(2000):
        values = {key: any_value(generator) for key in ("url", "input", "structured", "own")}
        written = line(Record(values))
        assert written == line(values)
        assert len(written.decode().splitlines()) == 1


def test_a_users_own_values_and_options_keep_their_meaning():
    own = {"at": datetime(2024, 3, 5, tzinfo=UTC), "for": timedelta(hours=1), "n": Decimal("1.5")}
    values = {"url": "é", "input": own, "fields": {"nan": float("nan")}, "seen": own["at"]}
    for options in ({}, {"encoding": None}, {"sort_keys": True}, {"fields_to_export": ["seen"]}):
        assert line(Record(values), **options) == line(values, **options)
    assert json.loads(line(Record(values)))["input"]["for"] == "1:00:00"
