"""Checking someone else's register through its public API, trusting nothing that it says."""

import json
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from records.domain.documents import bases
from records.domain.ledger import checkpoint, merkle
from records.domain.ledger.audit import Audit
from records.domain.ledger.digests import canonical
from records.services.verification import Verdict

LIST_PAGE = 200


class CannotVerify(Exception):
    """The check could not be carried out, which says nothing about the site's honesty."""


def verify(*, url: str, state: Path) -> Verdict:
    """Check the whole register, and that it extends the checkpoint in `state`.

    `state` only moves forward when nothing is wrong, so it stays as evidence when something is.
    """
    site = _Site(url)
    try:
        site.check(*_recall(state))
    except checkpoint.BadCheckpoint as error:
        site.audit.faults.append(str(error))
    except ValueError, LookupError, TypeError:
        raise CannotVerify(f"{url} does not answer as a dnwm register does.") from None
    audit = site.audit
    if not audit.faults:
        draft = state.with_name(f"{state.name}.new")
        draft.write_text(json.dumps({"key": site.key, "checkpoint": site.note}, indent=1) + "\n")
        draft.replace(state)
    return Verdict(audit.tree.size, len(audit.current), audit.faults, audit.unproved)


def _recall(state: Path) -> tuple[str | None, checkpoint.TreeHead | None]:
    if not state.exists() or not state.stat().st_size:
        return None, None
    try:
        known = json.loads(state.read_bytes())
        return known["key"], checkpoint.read(known["checkpoint"], known["key"])
    except ValueError, LookupError, TypeError, AttributeError, checkpoint.BadCheckpoint:
        raise CannotVerify(f"{state} is not a state file that `dnwm verify` wrote.") from None


class _Site:
    def __init__(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise CannotVerify("Give the site's address, starting with https:// or http://.")
        self.api = f"{url.rstrip('/').removesuffix('/api/v1')}/api/v1"
        self.audit = Audit()
        self.key = self.note = ""

    def check(self, known_key: str | None, known: checkpoint.TreeHead | None) -> None:
        faults = self.audit.faults
        self.key = self._get("ledger/key").decode().strip()
        if known_key not in (None, self.key):
            faults.append("The site's ledger key is not the one that it had last time.")
            return
        head = self._catch_up()
        if known and known.size and not self._extends(known, head):
            faults.append(
                f"The ledger was rewritten: it does not extend the {known.size} entries that the"
                " site signed before."
            )
        with ThreadPoolExecutor(4) as pool:
            records = list(self.audit.current)
            served = dict(zip(records, pool.map(self._served, records), strict=True))
        # In this order, so that a record which is withdrawn meanwhile is in one or the other.
        listed = {
            pk
            for status in ("published", "withdrawn")
            for basis in ("", *self.audit.bases.intersection(bases.UNCOUNTED))
            for pk in self._listed(status, basis)
        }
        faults += [
            f"Record {pk} is missing from the list of records."
            for pk in records
            if pk not in listed
        ]
        # The site may have published or redacted while we read, so look again before accusing it.
        for _ in range(3):
            doubtful = [pk for pk, digest in served.items() if not self._is_current(pk, digest)]
            if faults or not (doubtful or self.audit.unexplained_erasures()):
                break
            served = {pk: self._served(pk) for pk in doubtful}
            self._catch_up()
        faults += self.audit.unexplained_erasures()
        faults += [
            f"Record {pk} is not served as the ledger's current export."
            for pk, digest in served.items()
            if not self._is_current(pk, digest)
        ]

    def _catch_up(self) -> checkpoint.TreeHead:
        self.note = self._get("ledger/checkpoint").decode()
        head, tree = checkpoint.read(self.note, self.key), self.audit.tree
        last = b""
        with ThreadPoolExecutor(4) as pool:
            while tree.size < head.size:
                after = f"&after={tree.size - 1}" if tree.size else ""
                page = json.loads(self._get(f"changes?limit=500{after}"))["results"]
                if not (entries := page[: head.size - tree.size]):
                    break
                bodies = pool.map(self._export, [int(entry["index"]) for entry in entries])
                for entry, body in zip(entries, bodies, strict=True):
                    self.audit.add(last := canonical(entry), body)
        if self.audit.check_head(head) and last:
            proof = self._proof(f"inclusion?index={head.size - 1}&size={head.size}")
            digest = merkle.leaf_hash(last)
            if not merkle.is_included(head.size - 1, head.size, digest, proof, head.root):
                self.audit.faults.append("The site gives a wrong proof for its newest entry.")
        return head

    def _extends(self, old: checkpoint.TreeHead, new: checkpoint.TreeHead) -> bool:
        if new.size < old.size:
            return False
        proof = self._proof(f"consistency?from={old.size}&to={new.size}")
        return merkle.is_consistent(old.size, new.size, old.root, new.root, proof)

    def _is_current(self, record_id: str, digest: str) -> bool:
        return bool(self.audit.current[record_id]["export_sha256"] == digest)

    def _served(self, record_id: str) -> str:
        return sha256(self._get(f"records/{record_id}", absent_ok=True)).hexdigest()

    def _listed(self, status: str, basis: str) -> set[str]:
        ids: set[str] = set()
        query = f"status={status}&limit={LIST_PAGE}" + (f"&input_basis={basis}" if basis else "")
        while True:
            page = json.loads(self._get(f"records?{query}"))
            fresh = {export["id"] for export in page["results"]} - ids
            ids |= fresh
            if not (fresh and page["next"]):
                return ids
            # Only the query: the site must not be able to send us to another address.
            query = urlsplit(page["next"]).query

    def _export(self, index: int) -> bytes | None:
        return self._get(f"changes/{index}/export", absent_ok=True) or None

    def _proof(self, query: str) -> list[bytes]:
        return [b64decode(step) for step in json.loads(self._get(f"ledger/{query}"))["proof"]]

    def _get(self, path: str, *, absent_ok: bool = False) -> bytes:
        address = f"{self.api}/{path}"
        try:
            with urlopen(address, timeout=60) as response:
                return bytes(response.read())
        except HTTPError as error:
            if absent_ok and error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                return b""
            raise CannotVerify(f"{address} answered {error.code} {error.reason}.") from None
        except (OSError, HTTPException) as error:
            raise CannotVerify(f"{address} cannot be reached: {error}.") from None
