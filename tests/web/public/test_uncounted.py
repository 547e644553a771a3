"""Wherever a claim or a plan appears, it says what it is."""

import pytest

from records.services import notices
from tests.domain.documents import as_planned, edited
from tests.newsroom import document
from tests.web.reading import at, words


@pytest.mark.parametrize(
    ("name", "tag"), [("claim", "Claim, no counts"), ("plan", "Plan, not a result")]
)
def test_it_is_marked_in_lists_previews_and_feeds_and_has_no_chart(newsroom, client, name, tag):
    record = newsroom.publish(document(name))
    newsroom.correct(record, document(name, title="Title"))

    page = client.get(at("record", record))
    assert f'<meta property="og:title" content="{name.capitalize()}: Title">' in page.text
    assert '"Dataset"' not in page.text
    assert "<svg" not in page.text.partition("<main")[2]
    assert "Reported test" not in words(page)
    assert client.get(at("record_edition", record, 1)).status_code == 200
    assert f"History of a {name}" in words(client.get(at("record_history", record)))
    for chart in ("rates", "pairs", "precision", "bands", "lengths"):
        assert client.get(at("record_chart", record, 2, chart)).status_code == 404
    for path in ("/", f"/?input_basis={document(name)['input_basis']}", "/corrections"):
        assert tag in words(client.get(path))
    assert f"Correction ({name}): Title" in client.get("/corrections.atom").text


def test_a_claims_page_has_its_figures_their_checks_and_what_is_unanswered(newsroom, client):
    claim = newsroom.publish(document("claim", {"/claims/1/of": 5000, "/claims/2/of": 30}))
    page = client.get(at("record", claim))
    said = words(page, "claimed")
    assert "By The X-SIR project, 2024." in said
    assert "0.060 Detection rate (TPR, recall) Translation Out of 30" in said
    assert "Any count from 4,308 to 4,312 out of 5,000 watermarked texts would round" in said
    assert "No whole count out of 30 watermarked texts rounds to 0.060. Averaging" in said
    assert "86.2" not in said
    assert "Still needed: detector version." in words(page, "unanswered")
    assert "does not mean that they support the claim" in words(page, "sources")


def test_a_card_puts_a_caution_after_the_figure_that_it_is_about(newsroom, client):
    claim = newsroom.publish(document("claim", {"/claims/2/of": 30}))
    card = client.get(at("record_embed", claim)).text
    assert card.count("No whole count") == 1
    assert card.index("0.060") < card.index("No whole count") < card.index("0.769")


def test_a_claims_card_leads_with_the_claim_and_has_a_short_caution(newsroom, client):
    card = words(client.get(at("record_embed", newsroom.publish(document("claim")))))
    caution = "A claim, not a test: the source gives no counts and leaves context undisclosed."
    assert card.index("survives translation") < card.index(caution)
    assert "Undisclosed:" not in card


def test_a_plans_card_says_that_it_is_overdue_or_links_to_its_results(newsroom, client):
    plan = newsroom.overdue_plan()
    card = at("record_embed", plan)
    assert "Results were due by the end of June 2020" in words(client.get(card))
    test = newsroom.publish(edited({"/threshold/value": 2}, as_planned(follows_plan=plan.pk)))
    assert "Overdue" not in words(client.get(card))
    assert "Result. The result, with 1 departure from this plan." in words(client.get(card))
    assert at("record", test) in client.get(card).text
    newsroom.act(notices.withdraw, test, reason="The wrong key was used.")
    assert "Overdue" in words(client.get(card))
    assert "Withdrawn result. The result" in words(client.get(card))


def test_a_name_with_a_comma_is_closed_before_the_sentence_goes_on(newsroom, client):
    for name, field, verb in (("claim", "claimed_by", "stated"), ("plan", "tested_by", "set out")):
        record = newsroom.publish(document(name, **{field: "A lab, in Leeds"}))
        assert f"A lab, in Leeds, {verb}" in client.get(at("record_embed", record)).text


def test_a_plans_page_says_that_it_is_overdue_until_it_can_list_a_result(newsroom, client):
    plan = newsroom.overdue_plan()

    def results():
        return words(client.get(at("record", plan)), "results")

    assert "Overdue Results were due by the end of June 2020" in results()
    assert "Who will run the test" in words(client.get(at("record", plan)))
    changes = {"/threshold/value": 2, "/conditions/0/counts/tp": 90, "/conditions/2/key": "c9"}
    test = newsroom.publish(edited(changes, as_planned(follows_plan=plan.pk)))
    assert results() == "Results The result 4 departures from the first edition of this plan"

    against = words(client.get(at("record", test)), "plan")
    assert "not that no test had been run" in against
    assert "Threshold value 3 2" in against
    assert "Unedited: counts Watermarked examples: 120 Watermarked examples: 110" in against
    assert "Condition removed: Shortened to an alert" in against

    newsroom.act(notices.withdraw, test, reason="The wrong key was used.")
    assert "Overdue" in results()
    assert "The result Withdrawn" in results()


@pytest.mark.parametrize("name", ["claim", "plan"])
def test_an_editor_previews_it_as_what_it_is(newsroom, editor, name):
    draft = newsroom.submit(newsroom.draft(document(name)))
    assert f"A {name}, not a" in words(editor.get(at("review_evaluation", draft)))
