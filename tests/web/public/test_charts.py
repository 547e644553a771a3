from xml.etree import ElementTree

import pytest

from records.domain.refusals import NotFound
from records.web import charts
from tests.newsroom import document
from tests.web.public.documents import (
    AWKWARD,
    condition,
    filled_with,
    lost_to_scoring,
    reported,
    with_conditions,
)
from tests.web.public.reading import export_of, rendered, texts
from tests.web.reading import words

NAMES = ["rates", "pairs", "precision", "bands", "lengths"]


def chart(data, name):
    return charts.CHARTS[name](export_of(data))


def places(panel, tag, attribute):
    """Where marks fall across a panel, in per cent of its width."""
    marks = ElementTree.fromstring(panel.svg).iterfind(tag)
    return [float(mark.get(attribute).rstrip("%")) for mark in marks]


def lettering(data, name):
    return " ".join(texts(charts.picture(export_of(data), name), "text")).replace("\xa0", " ")


def test_dots_fall_at_their_rates_and_stay_inside_the_panel_at_0_and_1():
    detected, _ = chart(with_conditions(3), "rates").panels
    assert places(detected, "circle", "cx") == pytest.approx([2 + 96 * 0.95, 98, 2])


def test_a_tiny_false_positive_rate_is_told_from_zero_beside_a_high_detection_rate():
    rates = chart(with_conditions(2), "rates")
    one_in_a_thousand, none = places(rates.panels[1], "circle", "cx")
    assert one_in_a_thousand - none > 9
    assert "The two scales differ." in rates.explanation


def test_the_paired_bar_is_divided_as_the_texts_were():
    [panel] = chart(document(), "pairs").panels
    assert places(panel, "rect", "width") == [55, 35, 5, 5]


def test_the_paired_picture_counts_the_texts_that_became_unresolved():
    assert "71 kept, 9 now unresolved, 20 never detected" in lettering(lost_to_scoring(), "pairs")


def test_precision_is_marked_at_the_samples_mix_and_the_chosen_prevalence_on_a_log_axis():
    [panel] = chart(document(), "precision").panels
    # The axis runs from 0.01% at 13 to 100% at 98: 1% is half way, and 50% is 0.301 decades short.
    assert places(panel, "circle", "cx")[-2:] == pytest.approx([91.6, 55.5], abs=0.01)
    assert "96.77% (60 of 62) At a hypothetical 1% 23.26%" in words(panel.svg)


def test_no_precision_is_projected_from_no_false_positives():
    precision = chart(lost_to_scoring(), "precision")
    assert precision.panels == []
    assert "100% 71 of 71 Some false positives may occur undefined" in words(precision.table_rows)
    with pytest.raises(NotFound):
        charts.picture(export_of(lost_to_scoring()), "precision")


def test_a_chart_with_no_data_is_left_out():
    data = reported(condition("c1", 6, 4, 1, 9))
    assert [each.name for each in charts.below_the_table(export_of(data))] == ["precision"]
    assert [each.name for each in charts.below_the_table(export_of(lost_to_scoring()))] == ["pairs"]


@pytest.mark.parametrize("name", NAMES)
def test_a_picture_carries_its_scope_basis_and_the_reason_for_a_subset(name):
    not_run = {"positives": 5, "controls": 5, "reason": "Only long texts"}
    data = with_conditions(1)
    data["conditions"][0]["not_run"] = not_run
    written = lettering(data, name)
    for part in ("NOT VERIFIED", "KGW green list", "distilgpt2", "z-score > 3", "The Gazette"):
        assert part in written
    assert "Subset: Only long texts" in written
    del data["tested_on"]
    assert "ILLUSTRATIVE SCENARIO" in lettering(data | {"input_basis": "illustrative"}, name)


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_stays_text_in_every_picture(text):
    export = export_of(filled_with(text))
    for name in NAMES:
        picture = charts.picture(export, name)
        tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(picture).iter()}
        assert tags <= {"svg", "title", "rect", "text", "line", "circle", "polyline"}
        assert text.replace(" ", "") in "".join(texts(picture, "text")).replace(" ", "")
        assert b"class=" not in picture


@pytest.mark.parametrize("prevalence", [None, 1e-300, 0.999999])
@pytest.mark.parametrize("independent", [True, False])
def test_the_barest_and_most_extreme_counts_can_be_shown(prevalence, independent):
    unresolved = [{"cohort": cohort, "count": 1} for cohort in ("positive", "control")]
    counts = [(0, 0, 0, 0), (0, 1, 0, 1), (1, 0, 1, 0), (0, 1, 1, 0), (1, 0, 1, 10**9)]
    conditions = [
        {
            "key": f"c{index}",
            "counts": dict(zip(("tp", "fn", "fp", "tn"), each, strict=True)),
            "unresolved": unresolved,
            "token_lengths": dict.fromkeys(("min", "q1", "median", "q3", "max"), 0),
            "length_bands": [dict.fromkeys(("min", "tp", "fn", "fp", "tn"), 0)],
        }
        for index, each in enumerate(counts)
    ]
    conditions[1]["paired"] = {"same_examples": True, "detected_before": 0, "detected_both": 0}
    export = export_of(
        {
            "input_basis": "user_reported",
            "conditions": conditions,
            "prevalence": prevalence,
            "independent_trials": independent,
        }
    )
    page = words(rendered("{% record_body export %}", export=export))
    assert "Detection rate undefined 0 of 0" in page
    assert "None" not in page
    for each in [charts.CHARTS["rates"](export), *charts.below_the_table(export)]:
        assert "Source: The Gazette, not published" in texts(
            charts.picture(export, each.name), "text"
        )
