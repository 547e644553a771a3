"""What a running site serves, in a form that can be kept and compared."""

from hashlib import sha256


def served(site):
    """The checkpoint, and the digest of each export or None where it was erased."""
    api = site.api()
    exports = [
        api.get(f"changes/{entry['index']}/export")
        for entry in api.get("changes?limit=500").json()["results"]
    ]
    digests = [sha256(e.content).hexdigest() if e.status_code != 410 else None for e in exports]
    return {"checkpoint": api.get("ledger/checkpoint").text, "exports": digests}
