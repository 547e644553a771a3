import pytest

from records.domain.refusals import Forbidden
from records.models import ChangeLogEntry, Export, Job
from records.selectors import ledger
from records.services import exports, installation, notices, publisher
from records.services.verification import inside
from tests.api.clients import Api, errors
from tests.newsroom import document

GAZETTE = {"name": "The Gazette", "corrections_contact": "fix@example.org", "licence": "CC-BY-4.0"}
QUESTION = "Should the records carry the new address"


@pytest.fixture
def admin(newsroom, client):
    client.force_login(newsroom.admin.user)
    return client


def test_new_details_reach_every_current_export_once_and_change_no_edition(newsroom):
    records = [newsroom.publish(), newsroom.publish()]
    newsroom.act(notices.withdraw, records[1], reason="A duplicate.")
    api, size = Api(newsroom.token(newsroom.admin)), ledger.size()
    for _ in range(2):
        assert api.put("publisher", GAZETTE).json() == GAZETTE
    newsroom.work()
    assert [newsroom.export(record)["publisher"] for record in records] == [GAZETTE] * 2
    added = [(entry["action"], entry["edition"]) for entry in newsroom.entries()[size:]]
    assert added == [("regenerated", 1)] * 2
    assert api.get("publisher").json() == GAZETTE
    assert ChangeLogEntry.objects.filter(action="publisher_changed").count() == 1
    assert inside.verify().faults == []


def test_a_calculation_carries_the_details_that_an_admin_gave(newsroom):
    publisher.change(data=GAZETTE, actor=newsroom.admin)
    assert Api().post("calculate", document()).json()["publisher"] == GAZETTE


def test_details_that_change_during_a_batch_are_not_lost(newsroom, monkeypatch):
    record, render = newsroom.publish(), exports.render
    publisher.change(data={"name": "First"}, actor=newsroom.admin)

    def render_then_change(*arguments):
        rendered = render(*arguments)
        monkeypatch.undo()
        publisher.change(data=GAZETTE, actor=newsroom.admin)
        return rendered

    monkeypatch.setattr(exports, "render", render_then_change)
    newsroom.work()
    newsroom.work()
    assert newsroom.export(record)["publisher"] == GAZETTE


def test_only_an_admin_changes_them_and_a_name_is_needed(newsroom):
    with pytest.raises(Forbidden):
        publisher.change(data=GAZETTE, actor=newsroom.editor)
    api = Api(newsroom.token(newsroom.admin))
    assert errors(api.put("publisher", {"licence": "CC0-1.0"})) == [("/name", "required")]


def test_the_environment_wins(newsroom, admin, settings):
    settings.PUBLISHER_FROM_ENVIRONMENT = {"name": "The Herald"}
    assert publisher.change(data=GAZETTE, actor=newsroom.admin) == GAZETTE | {"name": "The Herald"}
    assert admin.post("/desk/publisher", {"licence": "CC0-1.0"}).status_code == 302
    assert newsroom.export(newsroom.publish())["publisher"] == {
        "name": "The Herald",
        "corrections_contact": None,
        "licence": "CC0-1.0",
    }


def test_the_admin_is_asked_for_the_details_and_pages_then_state_the_terms(newsroom, admin):
    pages = ["/api", f"/records/{newsroom.publish().pk}"]
    assert "Who publishes this register?" in admin.get("/desk").text
    assert all("not granted any terms of reuse" in admin.get(page).text for page in pages)
    admin.post("/desk/publisher", GAZETTE)
    desk = admin.get("/desk").text
    assert "Who publishes this register?" not in desk
    assert QUESTION not in desk
    assert all("these terms: <bdi>CC-BY-4.0" in admin.get(page).text for page in pages)
    assert "The Gazette" in admin.get("/corrections.atom").text


def test_a_new_address_changes_nothing_until_an_admin_agrees(newsroom, admin, settings):
    record = newsroom.publish()
    assert QUESTION not in admin.get("/desk").text
    settings.SITE_URL = "https://tests.example.org"
    installation.install()
    assert QUESTION in admin.get("/desk").text
    assert (ledger.size(), Job.objects.filter(kind="regenerate").count()) == (1, 0)

    admin.post("/desk/publisher/regenerate")
    newsroom.work()
    assert newsroom.export(record)["url"] == f"https://tests.example.org/records/{record.pk}"
    assert QUESTION not in admin.get("/desk").text


def test_declining_lasts_until_the_address_changes_again(newsroom, admin, settings):
    newsroom.publish()
    settings.SITE_URL = "https://trial.example.org"
    admin.post("/desk/publisher/keep")
    assert QUESTION not in admin.get("/desk").text
    assert "1 record still carries" in admin.get("/desk/publisher").text
    settings.SITE_URL = "https://tests.example.org"
    assert QUESTION in admin.get("/desk").text
    assert ledger.size() == 1


def test_private_text_in_earlier_details_can_be_redacted_from_every_edition(newsroom, admin):
    publisher.change(data=GAZETTE | {"corrections_contact": "Ring Zelda"}, actor=newsroom.admin)
    record = newsroom.correct(newsroom.publish(), document(title="Two"))
    api, request = Api(newsroom.token(newsroom.admin)), {"text": "zelda", "reason": "A name."}
    assert errors(api.post("publisher/redact", request)) == [("/text", "invalid")]
    publisher.change(data=GAZETTE, actor=newsroom.admin)
    assert api.post("publisher/redact/preview", {"text": "zelda"}).json() == {"exports": [0, 1]}

    assert "2 stored exports will be erased" in admin.post("/desk/publisher/redact", request).text
    assert ledger.size() == 2
    assert admin.post("/desk/publisher/redact", request | {"previewed": "zelda"}).status_code == 302
    assert not any(b"Zelda" in bytes(export.body or b"") for export in Export.objects.all())
    first = api.get(f"records/{record.pk}/editions/1").json()
    assert first["publisher"]["corrections_contact"] == "Ring [redacted]"
    assert newsroom.export(record)["publisher"] == GAZETTE
    assert inside.verify().faults == []


def test_readers_see_new_terms_at_once(newsroom, client):
    page = f"/records/{newsroom.publish().pk}"
    assert "CC-BY-4.0" not in client.get(page).text
    publisher.change(data=GAZETTE, actor=newsroom.admin)
    assert "CC-BY-4.0" in client.get(page).text
