"""`dnwm verify`: from inside an installation, and from outside through its public API."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Verdict:
    entries: int
    records: int
    faults: list[str]
    unproved: list[str]
