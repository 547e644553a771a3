import json
from hashlib import sha256

import pytest
import rfc8785
from django.db import OperationalError, connection

from records.models import Export
from records.services import notices, redaction
from tests.api.clients import errors
from tests.newsroom import document


def ids(api, address):
    return [export["id"] for export in api.every(address)]


def test_a_record_is_served_as_the_bytes_that_the_ledger_vouches_for(newsroom, public):
    record = newsroom.publish(document(title="Zażółć 水印 \U0001f4a7", prevalence=1e-7))
    [entry] = public.get("changes").json()["results"]

    response = public.get(f"records/{record.pk}")

    assert sha256(response.content).hexdigest() == entry["export_sha256"]
    assert response["ETag"] == f'"{entry["export_sha256"]}"'
    assert response.content == rfc8785.dumps(response.json())
    assert public.get("records").content == b'{"results":[%s],"next":null}' % response.content


@pytest.mark.parametrize("suffix", ["", ".csv", "/editions/1"])
def test_a_draft_looks_exactly_like_an_unknown_id(newsroom, public, suffix):
    draft = public.get(f"records/{newsroom.submit(newsroom.draft()).pk}{suffix}")
    unknown = public.get(f"records/no-such-id{suffix}")

    assert draft.status_code == 404
    assert (draft.content, dict(draft.headers)) == (unknown.content, dict(unknown.headers))


def test_an_old_edition_keeps_its_bytes_and_links_to_the_latest(newsroom, public, settings):
    record = newsroom.publish()
    first = public.get(f"records/{record.pk}").content
    newsroom.correct(record, document(title="A better title"))
    newsroom.act(notices.withdraw, record, reason="The wrong key was used.")

    old = public.get(f"records/{record.pk}/editions/1")

    assert old.content == first
    assert old["Link"] == f'<{settings.SITE_URL}/api/v1/records/{record.pk}>; rel="latest-version"'
    assert public.get(f"records/{record.pk}/editions/2").json()["status"] == "withdrawn"
    assert public.get(f"records/{record.pk}/editions/3").status_code == 404


def test_paging_neither_skips_nor_repeats_while_the_register_changes(newsroom, public):
    waiting = [newsroom.submit(newsroom.draft()) for _ in range(4)]
    published = [newsroom.publish() for _ in range(7)]
    seen, address = [], "records?limit=2&input_basis=illustrative"

    for turn in range(4):
        page = public.get(address).json()
        seen += [export["id"] for export in page["results"]]
        address = page["next"]
        newsroom.approve(waiting.pop())
        for record in (published[0], published[-1]):
            newsroom.correct(record, document(title=f"Retitled {turn}"))

    assert seen == [record.pk for record in reversed(published)]
    assert address is None


def test_a_page_holds_fifty_unless_asked_otherwise(newsroom, public):
    for _ in range(51):
        newsroom.publish()

    assert len(public.get("records").json()["results"]) == 50
    assert len(public.get("records?limit=500").json()["results"]) == 51


def test_each_filter_narrows_the_list(newsroom, public):
    measured = document("kgw", sources=["synthid-toolkit"], title="Café au lait")
    measured["generator"]["scheme"], measured["population"]["language"] = "A & B", "Welsh"
    wanted = [newsroom.publish(measured).pk]
    scenario, gone = newsroom.publish().pk, newsroom.publish()
    newsroom.act(notices.withdraw, gone, reason="A duplicate.")

    assert ids(public, "records") == ids(public, "records?q=&kind=&limit=") == [scenario, *wanted]
    assert ids(public, "records?status=withdrawn") == [gone.pk]
    assert ids(public, "records?q=%25") == []
    for query in [
        "q=CAFE+lait",
        "scheme=a+%26+b",
        "kind=none",
        "language=Welsh",
        "input_basis=user_reported",
        "source=synthid-toolkit",
        "q=lait&language=welsh&utm_source=newsletter",
    ]:
        assert ids(public, f"records?{query}") == wanted, query


def test_a_bad_parameter_is_named(public, editor):
    for address, pointer, code in [
        ("records?limit=0", "/limit", "out_of_range"),
        ("records?limit=501", "/limit", "out_of_range"),
        ("records?limit=ten", "/limit", "invalid"),
        ("records?limit=1_0", "/limit", "invalid"),
        (f"records?limit={'9' * 5000}", "/limit", "invalid"),
        (f"records?cursor={2**63}", "/cursor", "out_of_range"),
        ("records?kind=parafrase", "/kind", "invalid"),
        ("records?status=draft", "/status", "invalid"),
        ("records?kind=none&kind=other", "/kind", "duplicate"),
        ("records?q=a%00b", "/q", "invalid"),
        ("dataset.csv?input_basis=real", "/input_basis", "invalid"),
        ("changes?after=-2", "/after", "out_of_range"),
        ("sources?cursor=%00", "/cursor", "invalid"),
        ("ledger/inclusion?index=0", "/size", "required"),
        ("ledger/consistency?from=x&to=0", "/from", "invalid"),
        ("ledger/consistency?from=0&to=1", "/to", "out_of_range"),
        ("evaluations?state=lost", "/state", "invalid"),
        ("log?since=0001-01-01", "/since", "invalid"),
        ("log?until=2026-02-30", "/until", "invalid"),
        ("log?username=%00", "/username", "invalid"),
    ]:
        assert errors(editor.get(address)) == [(pointer, code)], address


def test_a_list_names_a_parameter_that_it_does_not_know(newsroom, editor):
    lists = ["records", "dataset.csv", "dataset.jsonl", "changes", "sources", "evaluations"]
    lists += ["log", f"evaluations/{newsroom.draft().pk}/log", "unconfirmed", "reports", "jobs"]

    for address in lists:
        for query in ["langauge=German", "langauge=", "langauge=a&langauge=b"]:
            assert errors(editor.get(f"{address}?{query}")) == [("/langauge", "unknown_field")]
        assert editor.get(f"{address}?_=1&_=2&utm_source=newsletter").status_code == 200
    assert errors(editor.get("dataset.csv?limit=5")) == [("/limit", "unknown_field")]
    assert editor.get("ledger/consistency?from=0&to=0&anything=1").status_code == 200


def test_changes_give_entries_as_hashed_and_always_a_next(newsroom, public):
    start = public.get("changes?limit=2").json()
    assert start["results"] == []
    records = [newsroom.publish() for _ in range(3)]

    first = public.get(start["next"])
    second = public.get(first.json()["next"]).json()
    idle = public.get(second["next"]).json()
    newsroom.correct(records[0], document(title="A better title"))
    [correction] = public.get(idle["next"]).json()["results"]

    assert [entry["index"] for entry in first.json()["results"] + second["results"]] == [0, 1, 2]
    assert b",".join(map(rfc8785.dumps, first.json()["results"])) in first.content
    assert idle == {"results": [], "next": second["next"]}
    assert (correction["action"], correction["record"]) == ("corrected", records[0].pk)
    assert public.get("changes?after=-1").json()["results"][0]["index"] == 0


def test_a_redacted_export_is_gone_even_for_a_cache_that_holds_it(newsroom, public):
    record = newsroom.publish(document(summary="Told by Marmalade."))
    held = public.get("changes/0/export")
    assert held.content == bytes(Export.objects.get().body)

    newsroom.act(redaction.redact_evaluation, record, text="Marmalade", reason="A source's name.")

    assert public.get("changes/0/export", if_none_match=held["ETag"]).status_code == 410
    assert public.get("changes/1/export").json()["document"]["summary"] == "Told by [redacted]."
    assert public.get("changes/2/export").status_code == 404


def test_calculate_gives_the_articles_figures_while_the_database_is_down(public):
    def fail(*query):
        raise OperationalError

    with connection.execute_wrapper(fail):
        export = public.post("calculate", document()).json()

    [result] = export["results"]
    assert (export["status"], export["id"], export["export"]) == ("unsaved", None, None)
    assert result["detection_rate"]["value"] == 0.6
    assert result["paired"]["change_points"] == pytest.approx(-30)
    assert result["projection"]["precision"] == pytest.approx(0.2326, abs=5e-5)


def test_a_published_export_can_be_calculated_again(newsroom, public):
    export = public.get(f"records/{newsroom.publish(document('kgw')).pk}").json()

    assert public.post("calculate", export).json()["results"] == export["results"]


def test_calculate_refuses_a_blank_count(public):
    body = json.dumps(document(changes={"/conditions/0/counts/fp": ""})).encode()

    assert errors(public.post("calculate", body)) == [("/conditions/0/counts/fp", "required")]
