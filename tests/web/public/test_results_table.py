import re

import pytest

from records.domain.wording.formatting import expected
from records.services import notices, redaction
from tests.newsroom import document
from tests.web.public.documents import condition, lost_to_scoring, reported
from tests.web.public.reading import export_of, rendered
from tests.web.reading import at, words


def findings(data):
    return words(rendered("{% results export %}", export=export_of(data)), "findings")


def test_a_row_leads_with_its_counts_and_marks_its_cautions():
    assert (
        "Shortened to an alert Cautions 1, 2 62 of 117 52.99% 51.67% to 54.17% counting those with "
        "no result 0 of 117 0% 0% to 2.50% counting those with no result 61 of 101 60.40% 3 more "
        "could no longer be scored"
    ) in findings(document("kgw"))


def test_a_caution_is_stated_once_and_names_its_conditions():
    page = words(rendered("{% record_body export %}", export=export_of(document("kgw"))))
    assert page.count("That does not show a false-positive rate of zero") == 1
    assert (
        "detection is right. Unedited; House formatting; Shortened to an alert; Light copy-edit; "
        "Upper case for a ticker; Translated into German."
    ) in page


def test_the_baseline_comes_first_and_the_rest_keep_their_order():
    edits = [condition("c1", 2, 8, 1, 9), condition("c2", 8, 2, 1, 9)]
    table = findings(reported(*edits, condition("c3", 5, 5, 1, 9, kind="none")))
    assert re.findall(r"Paraphrase (c\d)", table) == ["c3", "c1", "c2"]


def test_a_column_with_nothing_in_it_is_left_out():
    assert "No result" in findings(lost_to_scoring())
    assert not re.search("No result|kept", findings(reported(condition("c1", 6, 4, 1, 9))))


def test_totals_without_the_overlap_keep_nothing():
    paired = {"same_examples": True, "detected_before": 90}
    table = findings(reported(condition("c1", 60, 40, 2, 98, paired=paired)))
    assert "Not known 90 detected before" in table


@pytest.mark.parametrize(
    ("number", "shown"),
    [(1980.0000000001, "1,980"), (516.67, "about 517"), (0.6, "fewer than 1"), (0, "0")],
)
def test_a_projected_number_of_texts_has_no_decimals(number, shown):
    assert expected(number) == shown


def test_a_threshold_fixed_in_advance_is_the_evaluators_word(client, newsroom):
    page = client.get(at("record", newsroom.publish(document("kgw"))))
    assert "in advance, the evaluator says" in words(page, "context")


def test_records_of_the_same_scores_link_to_each_other_by_date(client, newsroom):
    paper = {"reported_in": "https://example.org/paper"}
    file = {"/conditions/0/evidence": [{"name": "a.csv", "sha256": "ab" * 32, "rows": 240}]}
    first = newsroom.publish(document("kgw", file, title="First", **paper))
    recount = newsroom.publish(document("kgw", file | {"/threshold/value": 4}, title="Recount"))
    sibling = newsroom.publish(document("kgw", title="Sibling", **paper))
    newsroom.publish(document("kgw", title="Stranger"))
    newsroom.draft(document("kgw", title="Embargoed", **paper))
    newsroom.act(notices.withdraw, sibling, reason="A mistake.")

    def related(record):
        return re.sub(r"\d+ \w+ \d{4}\. ", "", words(client.get(at("record", record)), "related"))

    assert related(first) == (
        "Related records Sibling Withdrawn Reported in the same place, at z-score > 3. "
        "Recount Counted from the same file, at z-score > 4."
    )
    assert related(recount) == "Related records First Counted from the same file, at z-score > 3."
    newsroom.act(redaction.redact_evaluation, first, text="/paper", reason="A private address.")
    assert related(sibling) == ""
