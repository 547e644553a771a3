"""Checking a ledger entry by entry. It needs only what is public, so it serves inside and out."""

import json
from hashlib import sha256
from typing import Any

from records.domain.ledger.checkpoint import TreeHead
from records.domain.ledger.digests import figures_sha256, results_sha256
from records.domain.ledger.merkle import Frontier
from records.domain.method.claims import checks

NEW_EDITION = ("published", "corrected")


class Audit:
    """Give it every entry in order. `faults` says what is wrong, in words for a person."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.tree = Frontier()
        # What is not a fault, but cannot be proved either.
        self.unproved: list[str] = []
        # The newest entry of each record, and of each edition.
        self.current: dict[str, dict[str, Any]] = {}
        self.editions: dict[tuple[str, int], dict[str, Any]] = {}
        # The entry added last, or None if it could not be read.
        self.last: dict[str, Any] | None = None
        # Each `input_basis` that an export has had.
        self.bases: set[str] = set()
        self._next_index = 0
        self._erased: dict[tuple[str, int], list[int]] = {}

    def add(self, leaf: bytes, body: bytes | None) -> dict[int, bytes]:
        """Check an entry and its export, which is None if erased. Returns the new tree nodes."""
        self.last = None
        try:
            entry = json.loads(leaf)
            self._follow(entry)
            self.last = entry
            if body is None:
                edition = entry["record"], entry["edition"]
                self._erased.setdefault(edition, []).append(entry["index"])
            else:
                self._check_export(entry, body)
        except ValueError, LookupError, TypeError:
            self.faults.append(f"Entry {self.tree.size} or its export cannot be read.")
        return self.tree.append(leaf)

    def check_head(self, head: TreeHead) -> bool:
        agrees = (head.size, head.root) == (self.tree.size, self.tree.root())
        if not agrees:
            self.faults.append(
                f"The ledger was rewritten: its entries are not the {head.size} that the"
                " checkpoint signed."
            )
        return agrees

    def unexplained_erasures(self) -> list[str]:
        return [
            f"The export of entry {index} was erased, and no redaction accounts for it."
            for indexes in self._erased.values()
            for index in indexes
        ]

    def _follow(self, entry: dict[str, Any]) -> None:
        index, record, number = entry["index"], entry["record"], entry["edition"]
        if index != self._next_index:
            self.faults.append(f"Entry {self._next_index} was removed: the next is {index}.")
        self._next_index = index + 1

        newest = self.current[record]["edition"] if record in self.current else 0
        if not (number == newest + 1 if entry["action"] in NEW_EDITION else 0 < number <= newest):
            self.faults.append(f"Entry {index} has edition {number} of {record} out of order.")
        if number >= newest:
            self.current[record] = entry
        if not self._keeps_numbers(self.editions.get((record, number), entry), entry):
            self.faults.append(f"Entry {index} changes the results of {record} without an edition.")
        elif entry["action"] == "redacted":
            self._erased.pop((record, number), None)
        self.editions[record, number] = entry

    def _keeps_numbers(self, earlier: dict[str, Any], entry: dict[str, Any]) -> bool:
        """`results` hold the conditions' keys, so only redacting a key may change their digest."""
        figures = entry.get("figures_sha256")
        if earlier.get("figures_sha256", figures) != figures:
            return False
        if earlier["results_sha256"] == entry["results_sha256"]:
            return True
        if entry["action"] != "redacted" or figures is None:
            return False
        if "figures_sha256" not in earlier:
            self.unproved.append(
                f"Entry {entry['index']} redacts a key in edition {entry['edition']} of"
                f" {entry['record']}, which is older than the ledger's digest of figures. Only a"
                " copy of the erased export can show that its numbers are the same."
            )
        return True

    def _check_export(self, entry: dict[str, Any], body: bytes) -> None:
        where = f"The export of entry {entry['index']} (record {entry['record']})"
        if sha256(body).hexdigest() != entry["export_sha256"]:
            self.faults.append(f"{where} was altered: it does not have the digest in the ledger.")
            return
        export = json.loads(body)
        stated = export["id"], export["edition"], results_sha256(export)
        if stated != (entry["record"], entry["edition"], entry["results_sha256"]):
            self.faults.append(f"{where} is not the edition or the results that its entry names.")
        if "figures_sha256" in entry and entry["figures_sha256"] != figures_sha256(export):
            self.faults.append(f"{where} does not have the figures that its entry names.")
        self.bases.add(export["document"]["input_basis"])
        if "claims" in export["document"] and export["claim_checks"] != checks(export["document"]):
            self.faults.append(f"{where} has possible counts that its figures do not give.")
        counts = [condition["counts"] for condition in export["document"]["conditions"]]
        if counts != [_counts_behind(result) for result in export["results"]]:
            self.faults.append(f"{where} has counts that its results were not computed from.")


def _counts_behind(result: dict[str, Any]) -> dict[str, int]:
    positives, controls = result["detection_rate"], result["false_positive_rate"]
    return {
        "tp": positives["numerator"],
        "fn": positives["denominator"] - positives["numerator"],
        "fp": controls["numerator"],
        "tn": controls["denominator"] - controls["numerator"],
    }
