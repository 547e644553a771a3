"""The publisher's details, and the exports that carry older ones."""

from typing import cast

from django.conf import settings
from django.db.models import Q, QuerySet

from records.domain.exports import formats
from records.domain.input.publisher import imprint
from records.models import Evaluation, Job, Publisher

FIELDS = ("name", "corrections_contact", "licence")


def details() -> formats.Publisher:
    """The environment wins over what an admin gave, and that wins over the default."""
    stored = Publisher.objects.values(*FIELDS).first() or {}
    given = {field: str(value) for field, value in stored.items() if value}
    return cast(formats.Publisher, settings.PUBLISHER | given | settings.PUBLISHER_FROM_ENVIRONMENT)


def current_imprint() -> str:
    return imprint(settings.SITE_URL, details())


def needs_details() -> bool:
    all_are_set = len(settings.PUBLISHER_FROM_ENVIRONMENT) == len(FIELDS)
    return not all_are_set and not Publisher.objects.exclude(name="").exists()


def outdated() -> QuerySet[Evaluation]:
    """Records whose current export carries another address, or other details."""
    current = current_imprint()
    # Two ranges, because neither database uses an index for "not equal".
    return Evaluation.objects.filter(Q(imprint__lt=current) | Q(imprint__gt=current))


def unfinished_job() -> Job | None:
    jobs = Job.objects.filter(kind=Job.Kind.REGENERATE, source=None)
    return jobs.filter(state__in=[Job.State.OWED, Job.State.FAILED]).order_by("pk").last()


def should_ask_to_regenerate() -> bool:
    return (
        outdated().exists()
        and unfinished_job() is None
        and not Publisher.objects.filter(declined_imprint=current_imprint()).exists()
    )
