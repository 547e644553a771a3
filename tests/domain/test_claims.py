from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import validate
from statsmodels.stats.proportion import proportion_confint

from records.domain.documents.examples import example
from records.domain.documents.validation import Need
from records.domain.exports.export import calculate
from records.domain.exports.schemas import export_schema
from records.domain.method import claims, figures
from records.domain.wording import uncounted_sentences
from tests.domain.documents import PUBLISHER, cases, edited, problems


def export_of(*statements):
    return calculate(example("claim") | {"claims": list(statements)}, publisher=PUBLISHER)


@pytest.mark.parametrize("case", cases("claims"))
def test_worked_cases(case):
    export = export_of(case["claim"])
    assert export["claim_checks"] == [{"key": "c", "possible_counts": case["possible_counts"]}]
    found = {(each["code"], each["condition"]) for each in export["cautions"]}
    assert ("claim_without_counts", None) in found
    assert (("figure_does_not_fit", "c") in found) == (case["possible_counts"] == [])
    validate(export, export_schema())


@given(st.data(), st.integers(1, 400), st.integers(0, 4), st.sampled_from(["", "%", "e"]))
def test_possible_counts_are_those_found_by_trying_every_count(data, total, places, form):
    scale = 100 if form == "%" else 1
    printed = Decimal(data.draw(st.integers(0, scale * 10**places))).scaleb(-places)
    figure = f"{printed:e}" if form == "e" else f"{printed:f}{form}"
    with localcontext(prec=60):
        half = Decimal(5).scaleb(-places - 1)
        fits = [k for k in range(total + 1) if abs(Decimal(scale * k) / total - printed) <= half]
    assert figures.possible_counts(figures.read(figure), total) == fits[:1] + fits[-1:]


@pytest.mark.parametrize(("rate", "needed"), [("0.01", 381), ("0.001", 3838), ("0.5", 4)])
def test_the_controls_needed_are_the_fewest_that_bring_the_limit_below_the_rate(rate, needed):
    assert figures.controls_needed(Fraction(rate)) == needed
    limits = [proportion_confint(0, n, method="wilson")[1] for n in (needed, needed - 1)]
    assert limits[0] < float(rate) <= limits[1]


def test_a_claim_has_nothing_that_a_program_could_take_for_counts():
    export = calculate(example("claim"), publisher=PUBLISHER)
    assert export["version"] == "1.1.0"
    assert export["results"] == export["document"]["conditions"] == []
    assert export["document"]["claims"][2]["figure"] == "0.060"
    assert calculate(export["document"], publisher=PUBLISHER)["document"] == export["document"]


def test_a_record_that_uses_nothing_new_gains_nothing():
    export = calculate(example("kgw"), publisher=PUBLISHER)
    assert export["version"] == "1.0.0"
    assert not {"claim_checks", "plan"} & export.keys()


@pytest.mark.parametrize(
    ("pointer", "value", "code"),
    [
        *(
            ("/claims/1/figure", figure, "invalid")
            for figure in (0.06, "1e-999999", "0." + "1" * 5000, "-1%", "1,000%", "%", ".", "９８%")
        ),
        *(("/claims/1/figure", figure, "out_of_range") for figure in ("98.4", "100.1%", "1e999")),
        ("/claims/1/of", 0, "out_of_range"),
        ("/claims/1/metric", None, "required"),
        ("/claims/1/key", "survives", "invalid"),
        ("/claims", [], "required"),
        ("/claimed_by", "undisclosed", "invalid"),
        ("/claimed_on", "2999", "out_of_range"),
        ("/independent_trials", True, "invalid"),
        ("/prevalence", 0.01, "invalid"),
        ("/conditions", example("illustrative")["conditions"], "invalid"),
        ("/due_on", "2030", "invalid"),
        ("/follows_plan", "abc", "invalid"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_at_its_pointer(pointer, value, code):
    assert problems(edited({pointer: value}, "claim"), Need.PUBLISH) == {(pointer, code)}


def test_a_counted_record_cannot_hold_a_claims_fields():
    data = example("kgw") | {name: example("claim")[name] for name in ("claims", "claimed_by")}
    assert problems(data) == {("/claims", "invalid"), ("/claimed_by", "invalid")}


def test_what_is_unanswered_follows_from_what_is_undisclosed():
    asked = {each.text: each.missing for each in claims.unanswered(example("claim"))}
    assert asked["Which detector scored the texts?"] == ["detector version"]
    assert asked["What was measured?"] == ["which rate is meant, for “survives translation”"]
    assert "How is it known which texts carried the watermark?" not in asked
    assert asked["What was done to the texts before they were scored?"] == [
        "the exact operation and software (unless already quoted), for “survives translation” and "
        "“En->de, TPR@FPR=0.01” and “En->de, AUC”"
    ]
    question = "How often were texts without the watermark flagged?"
    assert question not in asked
    bare = example("claim") | {"claims": example("claim")["claims"][:1]}
    assert question in [each.text for each in claims.unanswered(bare)]


def test_a_sentence_says_that_it_is_a_claim_and_keeps_possible_counts_apart():
    statement = example("claim")["claims"][2] | {"of": 500}
    [finding] = uncounted_sentences.findings(export_of(statement))
    assert finding["short"] == (
        "In an unverified claim made in 2024, The X-SIR project stated a detection rate of 0.060 "
        "at a false-positive rate of 1% for X-SIR on Baichuan-7B after translation "
        "(“En->de, TPR@FPR=0.01”), without the counts behind it."
    )
    assert (
        "Only 30 out of 500 watermarked texts would round to 0.060. The source does not "
        "report a count." in finding["full"]
    )


def test_a_figure_with_a_decimal_comma_keeps_its_digits():
    assert [figures.read(typed) for typed in ("98,40 %", "0,060")] == ["98.40 %", "0.060"]
