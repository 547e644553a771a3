from django.db import models
from django.utils import timezone

from records.models.evaluations import Evaluation
from records.models.history import Redactable
from records.models.people import User


class Interface(models.TextChoices):
    WEB = "web", "Browser"
    API = "api", "API"
    COMMAND = "command", "Command line"
    WORKER = "worker", "Background job"


class Action(models.TextChoices):
    CREATED = "created"
    SAVED = "saved"
    SUBMITTED = "submitted"
    RETURNED = "returned"
    DISCARDED = "discarded"
    APPROVED = "approved"
    HELD = "held", "Approved and held"
    HOLD_RENEWED = "hold_renewed", "Hold renewed"
    HOLD_ENDED = "hold_ended", "Hold ended"
    RELEASE_STOPPED = "release_stopped", "Release stopped"
    RELEASED = "released"
    COMMENTED = "commented"
    PREVIEW_SHARED = "preview_shared", "Preview link made"
    PREVIEWS_ENDED = "previews_ended", "Preview links ended"
    NOTED = "noted", "Note added"
    WITHDRAWN = "withdrawn"
    REDACTED = "redacted"
    CONFIRMED = "confirmed"
    SUPERSEDED = "superseded"
    STORIES_CHANGED = "stories_changed", "List of stories changed"
    STORY_CHECKED = "story_checked", "Story checked"

    SOURCE_ADDED = "source_added", "Source added"
    SOURCE_CORRECTED = "source_corrected", "Source corrected"
    SOURCE_REVIEWED = "source_reviewed", "Source reviewed"
    SOURCE_REDACTED = "source_redacted", "Source redacted"
    EXPORTS_REGENERATED = "exports_regenerated", "Exports regenerated"
    JOB_RETRIED = "job_retried", "Job retried"

    PUBLISHER_CHANGED = "publisher_changed", "Publisher's details changed"
    PUBLISHER_REDACTED = "publisher_redacted", "Publisher's earlier details redacted"
    REGENERATION_REQUESTED = "regeneration_requested", "New exports requested"
    REGENERATION_DECLINED = "regeneration_declined", "New exports declined"

    REPORT_RECEIVED = "report_received", "Reader report received"
    REPORT_CLOSED = "report_closed", "Reader report closed"
    CONTACT_ERASED = "contact_erased", "Reader's contact details erased"

    USER_ADDED = "user_added", "Person added"
    ROLE_CHANGED = "role_changed", "Role changed"
    USER_DEACTIVATED = "user_deactivated", "Person deactivated"
    USER_REACTIVATED = "user_reactivated", "Person reactivated"
    PROFILE_CHANGED = "profile_changed", "Byline or email changed"
    MAIL_SWITCHED = "mail_switched", "Desk emails turned on or off"
    PASSWORD_CHANGED = "password_changed", "Password changed"
    SECOND_FACTOR_CHANGED = "second_factor_changed", "Second factor changed"
    LINK_ISSUED = "link_issued", "Sign-in link issued"
    RESET_EMAIL_FAILED = "reset_email_failed", "Password reset email failed"
    TOKEN_CREATED = "token_created", "API token created"
    TOKEN_REVOKED = "token_revoked", "API token revoked"


def action_choices() -> list[tuple[str, str]]:
    """A callable, so that a new action needs no migration."""
    return Action.choices


class ChangeLogEntry(Redactable):
    """Who did what, when and through which interface. Private."""

    text_fields = ("comment",)

    time = models.DateTimeField(default=timezone.now, db_index=True)
    # Null for a reader, a command or a background job.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    interface = models.CharField(max_length=16, choices=Interface)
    action = models.CharField(max_length=32, choices=action_choices)
    evaluation = models.ForeignKey(Evaluation, models.PROTECT, null=True, related_name="log")
    revision = models.PositiveIntegerField(null=True)
    edition = models.PositiveIntegerField(null=True)
    # What else it concerns: a source's slug, a username, a report's reference or a record's id.
    subject = models.CharField(max_length=200, blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["user", "id"], name="log_by_person"),
            models.Index(fields=["action", "id"], name="log_by_action"),
            models.Index(fields=["user", "action", "id"], name="log_by_person_and_action"),
        ]
