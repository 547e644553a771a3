import pytest

from records.domain.wording import sentences
from records.domain.wording.findings import findings
from records.web import charts
from tests.newsroom import document
from tests.web.public.documents import RIGHT_TO_LEFT, condition, lost_to_scoring, reported
from tests.web.public.reading import export_of, rendered
from tests.web.reading import words


def said(data, index=0, **page):
    return findings(export_of(data) | page)[index]["full"]


def test_a_sentence_carries_the_whole_scope_and_every_denominator():
    assert said(document("kgw", tested_by="A lab"), 2) == (
        "According to an independent test of KGW green list on distilbert/distilgpt2, revision "
        "2290a62 (News-style continuations on 12 beats; English), run by A lab on 2 January 2027, "
        "transformers WatermarkDetector 5.27.1 (z-score > 3) detected 62 of 117 watermarked texts "
        "(52.99%) after the edit “Shortened to an alert” and wrongly flagged 0 of 117 controls "
        "(0%, which does not show a rate of zero); of the texts it had detected before the edit, "
        "it detected 61 of 101 (60.40%) afterwards, not counting 3 more that could no longer be "
        "scored; in all, 3 watermarked texts and 3 controls got no result and the rates leave them "
        "out; the texts were excerpts."
    )


def test_full_retention_comes_with_the_texts_that_could_no_longer_be_scored():
    sentence = said(lost_to_scoring())
    assert "71 of 71 (100%)" in sentence
    assert "not counting 9 more that could no longer be scored" in sentence


def test_a_subset_comes_with_its_whole_reason():
    reason = "Only long texts were run, " * 20 + "and no others"
    not_run = {"positives": 5, "controls": 0, "reason": reason}
    assert f"subset of the texts ({reason})" in said(
        reported(condition("c1", 6, 4, 1, 9, not_run=not_run))
    )


def test_a_scenario_is_marked_and_names_no_provider():
    sentence = said(document(changes={"/generator/scheme": "SynthID"}))
    assert sentence.startswith("In an illustrative scenario, invented and not measured")
    assert "SynthID" not in sentence


def test_a_vendors_bare_claim_says_what_is_not_known():
    hidden = dict.fromkeys(("generator", "detector", "threshold", "population"), "undisclosed")
    data = reported(condition("c1", 9, 1, 1, 9), relationship="vendor", tested_on="2026-08")
    assert said(data | hidden | {"tested_by": "Acme"}).startswith(
        "According to a vendor’s own test of an unnamed watermark on an unnamed model (texts not "
        "described), run by Acme in August 2026, an unnamed detector (threshold not stated) "
    )


def test_totals_without_the_overlap_claim_no_retention():
    paired = {"same_examples": True, "detected_before": 90}
    sentence = said(reported(condition("c1", 60, 40, 2, 98, paired=paired)))
    assert sentence.endswith("; among 100 paired texts, detections went from 90 to 60.")


def test_cohorts_with_no_result_have_no_rate():
    unresolved = [
        {"cohort": cohort, "reason": "Too short", "count": 1} for cohort in ("positive", "control")
    ]
    sentence = said(reported(condition("c1", 0, 0, 0, 0, unresolved=unresolved)))
    assert "could score none of the watermarked texts" in sentence
    assert "%" not in sentence


def test_an_interval_stands_beside_its_rate():
    data = reported(condition("c1", 60, 40, 0, 100), independent_trials=True)
    assert "(0%, which does not show a rate of zero; 95% interval 0% to 3.70%)" in said(data)


def test_unedited_controls_and_a_tuned_threshold_are_admitted():
    data = reported(condition("c1", 6, 4, 1, 9, controls_transformed=False))
    data["threshold"]["chosen_on"] = "test_set"
    assert said(data).endswith(
        "1 of 10 unedited controls (10%); the threshold was chosen on these same texts."
    )


def test_a_threshold_of_zero_is_stated():
    assert "(z-score > 0)" in said(document("kgw", {"/threshold/value": 0}))


@pytest.mark.parametrize(
    ("page", "opening"),
    [
        ({"status": "withdrawn"}, "a withdrawn record"),
        ({"superseded_by": "abc"}, "a superseded record"),
        ({"edition": 1, "latest_edition": 2}, "an out-of-date record"),
    ],
)
def test_a_quote_from_a_record_that_no_longer_stands_says_so(page, opening):
    assert said(document("kgw"), **page).startswith(f"According to {opening} of an independent")


def test_right_to_left_text_cannot_reorder_the_numbers_after_it():
    sentence = said(reported(condition("c1", 6, 4, 1, 9, name=f"\u2069{RIGHT_TO_LEFT}")))
    assert f"“\u2068{RIGHT_TO_LEFT}\u2069”" in sentence


def test_a_pairing_of_a_few_texts_says_how_few_wherever_it_appears():
    counts = dict.fromkeys(("size", "detected_before", "detected_after", "detected_both"), 20)
    data = reported(condition("c1", 60, 40, 2, 98, paired={"same_examples": True} | counts))
    covered = "overs only 20 of the 100 scored watermarked texts"
    assert f"20 of 20 (100%) afterwards, in a comparison that c{covered}" in said(data)
    page = words(rendered("{% results export %}", export=export_of(data)))
    assert f"20 of 20 earlier detections kept C{covered}" in page
    assert covered in words(charts.picture(export_of(data), "pairs").decode())


@pytest.mark.parametrize(
    ("fields", "phrase"),
    [
        ({"kind": "none", "name": "Long texts"}, "with no editing (“Long texts”) and"),
        ({"kind": "none", "name": "Unedited"}, "with no editing and"),
        ({"texts": "mixed_source"}, "; the texts mixed writing from more than one source."),
    ],
)
def test_a_sentence_says_which_texts_were_scored(fields, phrase):
    assert phrase in said(reported(condition("c1", 6, 4, 1, 9, **fields)))


def test_an_unnamed_condition_is_numbered_as_in_the_form():
    assert [sentences.name_of({"key": key}) for key in ("c2", "cut")] == ["Condition 2", "cut"]


@pytest.mark.parametrize("kind", ["undisclosed", None])
@pytest.mark.parametrize("name", ["As claimed", "Unedited"])
def test_no_edit_is_asserted_or_denied_unless_the_record_states_one(kind, name):
    paired = {"same_examples": True, "detected_before": 995, "detected_both": 990}
    fields = {"kind": kind, "name": name, "paired": paired, "controls_transformed": False}
    data = reported(condition("c1", 990, 10, 1, 999, **fields), title="A claim")
    assert f"(99%) in the condition “{name}” and" in said(data)
    assert "edit" not in said(data).replace(name, "")
    for chart in charts.below_the_table(export_of(data)):
        assert "edit" not in f"{chart.explanation} {chart.rows}".replace(name, "")


@pytest.mark.parametrize(("chosen_on", "was_set"), [("test_set", True), ("separate_data", False)])
def test_a_false_positive_rate_that_the_threshold_was_tuned_to_is_no_measurement(
    chosen_on, was_set
):
    data = reported(condition("c1", 6, 4, 1, 99))
    data["threshold"] |= {"chosen_on": chosen_on, "target_false_positive_rate": 0.01}
    assert ("false-positive rate of 1%, which was set, not measured" in said(data)) == was_set


@pytest.mark.parametrize(
    ("counted_by", "credited"),
    [("The Gazette", "The Gazette"), ("undisclosed", "someone other than the tester")],
)
def test_the_tester_is_not_credited_with_someone_elses_counts(counted_by, credited):
    sentence = said(document("kgw", tested_by="A lab", counted_by=counted_by))
    assert sentence.startswith(
        f"According to counts by {credited}, who applied the threshold to scores from an "
        "independent test of KGW green list"
    )
    assert "run by A lab" in sentence
