import pytest

from records.models import Tally
from tests.tally.files import CSV, SERIES
from tests.web.tallies.steps import BLANK, OPERATOR, TRUTH, file

MAPPING = {"operator": ">", "value": 4, "series": [SERIES]}


@pytest.mark.parametrize(
    ("names", "mapping", "advice"),
    [
        ([], None, "Result files: Choose at least one result file."),
        (["a.csv", "a.csv"], None, "Two files are named a.csv."),
        ([f"{number}.csv" for number in range(401)], None, "no more than 400 files"),
        (["hash_key=15485863.csv"], None, "A file's name cannot go in a record."),
        (["a.csv"], "id,score", "Saved mapping: This is not valid JSON"),
        (["a.csv"], "", "Saved mapping: This is empty."),
        (["a.csv"], MAPPING | {"operator": "~"}, "Saved mapping: At /operator: Choose"),
    ],
)
def test_a_faulty_upload_is_explained_and_not_kept(tab, uploads, names, mapping, advice):
    tab.upload(*(file(name, CSV) for name in names), mapping=mapping)
    assert tab.status == 422
    assert advice in tab.problems
    assert not Tally.objects.exists()
    assert not list(uploads.iterdir())


@pytest.mark.parametrize(("content", "advice"), [(b"", "is empty"), (b"BZh91", "Unpack it")])
def test_a_file_that_cannot_be_read_is_deleted_at_once(tab, uploads, content, advice):
    tab.upload(file("good.csv", CSV), file("bad.csv", content))
    assert tab.heading == "The files could not be read"
    assert tab.problems.startswith("bad.csv")
    assert advice in tab.problems
    assert [path.name for path in uploads.glob("*/*")] == ["work.json"]


def test_nothing_that_decides_a_count_is_assumed(tab):
    tab.upload(file("scores.csv", CSV)).press("Continue").press("Continue")
    assert tab.status == 422
    assert tab.problems.count("Say what these texts are.") == 2
    assert BLANK in tab.problems
    tab.to_threshold().press("Count")
    assert OPERATOR in tab.problems
    assert "Give the threshold" in tab.choose(OPERATOR, "Above").press("Count").problems
    assert "decimals or thousands" in tab.count(value="4,500").problems
    assert (tab["operator"], tab["value"]) == (">", "4,500")


def test_a_condition_name_that_holds_a_key_is_refused_beside_its_field(tab):
    tab.to_threshold().go("meanings").type("Condition", "hash_key=15485863").press("Continue")
    assert tab.problems.startswith("Condition: This seems to hold a watermark key")


def test_a_bad_cell_leads_back_to_the_mapping_with_its_row_and_column(tab):
    tab.to_threshold(CSV + "g,marked,high,seven\n").count()
    assert tab.heading == "Which column is which?"
    assert "scores.csv, row 8, column 'score'" in tab.problems
    assert tab.go("meanings").answer("“plain”") == ["Not watermarked"]
    assert tab.go("threshold")["value"] == "4"


def test_a_column_of_texts_is_not_offered_as_labels(tab):
    rows = "".join(f"{number},marked,5,passage {number}\n" for number in range(300))
    tab.upload(file("scores.csv", CSV + rows)).choose(TRUTH, "text").press("Continue")
    assert "This is not a column of labels" in tab.problems
    assert tab.answer(TRUTH) == ["text"]
    assert not any("passage" in page for page in tab.seen)


def test_changing_the_columns_closes_the_steps_that_depended_on_them(tab):
    tab.to_threshold().count().go("columns").press("Continue")
    for step in ("threshold", "counts", "mapping.json"):
        assert tab.go(step).heading == "What do they mean?"


def test_names_and_values_from_a_file_stay_text(tab):
    tab.upload(file("<i>.csv", "label,<b>score\n<script>x,1\n")).press("Continue")
    assert "“<script>x”" in tab.words
    assert not any(tag in page for page in tab.seen for tag in ("<i>", "<b>score", "<script>x"))


def test_waiting_shows_progress_and_moves_on_with_or_without_scripts(tab, newsroom):
    tab.has_worker = False
    tab.upload(file("scores.csv", CSV))
    assert "Waiting to start" in tab.words
    assert '<noscript><meta http-equiv="refresh"' in tab.response.text
    waiting = tab.address
    assert tab.go("columns").address == waiting
    assert "HX-Refresh" not in tab.client.get(waiting, headers={"HX-Request": "true"})
    newsroom.work()
    assert tab.client.get(waiting, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_the_upload_page_gives_the_limits_the_private_way_and_unfinished_work(tab):
    tab.to_threshold().open("/desk/tallies")
    for words in (
        "1 GB",
        "20,000,000 rows",
        "200 conditions",
        "dnwm tally",
        "Unfinished scores.csv",
    ):
        assert words in tab.words


def test_two_statistics_for_the_same_texts_are_not_counted_as_twice_as_many(tab):
    tab.upload(file("kgw_long.csv")).choose("Columns of scores", "z_score", "p_value")
    assert "Tick only one" in tab.press("Continue").problems


def test_a_wide_files_scores_are_not_also_taken_for_its_labels(tab):
    tab.upload(file("wide.csv", "id,label,Unedited,Copy edit\na,marked,5,3\nb,plain,1,2\n"))
    tab.choose("Columns of scores", "Unedited", "Copy edit").press("Continue")
    assert (tab.problems, tab.heading) == ("", "What do they mean?")
    assert "Conditions in the column" not in tab.words
