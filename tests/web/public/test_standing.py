"""Public pages say where a record stands today, whichever edition they show."""

from unittest.mock import patch

import pytest

from records.models import ReaderReport
from records.selectors import records
from records.services import drafting, notices, reports
from tests.newsroom import READER, document, refusal
from tests.web.public.documents import condition, reported
from tests.web.public.reading import dataset
from tests.web.reading import REPORT, TP, at, hidden, words

UNCONFIRMED = "An editor has not yet confirmed"


def runs(newsroom, count):
    chain = [newsroom.publish()]
    while len(chain) < count:
        chain.append(newsroom.publish(document(supersedes=chain[-1].pk)))
    return chain


def successors(newsroom, chain):
    """Each run's `superseded_by`, as a run number."""
    numbers = {run.pk: number for number, run in enumerate(chain, 1)}
    return [numbers.get(newsroom.export(run)["superseded_by"]) for run in chain]


def withdraw(newsroom, record):
    newsroom.act(notices.withdraw, record, reason="The wrong key.")


def test_a_record_points_to_its_nearest_standing_rerun(newsroom):
    chain = runs(newsroom, 4)
    withdraw(newsroom, chain[1])
    assert successors(newsroom, chain) == [3, 3, 4, None]
    withdraw(newsroom, chain[2])
    assert successors(newsroom, chain) == [4, 4, 4, None]
    newsroom.correct(chain[3], document())
    assert successors(newsroom, chain) == [None] * 4


def test_a_rerun_of_a_withdrawn_rerun_takes_its_place_unless_a_nearer_one_stands(newsroom):
    chain = runs(newsroom, 2)
    withdraw(newsroom, chain[1])
    chain += [newsroom.publish(document(supersedes=run.pk)) for run in chain]
    assert successors(newsroom, chain) == [3, 4, None, None]
    withdraw(newsroom, chain[2])
    assert successors(newsroom, chain) == [4, 4, None, None]


@pytest.mark.parametrize("end", ["confirmed", "withdrawn"])
def test_an_old_edition_stops_waiting_for_a_confirmation_when_the_record_does(
    newsroom, client, end
):
    record = newsroom.publish()
    newsroom.review_source("kirchenbauer-watermark", "changed")
    newsroom.work()
    newsroom.correct(record, document(changes={TP: 61}))
    pages, stored = (
        (at("record_edition", record, 1), at("record", record)),
        records.edition(record.pk, 1),
    )
    assert all(UNCONFIRMED in words(client.get(page)) for page in pages)

    if end == "confirmed":
        newsroom.act(notices.confirm, record, note="It stands.")
    else:
        withdraw(newsroom, record)
    for page in (*pages, at("record_chart", record, 1, "rates")):
        assert "not yet confirmed" not in words(client.get(page))
    assert records.edition(record.pk, 1) == stored


def test_an_old_edition_shows_a_source_that_changed_after_it_was_replaced(newsroom, client):
    record = newsroom.correct(newsroom.publish(), document(changes={TP: 61}))
    newsroom.review_source("kirchenbauer-watermark", "unavailable")
    newsroom.work()
    page = client.get(at("record_edition", record, 1))
    assert UNCONFIRMED in words(page)
    assert "Unavailable" in words(page, "sources")


def test_a_citation_says_that_its_edition_was_replaced_or_superseded(newsroom, client):
    def citation(number):
        return words(client.get(at("record_edition", record, number)), "use")

    record = newsroom.correct(newsroom.publish(), document(changes={TP: 61}))
    assert "since replaced by edition 2" in citation(1)
    assert "replaced" not in citation(2)
    newsroom.publish(document(supersedes=record.pk))
    assert "superseded by a rerun" in citation(2)


def test_a_chart_says_when_a_reader_chose_its_prevalence(newsroom, client):
    url = at("record_chart", newsroom.publish(), 1, "precision")
    assert "A reader chose the prevalence of 20%" in words(client.get(url, {"prevalence": "20%"}))
    assert "A reader chose" not in words(client.get(url))


def test_a_chart_draws_the_projection_that_was_published(newsroom, client):
    record = newsroom.publish()
    later = {"true_positives": 1, "false_positives": 1, "precision": 0.5, "precision_range": None}
    with patch("records.domain.method.metrics.projection", return_value=later):
        charts = words(client.get(at("record", record)), "charts")
    assert "At a hypothetical 1%23.26%" in charts.replace("% 23", "%23")
    assert "23.26% 600 1,980" in charts


@pytest.mark.parametrize(
    ("licence", "described"),
    [
        ("CC-BY-4.0", "https://spdx.org/licenses/CC-BY-4.0.html"),
        ("https://example.org/terms", "https://example.org/terms"),
        ("House terms", {"@type": "CreativeWork", "name": "House terms"}),
    ],
)
def test_search_engines_get_the_licence_as_schema_org_takes_it(
    newsroom, client, settings, licence, described
):
    settings.PUBLISHER = settings.PUBLISHER | {"licence": licence}
    assert dataset(client.get(at("record", newsroom.publish())))["license"] == described


def test_a_report_is_about_the_edition_that_was_read(newsroom, client, reporter):
    record = newsroom.correct(newsroom.publish(), document(changes={TP: 61}))
    url = f"{at('report_error', record)}?edition=1"
    assert url in client.get(at("record_edition", record, 1)).text
    client.post(url, hidden(client.get(url)) | REPORT)
    reporter.post(at("enter_report"), REPORT | {"record": at("record_edition", record, 1)})
    client.post(at("report_error", record), REPORT)
    assert [report.edition for report in ReaderReport.objects.order_by("pk")] == [1, 1, 2]
    assert client.post(url, REPORT | {"edition": 3}).status_code == 422


def test_a_report_is_not_answered_by_what_came_before_it(newsroom):
    record = newsroom.correct(newsroom.publish(), document(changes={TP: 61}))
    newsroom.correct(record, document(changes={TP: 62}))
    newsroom.act(notices.add_note, record, text="An older note.")
    report = reports.receive(record_id=record.pk, data=REPORT, client="", actor=READER)

    def close(**data):
        return reports.close(reference=report.reference, data=data, actor=newsroom.editor)

    for edition in (2, 3):
        assert refusal(close, outcome="corrected", edition=edition) == {("/edition", "invalid")}
    assert refusal(close, outcome="noted") == {("/outcome", "invalid")}
    newsroom.act(notices.add_note, record, text="An answer.")
    assert close(outcome="noted").outcome == "noted"


def test_a_pairing_stored_before_its_rule_is_refused_only_when_saved_again(newsroom, editor):
    paired = {"same_examples": True, "baseline": "c1", "detected_before": 104}
    data = reported(condition("c1", 104, 16, 1, 99), condition("c2", 50, 170, 1, 99, paired=paired))
    with patch("records.domain.documents.pairing.against_baseline", return_value=[]):
        record, draft = newsroom.publish(data), newsroom.draft(data)

    for view in ("evaluation", "edit_evaluation", "check_evaluation", "copy_evaluation"):
        assert editor.get(at(view, draft)).status_code == 200
    assert "the baseline missed only 16" in words(editor.post(at("copy_evaluation", record)))
    refused = {("/conditions/1/paired/detected_before", "impossible_pairing")}
    assert refusal(newsroom.submit, draft) == refusal(newsroom.save, record, data) == refused
    newsroom.on_newest(drafting.discard, draft)
    withdraw(newsroom, record)
    assert "do not agree with the baseline" in words(editor.get(at("record", record)))
