from typing import Literal

import pytest

from records.domain.input.fields import Choice, Flag, PrivateText, Shape, Text
from records.domain.input.parsing import MAX_BODY_BYTES, parse, parse_json
from records.domain.problems import Invalid


class Notice(Shape):
    kind: Choice[Literal["correction", "update"]]
    reason: Text
    report: PrivateText | None = None
    alone: Flag = False


def refused(data):
    with pytest.raises(Invalid) as caught:
        parse(Notice, data)
    return [(problem.pointer, problem.code) for problem in caught.value.problems]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_json_is_read_as_windows_saves_it(encoding):
    assert parse_json('{"title":\r\n"Café"}\r\n'.encode(encoding)) == {"title": "Café"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b'{\n"a": 1 "b"}', "line 2, column 8"),
        (b'{"tp": 1, "tp": 2}', '"tp" is given twice'),
        (b'{"\\ud800": 1, "\\ud800": 2}', "A field is given twice"),
        (b'{"a": [0, NaN]}', "^/a/1: .*NaN"),
        (b'{"a": {"15485863": NaN}}', "^/a: .*NaN"),
        (b"[1e999]", "infinity"),
        (b"[" * 100_000, "nested"),
        (b"[" * 40 + b"]" * 40, "nested"),
        (b"9" * 5000, "digits"),
        (b'"caf\xe9"', "UTF-8"),
        (b"0" + b" " * MAX_BODY_BYTES, "1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_json_is_refused_with_its_cause(data, message):
    with pytest.raises(Invalid, match=message):
        parse_json(data)


def test_a_shape_normalises_and_treats_blank_as_absent():
    notice = parse(Notice, {"kind": " Update", "reason": "a\r\nb ", "report": " ", "alone": None})
    assert (notice.kind, notice.reason, notice.report, notice.alone) == (
        "update",
        "a\nb",
        None,
        False,
    )


def test_problems_have_escaped_pointers_and_the_usual_codes():
    assert refused({"kind": "other", "reason": "", "a/b~": 1}) == [
        ("/kind", "invalid"),
        ("/reason", "required"),
        ("/a~1b~0", "unknown_field"),
    ]
    assert refused([]) == [("", "invalid")]


@pytest.mark.parametrize("name", ["15485863", "hash_key=42", "\ud800", "a\nb", "x" * 500, 7])
def test_an_unknown_field_with_an_unsafe_name_is_not_named(name):
    code = "invalid" if name == "\ud800" else "unknown_field"
    assert refused({"kind": "update", "reason": "Why", name: 1}) == [("", code)]


def test_a_reader_may_report_a_leaked_key_in_private_text():
    leak = "It shows hashing_key=15485863"
    assert refused({"kind": "update", "reason": leak, "report": leak}) == [
        ("/reason", "looks_like_secret")
    ]
