"""Links that let an outsider, such as a lawyer or a vendor, read one unpublished revision."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.refusals import Conflict
from records.models import Evaluation, PreviewLink, Transition
from records.selectors import people, previews
from records.services import states
from records.services.actors import Actor
from records.services.lock import writing

LIFE = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class NewLink:
    url: str
    expires_at: datetime


@writing()
def share(*, evaluation_id: str, data: object, actor: Actor) -> NewLink:
    user = actor.require(Transition.SHARE.role)
    request = parse(actions.OnRevision, data)
    evaluation = states.expect(Transition.SHARE, evaluation_id, request.revision)
    if previews.export(evaluation.head) is None:
        raise Conflict("There is nothing to preview yet. Complete the counts first.")
    secret = secrets.token_urlsafe(32)
    link = PreviewLink.objects.create(
        revision=evaluation.head,
        digest=people.digest(secret),
        made_by=user,
        expires_at=timezone.now() + LIFE,
    )
    states.apply(Transition.SHARE, evaluation, actor)
    return NewLink(f"{settings.SITE_URL}/preview/{secret}", link.expires_at)


@writing()
def end_all(*, evaluation_id: str, actor: Actor) -> Evaluation:
    actor.require(Transition.UNSHARE.role)
    evaluation = states.expect(Transition.UNSHARE, evaluation_id)
    if previews.of(evaluation).exists():
        states.apply(Transition.UNSHARE, evaluation, actor)
    return evaluation
