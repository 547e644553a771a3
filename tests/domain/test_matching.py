import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.domain.documents.document import FIELDS
from records.domain.input.fields import Holds
from records.domain.text.matching import Finder
from records.domain.text.redaction import FIXED_FIELDS, KEY_FIELDS, Redactor

NAME = "Zoë O’Field"


@pytest.mark.parametrize(
    "stored",
    [
        NAME,
        "ZOË O’FIELD",
        "Zoe\u0308 O'Field",
        "Zoë\u00a0O’Field",
        "Zoë \n  O’Field",
        "Zoë O’Fi\u00adeld",
        "Zoë\u200bO’Fie\u2060ld",
        "Zoë O’Fi-\neld",
        "Ｚｏë O’\ufb01eld",
        "𝐙𝐨ë O’Field",
        "zoe-o-field",
        "zoe-ofield",
        "zoe_o_field",
        "Zoe%20O%20Field",
    ],
)
def test_a_name_is_found_in_each_way_that_it_can_be_stored(stored):
    value = f"Straße: «{stored}», twice: {stored}"
    assert [value[start:end] for start, end in Finder(NAME).spans(value)] == [stored, stored]
    assert Redactor(NAME).redact(value) == "Straße: «[redacted]», twice: [redacted]"
    assert Finder(NAME).may_be_in(json.dumps({"title": value}, ensure_ascii=False))


@pytest.mark.parametrize(
    ("text", "value", "left"),
    [
        ("Mark", "MARK’s watermark is marked", "[redacted]’s watermark is marked"),
        ("Mark", "editedByMark", "editedBy[redacted]"),
        ("Quillfeather", "the QUILLFEATHERS", "the [redacted]S"),
        ("0.05", "0.05 in 2020-05", "[redacted] in 2020-05"),
        ("C++ 11", "c11 and c++\u200911", "c11 and [redacted]"),
        ("Иван Петров", "ИВАН\tПЕТРОВ", "[redacted]"),
        ("山田太郎", "は山田\u200b太郎が", "は[redacted]が"),
    ],
)
def test_only_what_a_reader_would_take_for_the_text_goes(text, value, left):
    assert Redactor(text).redact(value) == left


def test_an_address_that_holds_the_text_in_any_encoding_goes_whole():
    document = {"reported_in": "https://a.example/Zo%C3%AB%20O%E2%80%99Field"}
    assert Redactor(NAME).redact(document) == {"reported_in": "[redacted]"}


@pytest.mark.parametrize(
    ("name", "key", "goes"),
    [
        (f"Edit by {NAME}", "edit-by-zoe-o-field", True),
        ("Renamed since", "zoe_o_field", True),
        (f"{'x' * 54} {NAME}", f"{'x' * 54}-zoe-o", True),
        (f"Edit by {NAME}", "edit-by-zoe-o-field-0123abcd", True),
        (f"Edited by {NAME}", "edited", False),
    ],
)
def test_a_key_goes_if_it_holds_the_text_or_was_made_from_it(name, key, goes):
    document = {"conditions": [{"key": key, "name": name}, {"key": "redacted-1"}]}
    assert Redactor(NAME, [document]).new_keys == ({key: "redacted-2"} if goes else {})


@given(st.text('aAnNt0%2é\u0301ßﬁ \n\t\u00ad\\"-Ж', min_size=4, max_size=40), st.data())
def test_text_is_found_wherever_it_is_stored_and_is_gone_afterwards(value, data):
    start = data.draw(st.integers(0, len(value) - 4))
    text = value[start : data.draw(st.integers(start + 4, len(value)))].strip(" \n\t\u00ad\u0301")
    if len(text) >= 4:
        finder = Finder(text)
        assert finder.spans(value)
        assert finder.may_be_in(value)
        assert finder.may_be_in(json.dumps(value, ensure_ascii=False))
        assert text not in Redactor(text).redact(value).replace("[redacted]", "\0")


def test_no_field_of_free_text_shares_its_name_with_one_that_redaction_leaves_alone():
    free = {field.name for field in FIELDS.values() if field.holds in (Holds.TEXT, Holds.ADDRESS)}
    assert not free & (FIXED_FIELDS | KEY_FIELDS)
