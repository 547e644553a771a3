"""A reader gets a kept copy of a public page, and can never tell."""

import gc
import re
import weakref
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.messages import INFO, Message
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import re_path, reverse
from django.utils import timezone

from dnwm import urls as site
from records.models import Publisher, Stamp
from records.selectors import stamp
from records.services import notices, previews, publisher, redaction, sources
from records.services.lock import writing
from records.web.people import demo
from records.web.public import page_cache, urls
from tests.newsroom import document
from tests.web.reading import TP, at

# The site as the demo has it.
urlpatterns = [*site.urlpatterns, re_path("act-as", demo.act_as, name="act_as")]

SOURCE = "kirchenbauer-watermark"
# Written without the lock, so a change to one of them renews no stamp.
UNLOCKED = {
    "django_session",
    "records_formsubmission",
    "records_heartbeat",
    "records_job",
    "records_notification",
    "records_tally",
}
CHANGES = {
    "publication": lambda room, record: room.publish(),
    "correction": lambda room, record: room.correct(record, document(changes={TP: 61})),
    "withdrawal": lambda room, record: room.act(notices.withdraw, record, reason="The wrong key."),
    "note": lambda room, record: room.act(notices.add_note, record, text="A reader asked."),
    "redaction": lambda room, record: room.act(
        redaction.redact_evaluation, record, text="Marchetti", reason="A private name."
    ),
    "rerun": lambda room, record: room.publish(document(supersedes=record.pk)),
    "source review": lambda room, record: room.review_source(SOURCE, "changed"),
    "source correction": lambda room, record: sources.correct(
        slug=SOURCE, data={"title": "Another title", "reason": "Mistyped."}, actor=room.editor
    ),
    "publisher": lambda room, record: publisher.change(
        data={"name": "The Courier"}, actor=room.admin
    ),
}


@pytest.fixture
def record(newsroom):
    return newsroom.publish(document(title="A test by Marchetti"))


def addresses(record):
    """Every public route, so that a new one is covered too. The report forms are not kept."""
    values = {"record_id": record.pk, "number": 1, "name": "rates", "block": 0}
    return [
        reverse(route.name, kwargs={name: values[name] for name in route.pattern.converters})
        for route in urls.urlpatterns
        if not route.name.startswith("report")
    ]


def shown(paths):
    # A feed with no entries is dated now.
    return {
        path: re.sub(rb"<updated>.*?</updated>", b"", Client().get(path).content, count=1)
        for path in paths
    }


def queries(client, path):
    with CaptureQueriesContext(connection) as made:
        client.get(path)
    return [query["sql"] for query in made if "trigger" not in query["sql"]]


def is_kept(path):
    """Whether a reader's visit reads the stamp and nothing else."""
    client = Client()
    client.get("/robots.txt")  # A client's first request also checks the triggers.
    return len(queries(client, path)) == 1


def pages():
    return page_cache._pages(stamp.current(), timezone.localdate())


def test_a_second_visit_takes_one_query_and_is_the_same_to_the_last_header(record):
    for path in (at("record", record), at("record_history", record), "/", "/corrections"):
        first, second = Client().get(path), Client().get(path)
        assert is_kept(path)
        assert (second.content, dict(second.headers)) == (first.content, dict(first.headers))
        assert "frame-ancestors 'none'" in second["Content-Security-Policy"]
        assert (second["Vary"], second["Cache-Control"]) == ("Cookie", "private, no-cache")
        assert Client().get(path, headers={"If-None-Match": first["ETag"]}).status_code == 304


@pytest.mark.parametrize("change", CHANGES)
def test_the_first_visit_after_a_change_shows_it(newsroom, record, change):
    paths = [at("record", record), "/", "/method"]
    before = shown(paths)
    for step in (lambda: CHANGES[change](newsroom, record), newsroom.work):
        step()
        after = shown(paths)
        page_cache.clear()
        assert after == shown(paths)
        if change == "redaction":
            break  # Its job is a vacuum, which cannot run inside a test's transaction.
    assert after != before


def test_the_write_lock_alone_renews_the_pages_so_no_action_can_forget_to(record, client):
    client.get("/")
    with writing():
        Publisher.objects.create(name="The Courier")
    assert b"The Courier" in client.get("/").content


def test_no_public_page_reads_a_table_that_is_written_without_the_lock(record, client):
    sql = " ".join(query for path in addresses(record) for query in queries(client, path))
    tables = set(re.findall(r'(?:FROM|JOIN) "(\w+)"', sql))
    assert "records_export" in tables
    assert not tables & UNLOCKED


def test_a_database_put_back_to_an_earlier_state_never_shows_the_lost_one(newsroom, record, client):
    with transaction.atomic():
        newsroom.act(notices.add_note, record, text="A lost note.")
        assert b"A lost note." in client.get(at("record", record)).content
        transaction.set_rollback(True)
    newsroom.act(notices.add_note, record, text="Another note.")
    assert b"A lost note." not in client.get(at("record", record)).content


def test_nothing_is_kept_before_the_first_stamp(record, client):
    Stamp.objects.all().delete()
    client.get("/")
    assert not is_kept("/")


def test_a_new_day_renews_the_pages(record, client):
    client.get("/")
    with patch.object(timezone, "now", return_value=timezone.now() + timedelta(days=1)):
        assert not is_kept("/")


def test_a_redaction_frees_every_older_copy_at_the_next_visit(newsroom, record, client):
    client.get(at("record", record))
    held = weakref.ref(pages())
    assert any(b"Marchetti" in page for _, page in held().values())
    CHANGES["redaction"](newsroom, record)
    client.get("/robots.txt")
    gc.collect()
    assert held() is None


def test_an_idle_process_drops_its_copies(record, client):
    client.get("/")
    with patch("time.sleep", side_effect=[None, SystemExit]), pytest.raises(SystemExit):
        page_cache.clear_regularly()
    assert not pages()


def test_staff_neither_leave_a_copy_nor_get_one(newsroom, record):
    staff = Client()
    staff.force_login(newsroom.editor.user)
    for client in (staff, Client(), staff, Client()):
        assert (b"Sign out" in client.get("/").content) == (client is staff)


def test_a_message_is_shown_once_to_its_own_visitor(newsroom, record):
    visitor = Client()
    visitor.cookies["messages"] = CookieStorage(None)._encode([Message(INFO, "Just for you")])
    told = [b"Just for you" in each.get("/").content for each in (Client(), visitor, Client())]
    assert told == [False, True, False]


def test_the_demo_bar_and_its_token_are_never_kept(record, settings):
    settings.DEMO, settings.ROOT_URLCONF = True, __name__
    first, second = Client().get("/"), Client().get("/")
    assert first.cookies["csrftoken"].value != second.cookies["csrftoken"].value
    assert not pages()


def test_previews_and_errors_are_never_kept(newsroom, client):
    link = newsroom.on_newest(previews.share, newsroom.draft(), newsroom.reporter)
    assert client.get(link.url).status_code == 200
    assert client.get("/records/nothing").status_code == 404
    assert not pages()


def test_memory_is_bounded_whatever_addresses_are_asked_for(record, client, monkeypatch):
    monkeypatch.setattr(page_cache, "MAX_BYTES", 10_000)
    for number in range(30):
        client.get(f"/robots.txt?{number}={'x' * 1000}")
    assert client.get(at("record", record)).status_code == 200  # Larger than the whole allowance.
    held = sum(len(address) + len(page) for address, (_, page) in pages().items())
    assert 5000 < held <= 10_000


def test_a_link_with_a_tracking_tag_gets_the_kept_page(newsroom, client, django_assert_num_queries):
    newsroom.act(notices.withdraw, newsroom.publish(), reason="Wrong")
    first = client.get("/", {"q": "scenario", "fbclid": "one-reader"})
    with django_assert_num_queries(1):
        second = client.get("/", {"q": "scenario", "fbclid": "another", "utm_source": "mail"})
    assert second.content == first.content
    assert "status=withdrawn" in first.text
    assert "one-reader" not in first.text
