"""Where an upload's contents may be, who may see them, and for how long."""

import logging
import os
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F
from django.utils import timezone

from records import tasks
from records.models import Job, Tally
from records.selectors import desk, jobs
from records.services import tallies
from records.tally import engine
from tests.tally.files import COUNTS, CSV
from tests.web.tallies.steps import BLANK, TRUTH, Steps, file

UNMAPPED, WRONGLY_PICKED, RAW_ERROR = "Zanzibar", "Quokka", "Marmalade"
PRIVATE = f"""id,label,score,error,text,author
a,marked,9,,{UNMAPPED} one,{WRONGLY_PICKED}
b,marked,,{RAW_ERROR} failed,{UNMAPPED} two,{WRONGLY_PICKED}
c,plain,0,,{UNMAPPED} three,{WRONGLY_PICKED}
"""
HOUR = timedelta(hours=1)


def database():
    models = apps.get_models(include_auto_created=True)
    return repr([list(model._base_manager.values_list()) for model in models])


def kept(uploads):
    return [path for path in uploads.rglob("*") if path.is_file()]


def age(path, by=HOUR):
    os.utime(path, (time.time() - by.total_seconds(),) * 2)
    return path


def test_no_cell_outlives_the_upload_and_no_unmapped_one_is_ever_shown(
    tab, uploads, caplog, django_assert_max_num_queries
):
    caplog.set_level(logging.DEBUG)
    with django_assert_max_num_queries(1000) as queries:
        tab.upload(file("scores.csv", PRIVATE))
        assert WRONGLY_PICKED not in tab.words
        assert WRONGLY_PICKED in tab.choose(TRUTH, "author").press("Continue").words
        tab.go("columns").choose(TRUTH, "label").press("Continue")
        tab.choose("“marked”", "Watermarked").choose("“plain”", "Not").choose(BLANK, "Unresolved")
        tab.press("Continue").count().type("Reason for", "The detector failed").save()
    assert not any(UNMAPPED in page for page in tab.seen)
    # Every statement is checked, because a value that was written and deleted stays in the file.
    written = repr(queries.captured_queries) + database() + caplog.text
    assert [word for word in (UNMAPPED, WRONGLY_PICKED, RAW_ERROR) if word in written] == []
    assert "The detector failed" in repr(queries.captured_queries)
    assert not list(uploads.iterdir())


def test_a_crash_is_reported_to_the_owner_alone_and_without_its_message(tab, monkeypatch, caplog):
    def crash(files, mapping, progress):
        raise ValueError(files["scores.csv"].read_text())

    monkeypatch.setattr(engine, "tally_with_preview", crash)
    tab.to_threshold(PRIVATE).count()
    assert "could not finish" in tab.problems
    assert tab["value"] == "4"
    assert "ValueError" in caplog.text
    assert UNMAPPED not in caplog.text + database() + "".join(tab.seen)
    assert desk.failed_jobs().items == jobs.newest_first().items == []


def test_a_task_that_keeps_killing_its_worker_is_given_up(tab, newsroom, monkeypatch):
    def die(*_):
        raise SystemExit

    monkeypatch.setattr(engine, "tally_with_preview", die)
    tab.to_threshold().has_worker = False
    tab.count()
    for _ in range(3):
        with pytest.raises(SystemExit):
            newsroom.work()
        Job.objects.update(leased_until=timezone.now())
    newsroom.work()
    assert "could not finish" in tab.go("counts").problems


def test_only_the_owner_sees_a_tally(tab, newsroom, uploads):
    tab.to_threshold().count()
    admin = Steps(newsroom, newsroom.admin)
    assert "scores.csv" not in admin.words
    token = {"csrfmiddlewaretoken": admin["csrfmiddlewaretoken"]}
    for step in ("", "/columns", "/meanings", "/threshold", "/counts", "/mapping.json", "/delete"):
        address = f"/desk/tallies/{tab.tally_id}{step}"
        assert admin.client.get(address).status_code == 404
        assert admin.client.post(address, token).status_code == 404
    assert tab.save()["conditions"][0]["counts"] == COUNTS


def test_files_are_private_and_their_names_never_become_paths(tab, uploads, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    long_name = "scores." + "x" * 240
    tab.upload(file("work.json", '[{"z": 1}]'), file(long_name, CSV))
    assert long_name in tab.words
    assert sorted(path.name for path in kept(uploads)) == ["0", "1", "work.json"]
    assert [path.stat().st_mode & 0o077 for path in uploads.iterdir()] == [0]


def test_abandoning_deletes_the_upload(tab, uploads):
    tab.to_threshold().abandon()
    assert "The files have been deleted" in tab.words
    assert not list(uploads.iterdir())
    assert tab.go("threshold").status == 404


def test_abandoning_stops_the_work_and_leaves_nothing_behind(tab, newsroom, uploads, monkeypatch):
    finished = []

    def count(files, mapping, progress):
        tallies.abandon(tally_id=tab.tally_id, actor=newsroom.reporter)
        progress(0.5)
        finished.append(True)

    monkeypatch.setattr(engine, "tally_with_preview", count)
    assert tab.to_threshold().count().status == 404
    assert finished == list(uploads.iterdir()) == []


def test_progress_is_shown_as_the_worker_reports_it(tab, monkeypatch):
    pages, tally = [], engine.tally_with_preview

    def count(files, mapping, progress):
        progress(0.42)
        pages.append(tab.client.get(f"/desk/tallies/{tab.tally_id}").text)
        return tally(files, mapping, progress)

    monkeypatch.setattr(engine, "tally_with_preview", count)
    tab.to_threshold().count()
    assert 'value="42" max="100"' in pages[0]


def test_an_upload_is_out_of_sight_and_then_deleted_within_the_hour(tab, uploads):
    tab.to_threshold().count()
    tasks.sweep()
    assert kept(uploads)
    for model in (Tally, Job):
        model.objects.update(created_at=F("created_at") - HOUR + timedelta(seconds=30))
    assert tab.press("Save to a draft").status == 404
    assert "deleted within an hour" in tab.words
    tasks.sweep()
    assert not list(uploads.iterdir())
    assert not Tally.objects.exists()
    assert not Job.objects.exists()


def test_stray_files_are_swept_by_their_own_age(tab, uploads):
    tab.to_threshold()
    Tally.objects.all().delete()
    age(next(uploads.glob("*/0")))
    for name in ("half-received.upload", "still-arriving.upload"):
        (uploads / name).write_text(PRIVATE)
    age(uploads / "half-received.upload")
    (uploads / "lost+found").mkdir()
    age(uploads / "lost+found")
    tasks.sweep()
    assert sorted(path.name for path in uploads.iterdir()) == [
        "lost+found",
        "still-arriving.upload",
    ]


def test_a_job_whose_tally_was_not_restored_just_ends(tab, newsroom):
    tab.has_worker = False
    tab.upload(file("scores.csv", CSV))
    Tally.objects.all().delete()
    newsroom.work()
    assert Job.objects.get().state == Job.State.DONE


def test_a_worker_that_cannot_see_the_folder_fails_the_tally(tab, newsroom, settings, uploads):
    tab.has_worker = False
    tab.upload(file("scores.csv", CSV))
    settings.UPLOAD_DIR = uploads / "another host"
    newsroom.work()
    settings.UPLOAD_DIR = uploads
    assert "tell an admin" in tab.go("columns").problems


def test_the_web_process_does_not_load_polars():
    code = (
        "import sys, django; django.setup(); from django.urls import reverse; reverse('new_tally');"
        "import records.tasks; sys.exit('polars' in sys.modules)"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "dnwm.settings"}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0
