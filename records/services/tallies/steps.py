"""What the owner of a tally does. Each step voids what was worked out from its last answer."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import transaction
from pydantic import Field

from records.domain.input.fields import Shape, Text
from records.domain.input.parsing import parse, parse_json
from records.domain.problems import Invalid, Problem, invalid
from records.domain.refusals import Conflict
from records.models import Interface, Job, Role, Tally
from records.selectors import tallies
from records.selectors.tallies import Layout, Task, Upload, Work
from records.services import jobs
from records.services.actors import Actor
from records.services.tallies import storage
from records.tally.feedback import Doubt, Preview
from records.tally.limits import MAX_FILES, MAX_SERIES
from records.tally.mapping import Encoding, Series, parse_mapping

OVERTAKEN = "This tally was changed in another window. Check this page and send it again."


class _Files(Shape):
    files: list[Text]


class _Encoding(Shape):
    encoding: Encoding | None = None


class _Series(Shape):
    series: list[Series] = Field(min_length=1, max_length=MAX_SERIES)


def start(*, files: Sequence[File[Any]], mapping: bytes | None, actor: Actor) -> Upload:
    """Keep the files, and have them counted or, for a person who has yet to map them, surveyed."""
    tally = Tally(owner=actor.require(Role.REPORTER), interface=actor.interface)
    is_guided = actor.interface == Interface.WEB
    work = Work(names=_names(files), task=Task.FIND_TABLES if is_guided else Task.COUNT)
    if mapping is not None or not is_guided:
        work.mapping = _read(mapping or b"")
        work.encoding = work.mapping.get("encoding")
    try:
        storage.store(tally.pk, files)
        storage.save(tally.pk, work)
        with transaction.atomic():
            tally.job = jobs.enqueue(Job.Kind.TALLY)
            tally.save(force_insert=True)
    except Exception:
        storage.delete(tally.pk)
        raise
    return Upload(tally, work)


def choose_encoding(*, tally_id: str, encoding: str | None, actor: Actor) -> Upload:
    """Start again, because every name in the files may now read differently."""
    request = parse(_Encoding, {"encoding": encoding})
    with own(tally_id, actor) as upload:
        work = Work(names=upload.work.names, encoding=request.encoding)
        return _carry_on(Upload(upload.tally, work), Task.FIND_TABLES)


def choose_columns(*, tally_id: str, layouts: list[Layout], actor: Actor) -> Upload:
    """Only now are any cells kept, and only the labels in the columns that were chosen."""
    if sum(len(layout.tables) * len(layout.scores) for layout in layouts) > MAX_SERIES:
        raise invalid("", "too_long", f"Choose no more than {MAX_SERIES} columns of scores in all.")
    with own(tally_id, actor) as upload:
        upload.work.layouts, upload.work.values, upload.work.conditions = layouts, {}, []
        return _carry_on(upload, Task.FIND_VALUES)


def choose_series(
    *, tally_id: str, series: list[dict[str, Any]], conditions: list[str], actor: Actor
) -> Upload:
    parse(_Series, {"series": series})
    with own(tally_id, actor) as upload:
        if upload.is_busy:
            raise Conflict(OVERTAKEN)
        upload.work.mapping["series"], upload.work.conditions = series, conditions
        return _carry_on(upload, None)


def count(*, tally_id: str, rule: dict[str, Any], actor: Actor) -> Upload:
    """`rule` is the rest of the mapping: the threshold and the baseline."""
    with own(tally_id, actor) as upload:
        if not upload.work.conditions:
            raise Conflict(OVERTAKEN)
        settled = {"series": upload.work.mapping["series"], "encoding": upload.work.encoding}
        upload.work.mapping = _checked(rule | settled)
        return _carry_on(upload, Task.COUNT)


def decide_rows(
    *, tally_id: str, job: object, skip: list[Doubt], keep: list[Doubt], actor: Actor
) -> Upload:
    """Count again without some doubted rows, and with others. `job` is the one that was shown."""
    with own(tally_id, actor) as upload:
        if str(job) != str(upload.tally.job_id) or "operator" not in upload.work.mapping:
            raise Conflict(OVERTAKEN)
        for index, series in enumerate(upload.work.mapping["series"]):
            for name, doubts in (("skip_rows", skip), ("keep_rows", keep)):
                series[name] = sorted({each.row for each in doubts if index in each.series})
        upload.work.mapping = _checked(upload.work.mapping)
        return _carry_on(upload, Task.COUNT)


def abandon(*, tally_id: str, actor: Actor) -> None:
    with own(tally_id, actor) as upload:
        storage.delete(upload.id)
        upload.tally.delete()


def own(tally_id: str, actor: Actor) -> AbstractContextManager[Upload]:
    return storage.locked(tallies.owned(tally_id, actor.require(Role.REPORTER), actor.interface))


def _carry_on(upload: Upload, task: Task | None) -> Upload:
    work = upload.work
    work.task, work.attempts, work.result, work.errors = task, 0, None, []
    work.preview, work.doubts = Preview(), []
    if task:
        upload.tally.job = jobs.enqueue(Job.Kind.TALLY)
        upload.tally.save()
    storage.save(upload.id, work)
    return upload


def _names(files: Sequence[File[Any]]) -> list[str]:
    if not files:
        raise invalid("/files", "required", "Choose at least one result file.")
    if len(files) > MAX_FILES:
        raise invalid("/files", "too_long", f"Choose no more than {MAX_FILES} files.")
    try:
        names = parse(_Files, {"files": [file.name for file in files]}).files
    except Invalid as error:
        raise Invalid(
            replace(each, detail=f"A file's name cannot go in a record. {each.detail}")
            for each in error.problems
        ) from None
    if repeats := [name for number, name in enumerate(names) if name in names[:number]]:
        raise invalid("/files", "duplicate", f"Two files are named {repeats[0]}. Rename one.")
    return names


def _read(mapping: bytes) -> dict[str, Any]:
    try:
        return _checked(parse_json(mapping))
    except Invalid as error:
        problems = error.problems
    raise Invalid(Problem(each.pointer or "/mapping", each.code, each.detail) for each in problems)


def _checked(mapping: object) -> dict[str, Any]:
    parsed = parse_mapping(mapping)
    # Dumping would show a threshold of 4 as 4.0.
    value = {} if parsed.value is None else {"value": parsed.value}
    return parsed.model_dump(mode="json", exclude_defaults=True) | value
