from records.models import ReaderReport
from tests.newsroom import document
from tests.web.reading import REPORT, TP, at, words

CONTACT = "reader@example.org"


def send(client, record, **options):
    client.post(at("report_error", record), REPORT | {"contact": CONTACT}, **options)
    return ReaderReport.objects.latest("pk")


def test_a_reader_gets_a_reference_and_nothing_private(newsroom, client):
    record = newsroom.publish()
    page = client.post(at("report_error", record), REPORT | {"contact": CONTACT}, follow=True)
    report = ReaderReport.objects.get()
    assert report.reference in words(page)
    assert CONTACT not in page.text
    assert (report.evidence, report.entered_by) == (REPORT["evidence"], None)
    assert client.get(at("report_sent", record, "R-AAAAA-AAAAA")).status_code == 404


def test_the_form_shows_nothing_unpublished(newsroom, client):
    assert client.get(at("report_error", newsroom.draft())).status_code == 404
    record = newsroom.save(newsroom.publish(), document(title="A private new title"))
    assert "A private new title" not in client.get(at("report_error", record)).text


def test_the_sixth_report_in_an_hour_is_refused_with_its_text_kept(newsroom, client, settings):
    settings.PROXY_COUNT = 1
    url = at("report_error", newsroom.publish())

    def post(address):
        return client.post(url, REPORT, headers={"X-Forwarded-For": address})

    assert [post("192.0.2.1").status_code for _ in range(6)] == [302] * 5 + [429]
    assert REPORT["formula"] in post("192.0.2.1").text
    assert post("192.0.2.2").status_code == 302


def test_staff_enter_an_emailed_report_by_the_records_address(newsroom, reporter):
    record = newsroom.publish()
    refused = reporter.post(at("enter_report"), REPORT | {"record": newsroom.draft().pk})
    assert refused.context["form"].errors.keys() == {"record"}

    address = f"https://example.org/records/{record.pk}/history#top"
    page = reporter.post(at("enter_report"), REPORT | {"record": address}, follow=True)
    report = ReaderReport.objects.get()
    assert (report.evaluation, report.entered_by) == (record, newsroom.reporter.user)
    assert report.reference in words(page)


def test_a_report_closes_with_a_link_to_its_correction(newsroom, client, editor):
    record = newsroom.publish()
    url = at("report", send(client, record).reference)
    assert url in editor.get(at("desk")).text
    too_soon = editor.post(url, {"outcome": "corrected"})
    assert too_soon.status_code == 422
    assert "Give the edition that published the correction" in words(too_soon)

    newsroom.correct(record, document(changes={TP: 61}))
    assert "Edition 2: A count was mistyped." in words(editor.get(url))
    page = editor.post(url, {"outcome": "corrected", "edition": "2"}, follow=True)
    assert f"{at('record_history', record)}?from=1&amp;to=2" in page.text
    assert url not in editor.get(at("reports")).text
    assert url in editor.get(at("reports"), {"state": "closed"}).text

    late = editor.post(url, {"outcome": "no_change", "note": "My own view."})
    assert late.status_code == 409
    assert "My own view." in words(late)


def test_a_report_is_found_by_its_reference_in_any_case(newsroom, client, editor):
    reference = send(client, newsroom.publish()).reference
    found = editor.get(at("reports"), {"reference": f" {reference.lower()} "})
    assert found.url == at("report", reference)
    assert "No report has this reference" in words(editor.get(at("reports"), {"reference": "\0"}))


def test_only_editors_see_contact_details_and_they_can_erase_them(
    newsroom, client, reporter, editor
):
    record = newsroom.publish()
    reference = send(client, record).reference
    assert CONTACT in editor.get(at("report", reference)).text
    for url in (at("report", reference), at("desk"), at("change_log"), at("evaluation", record)):
        assert CONTACT not in reporter.get(url).text

    editor.get(at("erase_contact", reference))
    assert ReaderReport.objects.get().contact == CONTACT
    assert CONTACT not in editor.post(at("erase_contact", reference), follow=True).text
    assert ReaderReport.objects.get().contact == ""
