"""Shape, constraints and the lifecycle's table. The rules are enforced in `records.services`."""

from records.models.changelog import Action, ChangeLogEntry, Interface
from records.models.editions import Citation, Condition, Correction, Edition
from records.models.evaluations import Evaluation, Revision, State, Status
from records.models.holds import Hold
from records.models.jobs import Heartbeat, Job, Tally
from records.models.ledger import Checkpoint, Export, Installation, LedgerEntry, TreeNode
from records.models.lifecycle import Transition
from records.models.notices import Note, Redaction, Withdrawal
from records.models.notifications import Notification
from records.models.people import ApiToken, Role, SignInLink, User
from records.models.previews import PreviewLink
from records.models.publisher import Publisher
from records.models.reports import ReaderReport
from records.models.search import FilterValue, SearchTerm
from records.models.sources import Finding, Source, SourceCorrection, SourceReview
from records.models.stamp import Stamp
from records.models.stories import Story
from records.models.submissions import FormSubmission

__all__ = [
    "Action",
    "ApiToken",
    "ChangeLogEntry",
    "Checkpoint",
    "Citation",
    "Condition",
    "Correction",
    "Edition",
    "Evaluation",
    "Export",
    "FilterValue",
    "Finding",
    "FormSubmission",
    "Heartbeat",
    "Hold",
    "Installation",
    "Interface",
    "Job",
    "LedgerEntry",
    "Note",
    "Notification",
    "PreviewLink",
    "Publisher",
    "ReaderReport",
    "Redaction",
    "Revision",
    "Role",
    "SearchTerm",
    "SignInLink",
    "Source",
    "SourceCorrection",
    "SourceReview",
    "Stamp",
    "State",
    "Status",
    "Story",
    "Tally",
    "Transition",
    "TreeNode",
    "User",
    "Withdrawal",
]
