import re

import pytest

from records.domain.wording.findings import findings
from records.services import notices
from tests.newsroom import document
from tests.web.public.documents import condition, reported
from tests.web.public.reading import export_of


def short(data, index=0, **page):
    return findings(export_of(data) | page)[index]["short"]


def test_every_kgw_condition_fits_sixty_words_in_sentences_of_forty():
    found = findings(export_of(document("kgw")))
    assert len(found) == 7
    for each in found:
        assert len(each["short"].split()) <= 60
        assert all(len(part.split()) <= 40 for part in re.split(r"\. ", each["short"]))


def test_it_names_who_when_what_both_counts_and_what_was_left_out():
    assert short(document("kgw", tested_by="A lab"), 2) == (
        "A lab tested KGW green list on distilbert/distilgpt2, revision 2290a62, on 2 January "
        "2027. At z-score > 3, the test reportedly detected 62 of 117 watermarked excerpts after "
        "the edit “Shortened to an alert” and wrongly flagged 0 of 117 controls, though errors "
        "remain possible. Another 3 watermarked texts and 3 controls got no result."
    )
    assert short(document("kgw"), 5).endswith(
        "1 of 55 controls. It left out 125 texts (Only texts of 60 tokens or more were summarised)."
    )


def test_a_scenario_is_called_invented_in_the_sentence_that_has_its_counts():
    assert short(document(changes={"/generator/scheme": "SynthID"})) == (
        "In an illustrative scenario, invented and not measured, the test detected 60 of 100 "
        "watermarked texts after the edit “Edited” and wrongly flagged 2 of 100 controls."
    )


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"/relationship": "vendor"}, "It was the vendor’s own test."),
        ({"/counted_by": "The Gazette"}, "The Gazette applied the threshold and did the counting."),
        ({"/counted_by": "undisclosed"}, "Someone other than the tester applied"),
        ({"/threshold": "undisclosed"}, "At an unstated threshold,"),
        ({"/conditions/0/kind": "undisclosed"}, "in the condition “Paraphrase c1”"),
        ({"/conditions/0/controls_transformed": False}, "1 of 10 unedited controls"),
        ({"/conditions/0/texts": "mixed_source"}, "mixed writing from more than one source"),
        (
            {"/threshold/chosen_on": "test_set", "/threshold/target_false_positive_rate": 0.1},
            "false-positive rate of 10%, which was set, not measured.",
        ),
    ],
)
def test_what_changes_the_meaning_is_kept(changes, phrase):
    plain = reported(condition("c1", 6, 4, 1, 9))
    assert phrase not in short(plain)
    assert phrase in short(document("kgw", {"/conditions": plain["conditions"]} | changes))


@pytest.mark.parametrize(
    ("departures", "cautions", "ending"),
    [
        ([], [], "It follows a plan published on 1 December 2026, with no departures."),
        ([{}, {}], [], "It follows a plan published on 1 December 2026, with 2 departures."),
        ([{}], [{"code": "tested_before_plan"}], "the test, on 1 December 2026 (1 departure)."),
    ],
)
def test_both_forms_give_a_plans_date_and_departures(departures, cautions, ending):
    plan = {"published_at": "2026-12-01T12:00:00Z", "departures": departures}
    first = findings(export_of(document("kgw")) | {"plan": plan, "cautions": cautions})[0]
    assert first["short"].endswith(ending)
    assert first["full"].endswith(ending)


def test_the_api_quotes_the_record_as_it_stands_today(client, newsroom):
    record = newsroom.publish(document("kgw"))
    address = f"/api/v1/records/{record.pk}/findings"
    results = client.get(address).json()["results"]
    assert [list(each) for each in results] == [["key", "short", "full"]] * 7
    assert "104 of 120" in results[0]["short"]
    newsroom.act(notices.withdraw, record, reason="Two keys were mixed.")
    [first, *_] = client.get(address).json()["results"]
    assert first["short"].startswith("This is from a withdrawn record.")
    assert client.get(f"/api/v1/records/{newsroom.draft().pk}/findings").status_code == 404


def test_the_api_never_words_a_claim_as_a_test(client, newsroom):
    record = newsroom.publish(document("claim"))
    results = client.get(f"/api/v1/records/{record.pk}/findings").json()["results"]
    assert results
    assert all(each["short"].startswith("In an unverified claim") for each in results)
