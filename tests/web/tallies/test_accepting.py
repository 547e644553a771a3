import hashlib
import json

from records.models import Evaluation
from records.selectors import evaluations
from records.services import review
from tests.newsroom import document
from tests.tally.files import COUNTS, CSV, run
from tests.web.drafting.tab import Tab
from tests.web.tallies.steps import CASES, SAME, Steps, file

ERRORS = """label,score,error
marked,9,
marked,,Too short
marked,,Not long enough
marked,,Timed out
plain,0,
plain,,Too short
"""
INTO = "Where should the counts go?"


def kgw(tab):
    return tab.upload(file("kgw_long.csv"), mapping=CASES["a real long file"]["mapping"])


def test_reasons_can_be_reworded_and_merged_but_not_left_blank(tab):
    tab.to_threshold(ERRORS).count()
    [first, second, third] = [each for each in tab.inputs if each["name"].startswith("reason")]
    assert [each["value"] for each in (first, second, third)] == [
        "Not long enough",
        "Timed out",
        "Too short",
    ]
    tab.fill({first["name"]: " Too short", second["name"]: ""}).press("Save to a draft")
    assert (tab.status, tab.problems) == (422, "Reason for 1 text: Fill this in.")
    tab.fill({second["name"]: "The detector failed"})
    assert tab.save()["conditions"][0]["unresolved"] == [
        {"cohort": "positive", "reason": "Too short", "count": 2},
        {"cohort": "positive", "reason": "The detector failed", "count": 1},
        {"cohort": "control", "reason": "Too short", "count": 1},
    ]


def test_only_the_user_can_assert_that_the_examples_are_the_same(tab):
    assert "same_examples" not in kgw(tab).save()["conditions"][1]["paired"]
    assert kgw(tab).tick(SAME).save()["conditions"][1]["paired"]["same_examples"] is True


def test_the_preview_shows_unresolved_and_not_run_examples_apart_from_the_counts(tab):
    rows = [each.all_text() for each in kgw(tab).elements if each.tag == "tr"]
    [shorten] = [row for row in rows if row.startswith("shorten")]
    assert shorten.endswith("62 52.99% 55 3 0 0 0% 117 3 0 61 of 101 3 more unresolved")


def test_saving_twice_leads_to_the_one_draft(tab):
    preview = tab.to_threshold().count().address
    tab.save()
    again = tab.client.post(preview, tab.body, "application/x-www-form-urlencoded")
    assert again.url == tab.address
    assert Evaluation.objects.count() == 1


def test_counts_that_changed_in_another_window_are_shown_before_they_are_saved(tab, newsroom):
    tab.to_threshold().count()
    other = Steps(newsroom)
    other.tally_id = tab.tally_id
    other.go("threshold").count(value="5")
    assert tab.press("Save to a draft").status == 409
    assert not Evaluation.objects.exists()
    assert tab.save()["threshold"]["value"] == 5


def test_the_evidence_lasts_until_a_count_or_the_threshold_is_changed_by_hand(tab, newsroom):
    [before, *_] = kgw(tab).tick(SAME).save()["conditions"]
    digest = hashlib.sha256(file("kgw_long.csv").read()).hexdigest()
    assert before["evidence"] == [{"name": "kgw_long.csv", "sha256": digest, "rows": 1435}]
    form, draft_id = Tab(tab.address, newsroom.reporter), tab.address.split("/")[3]

    def with_evidence(answers):
        assert form.fill(answers).press("save").status == 200
        return [
            "evidence" in each for each in evaluations.get(draft_id).head.document["conditions"]
        ]

    assert with_evidence({"/title": "KGW", "/conditions/0/name": "Unedited"}) == [True] * 7
    assert with_evidence({"/conditions/6/counts/fn": "70"}) == [True] * 6 + [False]
    assert with_evidence({"/threshold/value": "4"}) == [False] * 7


def test_counts_can_join_a_draft_whose_descriptions_are_kept(tab, newsroom):
    described = {"key": "baseline", "name": "Unedited", "kind": "none"}
    typed = {"key": "c1", "name": "Typed", "counts": COUNTS}
    old = described | {"counts": {"tp": 99}, "not_run": {"positives": 5}}
    threshold = {"statistic": "z-score", "operator": ">"}
    newsroom.draft({"title": "Mine", "threshold": threshold, "conditions": [old, typed]})
    newsroom.draft({"title": "Theirs"}, by=newsroom.editor)
    assert "Theirs" not in tab.to_threshold().count().words
    saved = tab.choose(INTO, "Mine").save()
    assert saved["threshold"] == threshold | {"value": 4}
    counted, other = saved["conditions"]
    assert counted.items() >= (described | {"counts": COUNTS}).items()
    assert "not_run" not in counted
    assert other == typed


def test_counts_can_join_a_draft_that_was_returned(tab, newsroom):
    draft = newsroom.submit(newsroom.draft(document("kgw", title="Sent back")))
    newsroom.on_newest(review.send_back, draft, comment="Count them again.")
    assert kgw(tab).choose(INTO, "Sent back").save()["title"] == "Sent back"


def test_counting_the_same_file_again_keeps_its_evidence(tab):
    tab.to_threshold().count().save()
    tab.to_threshold().go("meanings").choose("What does a blank", "Not run").press("Continue")
    [condition] = tab.count().choose(INTO, "Untitled").save()["conditions"]
    assert condition["not_run"]["positives"] == 1
    assert condition["evidence"][0]["sha256"] == hashlib.sha256(CSV.encode()).hexdigest()


def test_counts_cannot_join_a_draft_with_another_threshold(tab, newsroom, uploads):
    newsroom.draft({"title": "Mine", "threshold": {"operator": ">=", "value": 4}})
    tab.to_threshold().count().choose(INTO, "Mine").press("Save to a draft")
    assert "That draft has a different threshold" in tab.problems
    assert tab.choose(INTO, "A new draft").save()["threshold"]["operator"] == ">"


def test_counts_made_on_the_evaluators_own_machine_can_start_a_draft(tab, tmp_path):
    (tmp_path / "scores.csv").write_text(CSV)
    printed = json.dumps(run(tmp_path / "scores.csv"))
    data = {"csrfmiddlewaretoken": tab["csrfmiddlewaretoken"], "text": printed}
    assert tab.client.post("/desk/evaluations/import", data).status_code == 302
    [condition] = Evaluation.objects.get().head.document["conditions"]
    assert (condition["counts"], condition["evidence"][0]["name"]) == (COUNTS, "scores.csv")


def test_conditions_described_by_hand_are_found_by_name_and_keep_their_keys(tab, newsroom):
    shorten = {"key": "c7", "name": "Shorten", "kind": "shortening", "software": "Scissors"}
    base = {"key": "c3", "name": "BASELINE", "kind": "none"}
    newsroom.draft({"title": "Mine", "conditions": [shorten, base]})
    first, second, *added = kgw(tab).choose(INTO, "Mine").save()["conditions"]
    assert first.items() >= shorten.items()
    assert (first["counts"]["tp"], first["paired"]["baseline"]) == (62, "c3")
    assert second.items() >= base.items()
    assert [each["key"] for each in added] == ["c8", "c9", "c10", "c11", "c12"]


def test_counting_again_keeps_the_typed_reason_why_texts_were_not_run(tab, newsroom):
    old = {"key": "c1", "name": "baseline", "not_run": {"positives": 5, "reason": "No budget"}}
    newsroom.draft({"title": "Mine", "conditions": [old]})
    tab.to_threshold().go("meanings").choose("What does a blank", "Not run").press("Continue")
    [condition] = tab.count().choose(INTO, "Mine").save()["conditions"]
    assert condition["not_run"] == {"positives": 1, "controls": 0, "reason": "No budget"}
