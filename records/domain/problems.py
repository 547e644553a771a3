"""What is wrong with an input, in the one shape that pages, the API and commands all report."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    pointer: str
    code: str
    detail: str

    def __str__(self) -> str:
        return f"{self.pointer}: {self.detail}" if self.pointer else self.detail


class Invalid(Exception):
    """Every problem found in one input."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


def invalid(pointer: str, code: str, detail: str) -> Invalid:
    return Invalid([Problem(pointer, code, detail)])
