"""What a draft's form started from. It travels in the form, so the server keeps nothing."""

import secrets
from dataclasses import asdict, dataclass, field
from typing import Self

from django.core import signing
from django.core.exceptions import BadRequest

from records.domain.documents.document import Document
from records.domain.documents.keys import with_keys
from records.models import Evaluation
from records.web.drafting.conflicts import EditConflict
from records.web.drafting.form_data import FormData, to_form_data

# Unchanged since 0.1.0, so that a form left open during an upgrade can still be saved.
_SALT = "records.web.drafting.opening"


@dataclass(frozen=True, slots=True)
class EditSnapshot:
    # Not looked up by revision: a redaction rewrites revisions, and the text that it destroyed
    # would then pass for something that this person had typed.
    answers: FormData = field(default_factory=dict)
    revision: int = 0
    version: int = 0
    redaction: int | None = None
    # However often a new evaluation's form is saved, it makes one draft.
    nonce: str = field(default_factory=secrets.token_hex)
    # Shown on every page of the form until it is saved.
    conflict: EditConflict | None = None

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        answers = with_keys(to_form_data(evaluation.head.document), *documents_of(evaluation))
        return cls(
            answers, evaluation.head.number, evaluation.version, evaluation.head.last_redaction_id
        )

    @classmethod
    def unsign(cls, signed: str) -> Self:
        try:
            return cls(**signing.loads(signed, salt=_SALT))
        except signing.BadSignature:
            raise BadRequest("This form did not come from this site.") from None

    def sign(self) -> str:
        return signing.dumps(asdict(self), salt=_SALT, compress=True)


def documents_of(evaluation: Evaluation | None) -> list[Document]:
    """The documents whose condition keys a new condition must not take."""
    return [evaluation.head.document, live_document(evaluation)] if evaluation else []


def live_document(evaluation: Evaluation) -> Document:
    return evaluation.edition.revision.document if evaluation.edition else {}
