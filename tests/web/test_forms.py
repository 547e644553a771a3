from records.domain.problems import Invalid, Problem
from records.web.forms import LongText, Number, PageForm, Radios


class Example(PageForm):
    tp = Number("Detected", hint="A whole number", pointer="/counts/tp")
    kind = Radios("Kind", {"a": "First", "b": "Second"})
    limits = LongText("Limits", optional=True, pointer="/document/limits")


def refused(*pointers):
    form = Example({"tp": "6o"})
    form.add_problems(
        Invalid(Problem(pointer, "invalid", f"Fix {pointer}") for pointer in pointers)
    )
    return form


def test_a_form_passes_on_what_was_typed_without_judging_it():
    form = Example({"tp": " 1,0\0 ", "kind": "neither", "limits": ""})
    assert form.is_valid()
    assert form.answers() == {"tp": " 1,0\0 ", "kind": "neither"}


def test_each_problem_goes_to_the_nearest_field_and_none_is_lost():
    assert refused("/document/limits/2", "/kind", "/counts", "/elsewhere", "").error_summary == [
        ("", "", "Fix /elsewhere"),
        ("", "", "Fix "),
        ("id_tp", "Detected", "Fix /counts"),
        ("id_kind_0", "Kind", "Fix /kind"),
        ("id_limits", "Limits", "Fix /document/limits/2"),
    ]


def test_a_field_keeps_what_was_typed_and_is_tied_to_its_hint_and_error():
    field = refused("/counts/tp")["tp"].as_field_group()
    assert 'value="6o"' in field
    assert 'aria-describedby="id_tp_helptext id_tp_error"' in field
    assert 'id="id_tp_helptext"' in field
    assert 'id="id_tp_error"' in field


def test_no_radio_is_preselected_and_optional_fields_are_marked():
    page = str(Example())
    assert "checked" not in page
    assert page.count("(optional)") == 1
