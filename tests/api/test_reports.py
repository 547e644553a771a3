from tests.api.clients import errors
from tests.newsroom import document

REPORT = {"formula": "Detection rate", "evidence": "The paper says 61.", "contact": "a@example.org"}


def test_a_readers_report_is_closed_with_its_correction_and_the_contact_erased(
    newsroom, public, editor
):
    record = newsroom.publish()
    sent = public.post(f"records/{record.pk}/reports", REPORT)
    address = f"reports/{sent.json()['reference']}"
    assert (sent.status_code, list(sent.json())) == (201, ["reference"])
    [queued] = editor.every("reports")
    assert queued.items() >= (REPORT | {"record": record.pk, "outcome": None}).items()

    outcome = {"outcome": "corrected", "edition": 2}
    assert errors(editor.post(f"{address}/close", outcome)) == [("/edition", "invalid")]
    newsroom.correct(record, document(title="A better title"))
    closed = editor.post(f"{address}/close", outcome).json()

    assert (closed["corrected_in"], closed["closed_by"]) == (2, "The editor")
    assert editor.post(f"{address}/close", outcome).status_code == 409
    assert (list(editor.every("reports")), list(editor.every("reports?state=closed"))) == (
        [],
        [closed],
    )
    editor.request("DELETE", f"{address}/contact")
    assert editor.get(address).json() == closed | {"contact": None}


def test_each_reader_behind_a_proxy_has_a_limit_and_staff_have_none(
    newsroom, public, reporter, settings
):
    settings.PROXY_COUNT = 1
    id = newsroom.publish().pk

    def send(forwarded):
        return public.post(f"records/{id}/reports", REPORT, x_forwarded_for=forwarded)

    answers = [send(f"198.51.100.{claimed}, 192.0.2.1") for claimed in range(6)]

    assert [answer.status_code for answer in answers] == [201] * 5 + [429]
    assert answers[-1]["Retry-After"] == "3600"
    assert send("192.0.2.2").status_code == 201
    assert {reporter.post(f"evaluations/{id}/reports", REPORT).status_code for _ in range(6)} == {
        201
    }


def test_a_draft_cannot_be_found_by_reporting_it(newsroom, public):
    draft = public.post(f"records/{newsroom.draft().pk}/reports", REPORT)

    assert draft.status_code == 404
    assert draft.content == public.post("records/unknown/reports", REPORT).content
