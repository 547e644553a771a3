"""Adding tallied conditions to those that a draft already has.

The engine's keys are made from names. A draft gets c1, c2 and so on instead, because a key is in
signed results and addresses, where a redacted name would live on.
"""

import re
from collections.abc import Callable, Sequence

from records.domain.documents.document import DESCRIPTION, Condition, Document, only
from records.domain.documents.keys import unused_keys
from records.tally.labels import label

# What an evaluator writes about a condition. A tally finds out about the controls for itself.
_DESCRIPTION = {"name", *DESCRIPTION} - {"controls_transformed"}


def merge(documents: Sequence[Document], tallied: list[Condition]) -> list[Condition]:
    """The conditions of the first document, with the tallied ones in place or added after them.

    One that the draft already has keeps its key, place and description, but no number. New keys
    are unused in all of the documents.
    """
    existing = documents[0].get("conditions", []) if documents else []
    places = _matches(existing, tallied)
    unused = unused_keys(*documents)
    old = {key: existing[place] for key, place in places.items()}
    keys = {new["key"]: old.get(new["key"], {}).get("key") or next(unused) for new in tallied}
    merged = dict(enumerate(existing))
    for number, new in enumerate(tallied, len(existing)):
        key = new["key"]
        merged[places.get(key, number)] = _described(_rekeyed(new, keys), old.get(key, {}))
    return [each for each in merged.values() if each.keys() - {"key"}]


def stale_pairings(before: list[Condition], after: list[Condition]) -> list[Condition]:
    """The conditions that were left as they were, paired with one whose positives have changed."""
    old, new = ({each.get("key"): _positives(each) for each in c} for c in (before, after))
    changed = {
        key for key, counts in old.items() if counts != (None, None) and new.get(key) != counts
    }
    # By identity, because a condition that was counted again may have come out the same.
    untouched = (each for each in after if any(each is other for other in before))
    return [
        each for each in untouched if "paired" in each and each["paired"].get("baseline") in changed
    ]


def unpaired(condition: Condition) -> Condition:
    return only(condition, [name for name in condition if name != "paired"])


def _positives(condition: Condition) -> tuple[int | None, int | None]:
    counts = condition.get("counts", {})
    return counts.get("tp"), counts.get("fn")


def _matches(existing: list[Condition], tallied: list[Condition]) -> dict[str, int]:
    """By each tallied condition's key, the place of the draft's condition that it replaces."""
    tests: list[Callable[[Condition, Condition], bool]] = [
        lambda old, new: label(old.get("name")) == label(new["name"]),
        # Imported drafts, and those of 0.1.0, have the engine's keys.
        lambda old, new: old.get("key") == new["key"] and not re.fullmatch(r"c\d+", new["key"]),
        lambda old, new: _words(old.get("name")) == _words(new["name"]) != [],
    ]
    places: dict[str, int] = {}
    for is_same in tests:
        for new in tallied:
            for place, old in enumerate(existing):
                if new["key"] not in places and place not in places.values() and is_same(old, new):
                    places[new["key"]] = place
    return places


def _words(name: str | None) -> list[str]:
    return re.findall(r"[^\W_]+", label(name))


def _rekeyed(condition: Condition, keys: dict[str, str]) -> Condition:
    if paired := condition.get("paired"):
        condition = condition | {"paired": paired | {"baseline": keys[paired["baseline"]]}}
    return condition | {"key": keys[condition["key"]]}


def _described(new: Condition, old: Condition) -> Condition:
    if "not_run" in new and (reason := old.get("not_run", {}).get("reason")):
        new = new | {"not_run": new["not_run"] | {"reason": reason}}
    return new | only(old, _DESCRIPTION)
