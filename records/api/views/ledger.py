"""The public ledger: its entries, what they vouch for, and the means to check it."""

from base64 import b64encode

from django.http import HttpRequest, HttpResponse

from records.api import answers, inputs, queries, shapes
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, TEXT, Operation
from records.domain.schemas import ExportModel
from records.selectors import ledger


class Changes(Endpoint):
    @Operation(
        name="list_changes",
        summary="Follow changes",
        role=PUBLIC,
        query=queries.Changes,
        answer=shapes.Changes,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Ledger entries in order, exactly as hashed. `next` is never null: poll it.

        A record's current export is the one with the highest edition, then the highest index.
        """
        query = inputs.query(request, queries.Changes)
        entries = ledger.leaves(**query.model_dump(exclude_none=True))
        moved = {"after": entries[-1][0]} if entries else {}
        following = answers.this_address(request, **moved)
        return answers.tagged(answers.listing((leaf for _, leaf in entries), following))


class ChangeExport(Endpoint):
    @Operation(
        name="get_change_export",
        summary="Read an entry's export",
        role=PUBLIC,
        answer=ExportModel,
        headers=["ETag"],
        refusals={410: "A redaction erased these bytes. A later entry has their replacement."},
    )
    def get(self, request: HttpRequest, index: int) -> HttpResponse:
        """The bytes whose SHA-256 is the entry's `export_sha256`."""
        return answers.stored(ledger.export(index))


class Checkpoint(Endpoint):
    @Operation(
        name="get_checkpoint",
        summary="Read the signed checkpoint",
        role=PUBLIC,
        answer=TEXT,
        media_type="text/plain",
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """A C2SP `tlog-checkpoint` note, signed with Ed25519, that covers every entry."""
        return _text(ledger.checkpoint())


class Key(Endpoint):
    @Operation(
        name="get_key",
        summary="Read the verifier key",
        role=PUBLIC,
        answer=TEXT,
        media_type="text/plain",
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """The key that checks a checkpoint's signature. It never changes."""
        return _text(ledger.verifier_key())


class Inclusion(Endpoint):
    @Operation(
        name="prove_inclusion",
        summary="Prove that an entry is in the ledger",
        role=PUBLIC,
        query=queries.Inclusion,
        answer=shapes.Proof,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """An RFC 9162 inclusion proof."""
        query = inputs.query(request, queries.Inclusion)
        return _proof(ledger.inclusion_proof(index=query.index, tree_size=query.size))


class Consistency(Endpoint):
    @Operation(
        name="prove_consistency",
        summary="Prove that the ledger only grew",
        role=PUBLIC,
        query=queries.Consistency,
        answer=shapes.Proof,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """An RFC 9162 consistency proof between two sizes of the tree."""
        query = inputs.query(request, queries.Consistency)
        return _proof(ledger.consistency_proof(old_size=query.old_size, tree_size=query.to))


def _text(content: str) -> HttpResponse:
    return answers.tagged(HttpResponse(content, "text/plain; charset=utf-8"))


def _proof(hashes: list[bytes]) -> HttpResponse:
    proof = [b64encode(digest).decode() for digest in hashes]
    return answers.tagged(answers.shaped(shapes.Proof, {"proof": proof}))
