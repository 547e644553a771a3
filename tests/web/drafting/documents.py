"""Documents for the form's tests, and a way to read what was saved."""

from hypothesis import strategies as st

from records.selectors import evaluations
from tests.newsroom import document

TP, FN = "/conditions/0/counts/tp", "/conditions/0/counts/fn"
EVIDENCE = [{"name": "scores.csv", "sha256": "ab" * 32, "rows": 200}]


def saved(evaluation):
    """The newest document of an evaluation, or of the one whose form a tab has open."""
    address = getattr(evaluation, "address", None)
    return evaluations.get(address.split("/")[3] if address else evaluation.pk).head.document


def revisions(evaluation):
    return evaluations.get(evaluation.pk).head.number


def typed(pointer, value):
    """The inputs, and what goes in them, for a value of a document."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for step, item in items for k, v in typed(f"{pointer}/{step}", item).items()}
    if isinstance(value, bool):
        is_tick = pointer.endswith(("same_examples", "independent_trials"))
        return {pointer: "yes" if value else "" if is_tick else "no"}
    return {pointer: "" if value is None else str(value).replace("\r\n", "\n")}


def tallied():
    """The KGW example as a tally would have left it."""
    result = document("kgw")
    for condition in result["conditions"]:
        condition["evidence"] = EVIDENCE
    return result


def with_conditions(count, **fields):
    """The KGW example with copies of its fullest condition, up to this many in all."""
    result = tallied()
    fullest = result["conditions"][2] | {
        "length_bands": [
            {"min": 32 * n, "max": 32 * n + 31, "tp": 9, "fn": 9, "fp": 0, "tn": 20}
            for n in range(5)
        ],
        "control_kinds": [
            {"name": "Human writing", "fp": 0, "tn": 100},
            {"name": "Unwatermarked output", "fp": 0, "tn": 17},
        ],
    }
    result["conditions"] += [
        fullest | {"key": f"c{n}", "name": f"Edit {n}"} | fields for n in range(8, count + 1)
    ]
    return result


def _some(**fields):
    return st.fixed_dictionaries({}, optional=fields)


def _choice(*values):
    return st.sampled_from([*values, "undisclosed"])


_text = st.text("ab <>&\"'=%+é水🔍א\n\t\u2028", min_size=1, max_size=12) | st.just("undisclosed")
_name = _text.filter(lambda text: text != "undisclosed")
_count = st.integers(0, 10**9)
_number = st.floats(-(2.0**52), 2.0**52)
_small = st.integers(0, 3)


@st.composite
def _condition(draw, key, baseline):
    """Consistent whichever of its parts are there."""
    lengths = sorted(draw(st.lists(st.floats(0, 10**6), min_size=5, max_size=5)))
    unresolved = _some(cohort=st.sampled_from(["positive", "control"]), reason=_text, count=_count)
    band = {"tp": _small, "fn": _small, "fp": st.just(0), "tn": _small}
    return {"key": key} | draw(
        _some(
            name=_name,
            kind=_choice("none", "paraphrase", "other"),
            operation=_text,
            software=_text,
            texts=_choice("whole_documents", "excerpts", "mixed_source"),
            controls_transformed=_choice(True, False),
            counts=_some(tp=st.just(60), fn=st.just(40), fp=st.just(0), tn=st.just(1000)),
            unresolved=st.lists(unresolved, max_size=3),
            not_run=_some(positives=_count, controls=_count, reason=_text),
            paired=_some(
                same_examples=st.just(True),
                baseline=st.just(baseline),
                detected_before=st.just(60),
                detected_both=st.integers(30, 55),
                size=st.just(90),
                detected_after=st.just(55),
                now_unresolved=st.just(0),
            ),
            token_lengths=st.just(
                dict(zip(["min", "q1", "median", "q3", "max"], lengths, strict=True))
            ),
            length_bands=st.tuples(
                _some(**band).map(lambda row: row | {"min": 0, "max": 31}),
                _some(min=st.just(32), **band),
            ).map(list),
            control_kinds=st.lists(_some(name=_text, fp=st.just(0)), max_size=2),
            evidence=st.lists(
                _some(name=_text, sha256=st.just("0f" * 32), rows=_count), max_size=2
            ),
        )
    )


@st.composite
def drafts(draw):
    """Any valid draft, however incomplete."""
    keys = draw(st.lists(st.sampled_from(["c1", "c7", "base-line", "0"]), unique=True))
    slugs = ["synthid-toolkit", "kirchenbauer-watermark", "anthropic-text-watermark"]
    result = draw(
        _some(
            title=_name,
            summary=_text,
            input_basis=st.just("user_reported"),
            tested_on=_choice("2025", "2025-11", "2025-11-02"),
            tested_by=_text,
            relationship=_choice("independent", "vendor", "collaborative"),
            reported_in=st.just("https://example.org/a?b=1&c=%20"),
            generator=_some(model=_text, scheme=_text, configuration=_text, key_alias=_text),
            detector=_some(
                implementation=_text, version=_text, tokenizer=_text, configuration=_text
            ),
            threshold=_some(
                statistic=_text,
                operator=_choice(">", ">=", "<", "<="),
                value=_number | _choice(),
                chosen_on=_choice("fixed_in_advance", "test_set"),
                material=_text,
                target_false_positive_rate=st.floats(0, 1) | _choice(),
            ),
            population=_some(
                domain=_text, language=_text, lengths=_text, sampling=_text, exclusions=_text
            ),
            ground_truth=_some(
                basis=_choice("provider_statement"), positives=_text, controls=_text
            ),
            independent_trials=st.booleans(),
            prevalence=st.floats(0, 1, exclude_min=True, exclude_max=True),
            sources=st.lists(st.sampled_from(slugs), unique=True),
            limits=st.lists(_text, max_size=3),
        )
    )
    result["conditions"] = [
        draw(_condition(key, keys[0] if key != keys[0] else None)) for key in keys
    ]
    return result
