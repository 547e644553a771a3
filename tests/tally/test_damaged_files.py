"""After random damage, the fast readers give what the standard library gives, or refuse."""

import csv
import io
import json
import random

import pytest

from records.domain.problems import Invalid
from records.tally import readers
from records.tally.readers.source import Request, Source

ROUNDS = 40
TEXTS = ["plain", "a,b", 'say "x"', "two\nlines", "", '"},{"', "é"]


def damaged(text, marks, chance):
    for _ in range(chance.randrange(3)):
        at = chance.randrange(20, len(text))
        text = text[:at] + chance.choice([*marks, ""]) + text[at + chance.randrange(2) :]
    return text


def column(path, name):
    try:
        blocks = list(readers.read(Source(path.name, path), Request(None, [name])))
    except Invalid:
        return None
    return [cell or "" for block in blocks for cell in block.columns[name]]


def by_the_csv_module(text, *, strict):
    try:
        rows = [row for row in csv.reader(io.StringIO(text), strict=strict) if "".join(row).strip()]
        return [middle for _, middle, _ in rows[1:]]
    except csv.Error, ValueError:
        return None


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("texts", [TEXTS, TEXTS[:1]], ids=["awkward", "plain"])
def test_no_row_of_csv_is_lost_joined_or_shifted(quoting, texts, save, small_blocks):
    chance = random.Random(quoting + len(texts))
    for _ in range(ROUNDS):
        rows = [[chance.choice(texts), f"r{n}", chance.choice(texts)] for n in range(60)]
        file = io.StringIO()
        csv.writer(file, quoting=quoting, lineterminator="\n").writerows([["a", "b", "c"], *rows])
        text = damaged(file.getvalue(), ['"', '""', ",", "\n"], chance)
        allowed = by_the_csv_module(text, strict=True), by_the_csv_module(text, strict=False)
        assert column(save("r.csv", text), "b") in allowed, text


def test_no_row_of_json_is_lost(save, small_blocks):
    chance = random.Random(1)
    for _ in range(ROUNDS):
        rows = [{"b": f"r{n}", "c": [{"d": chance.choice(TEXTS)}, {}]} for n in range(60)]
        text = damaged(json.dumps(rows), list('",]}{'), chance)
        try:
            expected = [row.get("b", "") for row in json.loads(text)]
        except ValueError:
            expected = None
        assert column(save("r.json", text), "b") == expected, text
