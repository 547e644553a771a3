"""Changing the publisher's details. Only an admin's choice puts them in the stored exports."""

from records.domain.exports import formats
from records.domain.input.parsing import parse
from records.domain.input.publisher import PublisherDetails
from records.models import Action, Publisher, Role
from records.selectors import publisher
from records.services import changelog, regeneration
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def change(*, data: object, actor: Actor) -> formats.Publisher:
    """Store the details, and give a new export to each record that carries others."""
    actor.require(Role.ADMIN)
    given = {field: value or "" for field, value in parse(PublisherDetails, data)}
    stored = Publisher.objects.first() or Publisher()
    if changed := [field for field, value in given.items() if getattr(stored, field) != value]:
        Publisher.objects.update_or_create(defaults=given)
        # The fields' names only, so that a mistyped value does not stay in the log.
        comment = ", ".join(changed).replace("_", " ").capitalize()
        changelog.record(Action.PUBLISHER_CHANGED, actor, comment=comment)
    regenerate(actor=actor)
    return publisher.details()


@writing()
def regenerate(*, actor: Actor) -> None:
    actor.require(Role.ADMIN)
    if publisher.outdated().exists():
        regeneration.enqueue()
        changelog.record(Action.REGENERATION_REQUESTED, actor)


@writing()
def decline_to_regenerate(*, actor: Actor) -> None:
    """The desk asks again when the address or the details next change."""
    actor.require(Role.ADMIN)
    if publisher.should_ask_to_regenerate():
        declined = {"declined_imprint": publisher.current_imprint()}
        Publisher.objects.update_or_create(defaults=declined)
        changelog.record(Action.REGENERATION_DECLINED, actor)
