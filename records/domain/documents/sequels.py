"""The counted record that comes after a claim or a plan, as a draft with no counts in it."""

from typing import cast

from records.domain.documents import bases
from records.domain.documents.document import CONTEXT_GROUPS, DESCRIPTION, Condition, Document, only

# Not the title, summary, address or limits: those describe the claim or the plan.
_CARRIED = (
    *("tested_on", "tested_by", "counted_by", "relationship", *CONTEXT_GROUPS),
    *("independent_trials", "prevalence", "sources"),
)


def counted_draft(earlier: Document, record_id: str) -> Document:
    draft = only(earlier, _CARRIED)
    draft["input_basis"] = "user_reported"
    if bases.is_claim(earlier):
        kinds = dict.fromkeys(claim["kind"] for claim in earlier["claims"])
        conditions = [Condition(key=f"c{n}", kind=kind) for n, kind in enumerate(kinds, 1)]
        return draft | {"conditions": conditions, "supersedes": record_id}
    conditions = [
        cast(Condition, only(planned, ("key", "name", *DESCRIPTION)))
        for planned in earlier["planned_conditions"]
    ]
    return draft | {"conditions": conditions, "follows_plan": record_id}
