import pytest

from records.domain.documents.validation import Need, validate
from records.domain.problems import Invalid
from tests.newsroom import document

COUNT, VALUE = "/conditions/0/counts/tn", "/threshold/value"
REPORTED = {"/input_basis": "user_reported", "/threshold/operator": ">"}


def read(pointer, typed):
    value = validate(document(changes=REPORTED | {pointer: typed}), need=Need.DRAFT)
    for step in pointer.split("/")[1:]:
        value = value[int(step) if step.isdecimal() else step]
    return value


@pytest.mark.parametrize(
    ("pointer", "meant", "spellings"),
    [
        (
            "/tested_on",
            "2026-11-02",
            ["2 November 2026", "Nov 2nd, 2026", "2026/11/02", "2026-11-2"],
        ),
        (
            "/tested_on",
            "2026-09-25",
            ["25/09/2026", "9/25/2026", "25th of Sept. 2026", "25.9.2026"],
        ),
        ("/tested_on", "2026-11", ["Nov 2026", "november 2026", "11/2026", "2026/11"]),
        ("/prevalence", 0.0007, ["0.07%", "0,07 %", "7e-4", "0,0007"]),
        (VALUE, 1e-6, ["1×10^-6", "1 x 10⁻⁶", "10^-6", "10**(-6)", "1E−6"]),
        (VALUE, 2.5, ["2,5", "2,50", "2,5×10^0", "２.５"]),
        (VALUE, 1000.5, ["1,000.5", "1 000,5", "1.000,5"]),
        (COUNT, 9800, ["9 800", "9\u00a0800", "9\u202f800", "9’800", "9,800"]),
        ("/threshold/operator", ">=", ["≥", " => "]),
        (
            "/reported_in",
            "https://doi.org/10.1038/a-1",
            ["10.1038/a-1", "DOI: 10.1038/a-1", "doi.org/10.1038/a-1"],
        ),
        (
            "/reported_in",
            "https://arxiv.org/abs/2301.10226",
            ["arxiv.org/abs/2301.10226", "arXiv:2301.10226"],
        ),
    ],
)
def test_every_spelling_with_one_meaning_is_read(pointer, meant, spellings):
    assert [read(pointer, typed) for typed in spellings] == [meant] * len(spellings)


@pytest.mark.parametrize(
    ("pointer", "typed", "cause"),
    [
        ("/tested_on", "02/11/2026", "Either number could be the month"),
        ("/tested_on", "2026-13-01", "real date"),
        ("/tested_on", "2 Nov 26", "real date"),
        (COUNT, "1.000", "decimals or thousands"),
        (COUNT, "60 40", "whole number"),
        (COUNT, "1234 567", "whole number"),
        (COUNT, "10²", "whole number"),
        (VALUE, "1,000", "decimals or thousands"),
        (VALUE, "5%", "not a percentage"),
        (VALUE, "9" * 5000, "too long"),
        ("/prevalence", "5%%", "not a percentage"),
        ("/reported_in", "report.pdf", "full web address"),
    ],
)
def test_what_has_two_meanings_or_none_is_refused_by_name(pointer, typed, cause):
    with pytest.raises(Invalid) as refused:
        read(pointer, typed)
    [problem] = refused.value.problems
    assert (problem.pointer, cause in problem.detail) == (pointer, True)
