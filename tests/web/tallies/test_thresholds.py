"""Rates, doubted rows, encodings, the chart, and counting the same files again."""

from records.models import Evaluation
from tests.tally.files import COUNTS, CSV, delimited
from tests.web.tallies.steps import BLANK, CASES, OPERATOR, file
from tests.web.tallies.test_accepting import INTO, SAME, kgw

RATE = "Or a false-positive rate"
KEEP = "Keep the files"
CALIBRATED = delimited(
    [
        ["label", "condition", "score"],
        *(["marked", "test", score] for score in (9, 7)),
        *(["plain", "test", score] for score in (8.5, 0)),
        *(["plain", "held", score] for score in range(10)),
    ]
)


def test_a_rate_gives_the_draft_its_value_target_and_how_it_was_chosen(tab, newsroom):
    newsroom.draft({"title": "Mine", "threshold": {"chosen_on": "fixed_in_advance"}})
    tab.to_threshold().choose(OPERATOR, "Above").type(RATE, "0.01").press("Count")
    assert "needs at least 100 controls" in tab.problems
    assert "set, not measured" in tab.type(RATE, "0.5").press("Count").words
    assert tab.choose(INTO, "Mine").save()["threshold"] == {
        "operator": ">",
        "value": -0.5,
        "target_false_positive_rate": 0.5,
        "chosen_on": "test_set",
    }


def test_calibration_texts_set_the_threshold_and_stay_on_offer(tab):
    tab.to_threshold(CALIBRATED).type(RATE, "0.1").choose("Calibration texts", "held")
    tab.count(value="", baseline="None").go("threshold")
    assert tab.answer("Calibration texts") == ["held"]
    saved = tab.press("Count").save()
    assert (saved["threshold"]["value"], saved["threshold"]["chosen_on"]) == (8, "separate_data")
    assert [each["name"] for each in saved["conditions"]] == ["test"]


def test_kept_files_are_counted_again_into_another_draft(tab, uploads):
    first = tab.to_threshold().count().tick(KEEP).save()
    [again] = [e["href"] for e in tab.elements if "at another threshold" in e.text and e["href"]]
    assert tab.go("counts").tick(KEEP).save() == first
    tab.open(again)
    second = tab.type("Threshold", "5").press("Count").type("Who applied", "The Daily").save()
    assert (first["conditions"][0]["counts"], "counted_by" in first) == (COUNTS, False)
    assert second["conditions"][0]["counts"] == {"tp": 1, "fn": 2, "fp": 0, "tn": 2}
    assert second["counted_by"] == "The Daily"
    assert Evaluation.objects.count() == 2
    assert not list(uploads.iterdir())


def test_a_second_count_keeps_the_last_steps_answers(tab):
    kgw(tab).type("Reason for", "Too short").tick(SAME).type("Who applied", "The Daily")
    tab.tick(KEEP).save()
    second = tab.go("threshold").type("Threshold", "5").press("Count").save()
    conditions = second["conditions"]
    assert (second["threshold"]["value"], second["counted_by"]) == (5, "The Daily")
    reasons = {item["reason"] for each in conditions for item in each.get("unresolved", ())}
    assert reasons == {"Too short"}
    assert {each["paired"]["same_examples"] for each in conditions[1:]} == {True}


def test_a_summary_row_is_a_question_whose_answer_lasts_and_can_be_changed(tab):
    tab.upload(file("w.csv", "id,z_wm,z_human\n1,5,1\n2,3,2\nMean,4.5,1.5\n")).press("Continue")
    tab.choose("Sort of text", "Watermarked", within="z_wm").choose(BLANK, "Unresolved")
    tab.choose("Sort of text", "Not", within="z_human").press("Continue").count()
    assert (tab.heading, tab.problems) == ("Are these rows examples?", "")
    assert "Say whether this row" in tab.press("Count").problems
    assert "1 row is skipped" in tab.choose("w.csv, row 4", "Skip").press("Count").words
    assert "1 row is skipped" in tab.go("meanings").press("Continue").press("Count").words
    tab.go("rows").choose("w.csv, row 4", "Count it").press("Count")
    assert tab.save()["conditions"][0]["counts"] == {"tp": 2, "fn": 1, "fp": 0, "tn": 3}


def test_garbled_names_are_put_right_by_choosing_the_encoding(tab):
    rows = "label,condition,score\nmarked,Перевод,5\nplain,Перевод,0\n".encode("cp1251")
    tab.upload(file("r.csv", rows)).choose("Encoding", "Cyrillic").press("Continue")
    tab.press("Continue").choose("“marked”", "Watermarked").choose("“plain”", "Not")
    tab.choose(BLANK, "Unresolved").press("Continue").count()
    assert (
        tab.client.get(f"/desk/tallies/{tab.tally_id}/mapping.json").json()["encoding"] == "cp1251"
    )
    assert tab.save()["conditions"][0]["name"] == "Перевод"


def test_the_chart_puts_a_tie_on_the_side_where_it_is_counted(tab):
    def described():
        return next(e["aria-label"] for e in tab.elements if e.tag == "svg" and e["role"] == "img")

    tab.to_threshold(CSV + "g,marked,inf,seven\n").count("Above", "4.5")
    assert "Watermarked: 2 lower, 2 higher; Controls: 2 lower, 0 higher" in described()
    assert "7 rows read" in tab.words
    tab.go("threshold").count("At or above", "4.5")
    assert "Watermarked: 1 lower, 3 higher" in described()


def test_p_values_are_drawn_on_a_logarithmic_scale(tab):
    tab.upload(file("kgw_long.csv"), mapping=CASES["low p-values are detections"]["mapping"])
    assert "the scale is logarithmic" in tab.words


def test_counting_only_the_baseline_again_asks_before_its_pairings_go(tab):
    kgw(tab).tick(SAME).save()
    tab.to_threshold().count(value="3").choose(INTO, "Untitled").press("Save to a draft")
    assert "compares 6 other conditions with the baseline" in tab.problems
    baseline, *others = tab.tick("Remove the draft’s").save()["conditions"]
    assert (baseline["counts"], len(others)) == (COUNTS, 6)
    assert not any("paired" in each for each in others)
