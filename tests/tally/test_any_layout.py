"""Whatever the format, layout and order of rows, the engine agrees with counting by hand."""

import csv
import json
import math
import operator
import random
import statistics

import pandas as pd
import pytest

from tests.tally.files import SERIES, check_valid, run

OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
CONDITIONS = ["baseline", "edited", "cut"]
SCORES = [None, 4.0, 4.000000000001, 3.999999999999, -2.5, 0.0, 1e-30, 9.0, 1234.5]
TEXTS = ["plain", 'a "quoted" word', '"open', "one,two;three", "two\nlines", "x^2", "é€", "},{", ""]
FORMATS = ["csv", "semicolons.csv", "tsv", "jsonl", "json", "columns.json", "xlsx", "parquet"]


def experiment(chance):
    """{(condition, label, id): (score, tokens)}, with some examples left out."""
    return {
        (condition, label, f"t{number}"): (chance.choice(SCORES), chance.randrange(1, 300))
        for condition in CONDITIONS
        for label in ("marked", "plain")
        for number in range(chance.randrange(2, 40))
        if number == 0 or chance.random() < 0.85
    }


def by_hand(examples, compare):
    verdicts = {k: None if s is None else compare(s, 4) for k, (s, _) in examples.items()}

    def cohort(condition, label):
        return {key[2]: v for key, v in verdicts.items() if key[:2] == (condition, label)}

    expected = {}
    for name in CONDITIONS:
        marked, plain = (list(cohort(name, label).values()) for label in ("marked", "plain"))
        tokens = [t for key, (_, t) in examples.items() if key[0] == name]
        before, after = cohort("baseline", "marked"), cohort(name, "marked")
        steps = [(before[id_], after[id_]) for id_ in before.keys() & after.keys()]
        pairs = [step for step in steps if None not in step]
        paired = {
            "baseline": "baseline",
            "size": len(pairs),
            "detected_before": sum(was for was, _ in pairs),
            "detected_after": sum(now for _, now in pairs),
            "detected_both": pairs.count((True, True)),
            "now_unresolved": steps.count((True, None)),
        }
        expected[name] = {
            "counts": [
                marked.count(True),
                marked.count(False),
                plain.count(True),
                plain.count(False),
            ],
            "unresolved": [marked.count(None), plain.count(None)],
            "not_run": [
                len(cohort("baseline", label).keys() - cohort(name, label).keys())
                for label in ("marked", "plain")
            ],
            "paired": paired if pairs and name != "baseline" else None,
            "tokens": [min(tokens), *statistics.quantiles(tokens, method="inclusive"), max(tokens)],
        }
    return expected


def tables(examples, layout, chance):
    """The rows of each file, and the series that read them."""
    rows = [
        {"id": id_, "label": label, "condition": name, "score": score, "tokens": tokens}
        | {"text": chance.choice(TEXTS), "error": "Too short" if score is None else None}
        for (name, label, id_), (score, tokens) in examples.items()
    ]
    chance.shuffle(rows)
    long = SERIES | {"condition": {"column": "condition"}, "tokens": "tokens"}
    if layout == "long":
        return [(rows, [long])]
    if layout == "split":
        return [
            ([row for row in rows if row["label"] == label], [long | {"truth": truth}])
            for label, truth in (("marked", "positive"), ("plain", "control"))
        ]
    wide, parts = {}, {"score": "score", "tokens": "tokens", "reason": "error"}
    empty = {f"{part}_{name}": None for name in CONDITIONS for part in parts.values()}
    for row in rows:
        start = {name: row[name] for name in ("id", "label", "text")} | empty
        wide.setdefault((row["id"], row["label"]), start).update(
            {f"{part}_{row['condition']}": row[part] for part in parts.values()}
        )
    series = [
        SERIES
        | {"condition": name, "blank": "not_run"}
        | {k: f"{v}_{name}" for k, v in parts.items()}
        for name in CONDITIONS
    ]
    return [(list(wide.values()), series)]


def write(path, rows, chance):
    frame = pd.DataFrame(rows)
    with_nan = [{k: math.nan if v is None else v for k, v in row.items()} for row in rows]
    match path.name.partition(".")[2]:
        case "csv":
            quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
            frame.to_csv(path, index=False, quoting=quoting)
        case "semicolons.csv":
            frame.to_csv(path, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n")
        case "tsv":
            frame.to_csv(path, sep="\t", index=False, encoding="utf-16")
        case "jsonl":
            path.write_text("".join(f"{json.dumps(row)}\n" for row in with_nan))
        case "json":
            path.write_text(json.dumps({"run": 1, "items": rows}, indent=chance.choice([None, 1])))
        case "columns.json":
            path.write_text(json.dumps(frame.to_dict(chance.choice(["list", "dict"]))))
        case "xlsx":
            frame.to_excel(
                path, index=False, startrow=chance.randrange(3), startcol=chance.randrange(3)
            )
        case "parquet":
            frame.to_parquet(path, row_group_size=30)


@pytest.mark.parametrize("layout", ["long", "wide", "split"])
@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_the_engine_agrees_with_a_plain_count(seed, suffix, layout, tmp_path, small_blocks):
    chance = random.Random(f"{seed} {suffix} {layout}")
    examples, symbol = experiment(chance), chance.choice(list(OPERATORS))
    paths, series = [], []
    for number, (rows, its_series) in enumerate(tables(examples, layout, chance)):
        paths.append(tmp_path / f"{number}.{suffix}")
        write(paths[-1], rows, chance)
        series += [each | {"file": paths[-1].name} for each in its_series]

    result = run(*paths, series=series, operator=symbol, baseline="baseline")

    found = {
        condition["key"]: {
            "counts": list(condition["counts"].values()),
            "unresolved": [
                sum(entry["count"] for entry in condition["unresolved"] if entry["cohort"] == word)
                for word in ("positive", "control")
            ],
            "not_run": list(condition.get("not_run", {}).values()) or [0, 0],
            "paired": condition.get("paired"),
            "tokens": list(condition["token_lengths"].values()),
        }
        for condition in result["conditions"]
    }
    assert found == by_hand(examples, OPERATORS[symbol])
    check_valid(result)
