import io
from datetime import timedelta

import pandas
import pytest
from django.utils import timezone

from records.services import notices, review
from tests.newsroom import document
from tests.web.reading import at, words


def actions(client, url, **query):
    return [entry.action for entry in client.get(url, query).context["page"].items]


def test_the_log_is_filtered_by_evaluation_person_action_and_date(newsroom, reporter):
    url = at("evaluation_log", newsroom.publish())
    newsroom.draft()
    today = timezone.localdate()
    everything = ["approved", "submitted", "created"]
    assert actions(reporter, url) == everything
    assert actions(reporter, url, person="editor") == ["approved"]
    assert actions(reporter, at("change_log"), action="created") == ["created", "created"]
    assert actions(reporter, url, since=today - timedelta(1), until=today) == everything
    assert actions(reporter, url, since=today + timedelta(1)) == []


def test_paging_keeps_the_filter_and_the_download_has_every_page(newsroom, reporter):
    for _ in range(52):
        newsroom.draft({})
    first = reporter.get(at("change_log"), {"action": "created"})
    cursor = first.context["page"].cursor
    assert f"?action=created&amp;cursor={cursor}" in first.text
    assert len(actions(reporter, at("change_log"), action="created", cursor=cursor)) == 2
    assert f'{at("change_log_csv")}?action=created"' in first.text
    download = reporter.get(at("change_log_csv"), {"action": "created"})
    assert len(pandas.read_csv(io.BytesIO(download.getvalue()))) == 52


def test_the_download_keeps_a_formula_as_text(newsroom, reporter):
    record = newsroom.publish()
    newsroom.act(notices.add_note, record, text='=SUM(1,"2")\nمرحبا')
    download = reporter.get(at("evaluation_log_csv", record))
    newest = pandas.read_csv(io.BytesIO(download.getvalue())).iloc[0]
    assert (newest["byline"], newest["edition"]) == ("The editor", 1)
    assert newest["comment"] == '\'=SUM(1,"2")\nمرحبا'


@pytest.mark.parametrize("name", ["change_log", "change_log_csv"])
@pytest.mark.parametrize("query", [{"since": "soon"}, {"person": "\0"}, {"action": "x"}])
def test_a_bad_filter_is_explained_and_not_ignored(reporter, name, query):
    page = reporter.get(at(name), query)
    assert page.status_code == 422
    assert "There is a problem" in words(page)


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York"])
def test_the_furthest_dates_are_answered(reporter, settings, zone):
    settings.TIME_ZONE = zone
    page = reporter.get(at("change_log"), {"since": "0001-01-01", "until": "9999-12-31"})
    assert page.status_code == 422


def test_a_scenario_is_marked_wherever_staff_see_its_title(newsroom, reporter, editor):
    scenario = newsroom.submit(newsroom.draft(document(title="Acme fails")))
    newsroom.on_newest(review.send_back, scenario, comment="Not yet.")
    other = newsroom.draft(document("kgw", summary="Acme fails"))
    for page in (
        reporter.get(at("desk")),
        reporter.get(at("change_log")),
        editor.post(at("redact_evaluation", other), {"text": "Acme"}),
    ):
        assert "Acme fails Illustrative" in words(page)
    assert "<title>Illustrative: Acme fails" in reporter.get(at("evaluation", scenario)).text


def test_a_superseded_record_links_to_its_rerun(newsroom, reporter):
    earlier = newsroom.publish()
    rerun = newsroom.publish(document(supersedes=earlier.pk))
    page = reporter.get(at("evaluation_log", earlier))
    assert f'Replaced by <a href="{at("evaluation", rerun)}">' in page.text
