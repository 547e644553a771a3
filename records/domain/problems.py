"""What is wrong with an input, in the one shape that pages, the API and commands all report."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic_core import PydanticCustomError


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


def refusal(code: str, detail: str) -> PydanticCustomError:
    """What a pydantic validator raises to give a problem its own code and message."""
    return PydanticCustomError(code, "{detail}", {"detail": detail})
