from xml.etree import ElementTree

import pytest
from django.db import connection

from tests.newsroom import document
from tests.web.drafting.documents import TP
from tests.web.drafting.tab import Tab

FIGURES = ["60%", "2%", "96.77%", "-30 points", "61.11%", "23.26%"]
LIVE = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def reads_only_the_publishers_details(db):
    def check(execute, sql, *arguments):
        assert sql.startswith('SELECT "records_publisher"')
        return execute(sql, *arguments)

    with connection.execute_wrapper(check):
        yield


@pytest.fixture
def scenario():
    return Tab("/calculator?scenario")


def test_it_starts_blank_and_says_that_blank_is_not_zero():
    tab = Tab("/calculator")
    assert [name for name, value in tab.sent() if value] == ["/conditions/0/key"]
    assert "Blank is not zero" in tab.words
    assert "There is a problem" not in tab.words
    assert "Carry into a draft" not in tab.words


def test_the_scenario_shows_the_worked_figures_as_illustrative(scenario):
    assert [figure for figure in FIGURES if figure not in scenario.words.replace("−", "-")] == []
    assert "Illustrative scenario" in scenario.words
    assert scenario.fill({TP: "59"}).press("calculate")["/input_basis"] == "illustrative"
    assert scenario.focus == "results"


def test_it_sets_no_cookie(scenario):
    scenario.press("add:/conditions").press("remove:/conditions/1").press("calculate").press("json")
    assert not scenario.client.cookies


def test_a_live_reply_to_invalid_input_holds_the_problem_and_no_figure(scenario):
    scenario.fill({TP: "sixty"}).press("calculate", **LIVE)
    assert "Edited: watermarked, and detected" in scenario.words
    assert "%" not in scenario.words


def test_the_json_download_is_the_export(scenario):
    response = scenario.press("json").response
    assert response["Content-Disposition"] == 'attachment; filename="watermark-test.json"'
    assert (response.json()["status"], response.json()["document"]) == ("unsaved", document())


@pytest.mark.parametrize("chart", ["rates", "pairs", "precision"])
def test_a_downloaded_chart_says_that_it_is_illustrative(scenario, chart):
    picture = ElementTree.fromstring(scenario.press(f"svg:{chart}").response.content)
    assert "ILLUSTRATIVE SCENARIO" in "".join(picture.itertext())


def test_a_download_of_what_no_longer_calculates_returns_the_form(scenario):
    assert scenario.fill({TP: ""}).press("json").status == 422
    assert "Blank is not zero" in scenario.said_beside(TP)


def test_a_download_of_a_chart_that_no_longer_has_data_returns_the_form(scenario):
    pairing = ("same_examples", "detected_before", "detected_both")
    scenario.fill({f"/conditions/0/paired/{name}": "" for name in pairing}).press("svg:pairs")
    assert (scenario.status, scenario[TP]) == (200, "60")
