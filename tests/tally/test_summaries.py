"""Rows that are not examples are asked about, and honest tables are not."""

import json
import random
import statistics

import pandas as pd
import pytest

from records.tally.feedback import Doubtful
from tests.tally.files import SERIES, TWO_COLUMNS, counts, delimited, refusal, run

STATISTICS = {
    "mean": statistics.fmean,
    "sum": sum,
    "median": statistics.median,
    "deviation": statistics.stdev,
    "maximum": max,
}


def columns(size=40, decimals=4, seed=0):
    chance = random.Random(seed)
    return {
        name: [round(chance.gauss(mean, 1.5), decimals) for _ in range(size)]
        for name, mean in (("marked", 5), ("plain", 0.5))
    }


def table(scores):
    return delimited([list(scores), *zip(*scores.values(), strict=True)])


def doubted(path, **mapping):
    try:
        run(path, **{"series": TWO_COLUMNS} | mapping)
    except Doubtful as error:
        return [each.row for each in error.doubts]
    return []


def deciding(**rows):
    return [each | rows for each in TWO_COLUMNS]


@pytest.mark.parametrize("decimals", [2, 4, 17])
@pytest.mark.parametrize("statistic", STATISTICS.values(), ids=STATISTICS)
def test_a_bare_last_row_of_statistics_is_asked_about(statistic, decimals, save):
    scores = {name: [*c, round(statistic(c), decimals)] for name, c in columns().items()}
    assert doubted(save("r.csv", table(scores))) == [42]


@pytest.mark.parametrize("suffix", ["json", "jsonl", "parquet", "xlsx"])
def test_it_is_found_in_every_format(suffix, tmp_path):
    frame, path = pd.DataFrame(columns()), tmp_path / f"r.{suffix}"
    frame.loc[len(frame)] = frame.mean()
    match suffix:
        case "parquet":
            frame.to_parquet(path)
        case "xlsx":
            frame.to_excel(path)
        case _:
            frame.to_json(path, orient="records", lines=suffix == "jsonl")
    assert doubted(path) == [42 if suffix == "xlsx" else 41]


def test_every_row_of_pandas_description_is_asked_about_at_once(save):
    frame = pd.DataFrame(columns())
    path = save("r.csv", pd.concat([frame, frame.describe()]).to_csv(index=False))
    assert doubted(path) == list(range(42, 50))


def test_a_mean_above_the_examples_is_asked_about(save):
    scores = {name: [statistics.fmean(c), *c] for name, c in columns().items()}
    assert doubted(save("r.csv", table(scores))) == [2]


def test_each_cohorts_mean_is_asked_about_although_it_has_a_label(save):
    rows = [[f"t{n}", name, s] for name, c in columns().items() for n, s in enumerate(c)]
    rows += [["mean", name, round(statistics.fmean(c), 2)] for name, c in columns().items()]
    path = save("r.csv", delimited([["id", "label", "score"], *rows]))
    assert doubted(path, series=[SERIES]) == [82, 83]


def test_the_median_of_a_long_column_is_found(tmp_path):
    frame = pd.DataFrame(columns(100_021, 6))
    frame.loc[len(frame)] = frame.median()
    frame.to_parquet(tmp_path / "r.parquet")
    assert doubted(tmp_path / "r.parquet") == [100_022]


def test_a_row_can_be_skipped_or_kept(save):
    scores = {"marked": [6.25, 5.5, 3.5, 7.75, 5.75], "plain": [0.25, 4.5, -1.25, 0.75, 1.0625]}
    path = save("r.json", json.dumps(scores))
    assert "r.json, row 5: This looks like a summary" in refusal(path, series=TWO_COLUMNS)
    skipped, kept = (run(path, series=deciding(**{f: [5]})) for f in ("skip_rows", "keep_rows"))
    assert skipped["conditions"][0]["counts"] == {"tp": 3, "fn": 1, "fp": 1, "tn": 3}
    assert [(note["code"], note["condition"]) for note in skipped["notes"]] == [
        ("rows_left_out", None)
    ]
    assert (kept["conditions"][0]["counts"]["tp"], kept["notes"]) == (4, [])
    assert "has no row 6 to skip" in refusal(path, series=deciding(skip_rows=[6]))
    assert "both skipped and kept" in refusal(path, series=deciding(skip_rows=[5], keep_rows=[5]))


def test_a_match_that_may_well_be_chance_is_counted_with_a_note(save):
    path = save("r.json", json.dumps({"marked": [4.1, 5.2, 6.9, 4.6, 5.2], "plain": [0.5]}))
    result = run(path, series=TWO_COLUMNS)
    assert result["conditions"][0]["counts"]["tp"] == 5
    assert [note["code"] for note in result["notes"]] == ["last_row_may_be_summary"]


@pytest.mark.parametrize("score", [0, 1, 4.25, 5.123456789, 1e300, "inf"])
def test_a_constant_column_is_no_summary_of_itself(score, save):
    path = save("r.csv", table({"marked": [score] * 30, "plain": [0.5] * 30}))
    assert counts(path, series=TWO_COLUMNS)["tn"] == 30


HONEST = {
    "whole numbers": lambda chance: round(chance.gauss(2, 1.5)),
    "one decimal": lambda chance: round(chance.gauss(2, 1.5), 1),
    "two decimals": lambda chance: round(chance.gauss(2, 1.5), 2),
    "unrounded": lambda chance: chance.gauss(2, 1.5),
    "p-values": lambda chance: float(f"{chance.random() ** 8:.2g}"),
    "z-scores of one length": lambda chance: sum(chance.random() < 0.25 for _ in range(48)) / 3 - 4,
    "verdicts": lambda chance: chance.randrange(2),
}


@pytest.mark.parametrize("score", HONEST.values(), ids=HONEST)
def test_honest_random_tables_are_not_refused(score, save):
    chance = random.Random(14)
    for size in [3, 5, 10, 30, 100] * 4:
        scores = {name: [score(chance) for _ in range(size)] for name in ("marked", "plain")}
        assert doubted(save("r.json", json.dumps(scores))) == []


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("id,marked,plain\na,5,1\nb,6,2\nTotal,11,3\n", [4]),
        ("id,marked,plain\na,5,1\n\nMean:,5,1\n,,\n", [4]),
        ("id;marked;plain\n1;5;1\n2;6;2\nMittelwert;9,5;1,5\n", [4]),
        ("id,marked,plain\nt1,5,1\nt2,6,2\n,7.5,1.5\n", [4]),
        ("id,marked,plain\nt1,5,1\nt2,6,2\nSource: run 7,,\n", [4]),
        ("id,marked,plain\nt1,5,1\nt2,6,2\nConfidential,,\n", [4]),
        ("id,marked,plain\nt1,5,1\nt2,6,2\nt3,,\n", []),
        ("author,marked,plain\nAda,5,1\nBo,7,3\nCy,6,2\nMax,7,3\n", [5]),
        ("author,marked,plain\nAda,5,1\nBo,7,3\nCy,6,2\nMax,6,2\n", []),
        ("pooling,marked,plain\nmean,5,1\nmean,7,3\nmean,9,2\n", []),
        ("id,marked,plain\n" + "a,5,1\nb,7,2\nc,9,1\nd,5,4\nMean,6,2\n" * 3, [6, 11, 16]),
    ],
)
def test_a_label_or_the_ids_stopping_give_a_row_away(content, rows, save):
    assert doubted(save("r.csv", content)) == rows


def test_a_summary_is_the_cause_of_its_missing_id(save):
    path = save("r.csv", "id,marked,plain\nt1,5,1\nt2,6,2\n,5.5,1.5\n")
    assert doubted(path, series=deciding(id=["id"])) == [4]


def test_a_filter_hides_a_summary_only_if_it_leaves_it_out(save):
    path = save("r.csv", "id,set,marked,plain\na,en,5,1\nb,de,6,2\nMean,de,9,1\n")
    assert doubted(path, series=deciding(where={"set": ["de"]})) == [4]
    assert doubted(path, series=deciding(where={"set": ["en"]})) == []


@pytest.mark.parametrize("decimals", [3, 17])
@pytest.mark.parametrize("statistic", [statistics.fmean, sum])
@pytest.mark.parametrize(("closed", "rows"), [((1, 1, 1), [17, 33, 49]), ((1, 0, 0), [17])])
def test_an_unlabelled_subtotal_is_asked_about(closed, rows, statistic, decimals, save):
    scores = {"marked": [], "plain": []}
    for seed, has_subtotal in enumerate(closed):
        for name, batch in columns(15, seed=seed).items():
            scores[name] += batch + [round(statistic(batch), decimals)] * has_subtotal
    path = save("r.csv", table(scores))
    assert doubted(path) == rows
    assert sum(counts(path, series=deciding(skip_rows=rows)).values()) == 90


def test_a_code_for_no_score_is_refused_unless_its_row_is_kept(save):
    scores = columns()
    scores["marked"][7] = -999
    path = save("r.csv", table(scores))
    assert "row 9, column 'marked': -999 is far" in refusal(path, series=TWO_COLUMNS)
    assert run(path, series=deciding(keep_rows=[9]))


def test_999_among_large_scores_is_a_score(save):
    assert run(save("r.csv", "marked,plain\n999,3\n640,12\n811,7\n"), series=TWO_COLUMNS)


def test_lists_in_many_rows_get_a_note_and_those_of_tokens_are_refused(save):
    def lines(name):
        rows = ({name: columns(5, seed=n)["marked"], "plain": n / 7} for n in range(4))
        return save("r.jsonl", "\n".join(map(json.dumps, rows)))

    notes = run(lines("marked"), series=TWO_COLUMNS)["notes"]
    assert "lists_read_as_rows" in [note["code"] for note in notes]
    per_token = [TWO_COLUMNS[0] | {"score": "z_score_at_T"}, TWO_COLUMNS[1]]
    assert "each token" in refusal(lines("z_score_at_T"), series=per_token)
