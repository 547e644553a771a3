"""The public ledger: its entries, what they vouch for, and the means to check it."""

from base64 import b64encode

from django.http import HttpRequest, HttpResponse, JsonResponse
from drf_spectacular.utils import extend_schema

from records.api import queries
from records.api.openapi import refusal
from records.api.pagination import url_with
from records.api.responses import JSON, export_response, json_page
from records.api.serializers import ChangesSerializer, ProofSerializer
from records.api.views.base import PublicView
from records.domain.exports import formats
from records.selectors import ledger

TEXT = "text/plain; charset=utf-8"


class Changes(PublicView):
    @extend_schema(
        operation_id="list_changes",
        summary="Follow changes",
        parameters=queries.Changes.parameters(),
        responses=ChangesSerializer,
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Ledger entries in order, exactly as hashed. `next` is never null: poll it.

        A record's current export is the one with the highest edition, then the highest index.
        """
        query = queries.Changes.from_request(request)
        entries = ledger.leaves(**query.model_dump(exclude_none=True))
        following = url_with(request, after=entries[-1][0]) if entries else url_with(request)
        return HttpResponse(b"".join(json_page((leaf for _, leaf in entries), following)), JSON)


class ChangeExport(PublicView):
    @extend_schema(
        operation_id="get_change_export",
        summary="Read an entry's export",
        responses={
            200: formats.Export,
            410: refusal("A redaction erased these bytes. A later entry has their replacement."),
        },
    )
    def get(self, request: HttpRequest, index: int) -> HttpResponse:
        """The bytes whose SHA-256 is the entry's `export_sha256`."""
        return export_response(ledger.export(index))


class Checkpoint(PublicView):
    @extend_schema(
        operation_id="get_checkpoint",
        summary="Read the signed checkpoint",
        responses={(200, "text/plain"): str},
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """A C2SP `tlog-checkpoint` note, signed with Ed25519, that covers every entry."""
        return HttpResponse(ledger.checkpoint(), TEXT)


class Key(PublicView):
    @extend_schema(
        operation_id="get_key",
        summary="Read the verifier key",
        responses={(200, "text/plain"): str},
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """The key that checks a checkpoint's signature. It never changes."""
        return HttpResponse(ledger.verifier_key(), TEXT)


class Inclusion(PublicView):
    @extend_schema(
        operation_id="prove_inclusion",
        summary="Prove that an entry is in the ledger",
        parameters=queries.Inclusion.parameters(),
        responses=ProofSerializer,
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """An RFC 9162 inclusion proof."""
        query = queries.Inclusion.from_request(request)
        return _proof(ledger.inclusion_proof(index=query.index, tree_size=query.size))


class Consistency(PublicView):
    @extend_schema(
        operation_id="prove_consistency",
        summary="Prove that the ledger only grew",
        parameters=queries.Consistency.parameters(),
        responses=ProofSerializer,
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """An RFC 9162 consistency proof between two sizes of the tree."""
        query = queries.Consistency.from_request(request)
        return _proof(ledger.consistency_proof(old_size=query.old_size, tree_size=query.to))


def _proof(hashes: list[bytes]) -> HttpResponse:
    return JsonResponse({"proof": [b64encode(digest).decode() for digest in hashes]})
