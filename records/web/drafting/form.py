"""The document form as templates see it: what is on the page, what is folded and what is wrong."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from records.domain.documents import bases
from records.domain.documents.document import CONTEXT_GROUPS
from records.domain.documents.validation import Need, examine, missing
from records.domain.problems import Problem
from records.domain.wording import labels
from records.web.drafting import sharing, uncounted
from records.web.drafting.buttons import Outcome, undisclosable
from records.web.drafting.form_data import FormData, by_key
from records.web.drafting.parts import Condition, Part, html_id, names_in

# With more conditions than this, only those that need attention have more than a row of the grid.
DRAWN = 20
# How many problems a list shows.
LISTED = 60

_ABOUT = ("title", "summary", "tested_on", "tested_by", "counted_by", "relationship", "reported_in")
_EXTRAS = (
    *("summary", "counted_by", "reported_in", "independent_trials", "prevalence"),
    *("limits", "sources", "supersedes", "follows_plan"),
)
_FIRST_FACTS = ("title", "input_basis", "tested_on", "tested_by", "relationship")

Link = tuple[str, str, str]


class DocumentForm:
    def __init__(
        self,
        answers: FormData,
        *,
        problems: Iterable[Problem] = (),
        clashes: Iterable[Problem] = (),
        outcome: Outcome | None = None,
        opened: FormData | None = None,
        shared: sharing.Shared | None = None,
    ) -> None:
        """The calculator gives no `opened`: it has no draft, so it asks for no context."""
        self.answers = answers
        self.is_draft = opened is not None
        self.shared = shared or {}
        self.shared_paths = sharing.offered(answers, self.shared) if self.is_draft else []
        self.problems = list(problems)
        self.outcome = outcome or Outcome()
        self.clashes = list(clashes)
        self.opened_conditions = by_key(opened or {})
        self.undisclosable = undisclosable(answers)
        self.fields = Part(self, "", "", answers)

        self.faulty = {parent for each in self.problems for parent in _lineage(each.pointer)}
        wanted = [self.outcome.focus, *(each.pointer for each in self.clashes)]
        wanted += [each.pointer for each in self.problems]
        # The grid is always in sight, so nothing has to unfold for it.
        self.unfolded = {p for each in wanted if not _is_in_grid(each) for p in _lineage(each)}
        self.drawn = [part.pointer for part in self.conditions]
        if len(self.drawn) > DRAWN:
            wanting = [part for part in self.conditions if part.is_open]
            wanting.sort(key=lambda part: not part.needs_attention)
            self.drawn = [part.pointer for part in wanting[:DRAWN]]
        self.focus = self.home(self.outcome.focus)
        self.errors = self._placed(self.problems)
        self.warnings = self._placed(self.clashes)

    @cached_property
    def conditions(self) -> list[Condition]:
        return [
            Condition(self, f"/conditions/{index}", "conditions", condition)
            for index, condition in enumerate(self.answers.get("conditions", ()))
        ]

    @cached_property
    def _missing(self) -> list[str]:
        document, _ = examine({"input_basis": bases.REPORTED} | self.answers, need=Need.DRAFT)
        pointers = [each.pointer for each in missing(document)]
        return pointers if "input_basis" in self.answers else [*pointers, "/input_basis"]

    @cached_property
    def remaining(self) -> Counter[str]:
        """How many answers are needed under each pointer, apart from the grid and shared ones."""
        return Counter(
            parent
            for pointer in self._missing
            if not _is_in_grid(pointer) and labels.path_of(pointer) not in self.shared_paths
            for parent in _lineage(pointer)
        )

    @property
    def shared_parts(self) -> list[Part]:
        return [
            Part(self, sharing.PREFIX + path, path, self.shared.get(path))
            for path in self.shared_paths
        ]

    @property
    def needs_sharing(self) -> bool:
        """Whether the answers for all conditions include one that is needed, or already typed."""
        needed = {labels.path_of(pointer) for pointer in self._missing}
        return bool(self.shared or needed.intersection(self.shared_paths))

    @property
    def files(self) -> list[str]:
        """The names of the result files that the conditions cite."""
        cited = (file for each in self.conditions for file in each.typed.get("evidence", ()))
        return list(dict.fromkeys(file.get("name", "a file") for file in cited))

    @property
    def first_facts(self) -> list[Part]:
        return [self.fields[name] for name in _FIRST_FACTS]

    @property
    def first_facts_remaining(self) -> int:
        return sum(part.remaining for part in self.first_facts)

    @property
    def first_facts_are_unfinished(self) -> bool:
        return any(part.is_unfinished for part in self.first_facts)

    @property
    def extras_need_attention(self) -> bool:
        return any(self.fields[name].needs_attention for name in _EXTRAS)

    @property
    def extras_answered(self) -> list[str]:
        return [
            self.fields[name].field.about.label for name in _EXTRAS if self.fields[name].is_answered
        ]

    @property
    def lacks_context(self) -> bool:
        return any(group.remaining for group in self.groups)

    @property
    def planned_conditions(self) -> list[tuple[Condition, str]]:
        """Each with the limit that its controls could show."""
        return [
            (
                Condition(self, row.pointer, row.path, row.typed),
                uncounted.limit_for(row.typed or {}),
            )
            for row in self.fields["planned_conditions"].rows
        ]

    @property
    def offers_claim(self) -> bool:
        return uncounted.has_percentage(self.answers)

    @property
    def groups(self) -> list[Part]:
        return [self.fields[name] for name in CONTEXT_GROUPS]

    @property
    def about_needs_attention(self) -> bool:
        return any(self.fields[name].needs_attention for name in _ABOUT)

    @property
    def error_summary(self) -> list[Link]:
        return self.links(self.problems)

    @property
    def clash_summary(self) -> list[Link]:
        return self.links(self.clashes)

    def links(self, problems: Iterable[Problem]) -> list[Link]:
        """The id to link to, the field in words and the message, in the order of the document."""
        found = sorted(problems, key=lambda problem: _position(problem.pointer))
        names = {"conditions": [{"name": each.heading} for each in self.conditions]}
        links = [
            (html_id(self.home(each.pointer)), _describe(each.pointer, names), each.detail)
            for each in found[:LISTED]
        ]
        if more := len(found[LISTED:]):
            links.append(("", "", f"And {more:,} more."))
        return links

    def home(self, pointer: str) -> str:
        """The nearest place on the page: not everything has an input that can be seen."""
        match pointer.split("/")[1:]:
            case ["sources", *_]:
                return "/sources"
            case ["conditions", index, name, *_] if not _is_in_grid(pointer):
                condition = f"/conditions/{index}"
                is_hidden = name in ("key", "evidence") and not pointer.endswith("/url")
                if is_hidden or condition not in self.drawn:
                    return condition
        return pointer

    def _placed(self, problems: Iterable[Problem]) -> dict[str, list[str]]:
        placed: dict[str, list[str]] = {}
        for each in problems:
            home = self.home(each.pointer)
            where = "" if home == each.pointer else f"{labels.label(each.pointer)}: "
            placed.setdefault(home, []).append(where + each.detail)
        return placed


def _describe(pointer: str, names: FormData) -> str:
    if pointer.startswith(sharing.PREFIX):
        label = labels.label(pointer.removeprefix(sharing.PREFIX))
        return f"All conditions: {labels.in_sentence(label)}"
    return labels.describe(pointer, names)


def _is_in_grid(pointer: str) -> bool:
    return labels.path_of(pointer).split("/")[:2] in (
        ["conditions", "name"],
        ["conditions", "counts"],
    )


def _lineage(pointer: str) -> list[str]:
    steps = pointer.split("/")
    return ["/".join(steps[:depth]) for depth in range(2, len(steps) + 1)]


def _position(pointer: str) -> list[int]:
    if pointer.startswith(sharing.PREFIX):
        return _position("/conditions")
    position, path = [], ""
    for step in pointer.split("/")[1:]:
        names = names_in(path)
        if step in names:
            position.append(names.index(step))
            path = f"{path}/{step}".lstrip("/")
        else:
            position.append(int(step) if step.isdecimal() else len(names))
    return position
