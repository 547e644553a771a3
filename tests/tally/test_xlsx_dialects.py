"""Workbooks as other programs write them, spelt out in XML."""

import zipfile

import pytest

from records.tally import limits
from tests.tally.files import counts, refusal, run

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/spreadsheetml/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
KINDS = "application/vnd.openxmlformats-officedocument.spreadsheetml"
WORDS = ["id", "label", "score", "marked", "plain"]
ONE_OF_EACH = {"tp": 1, "fn": 0, "fp": 0, "tn": 1}


def shared(number):
    return f'<c t="s"><v>{number}</v></c>'


def number(value, attributes=""):
    return f"<c {attributes}><v>{value}</v></c>"


MARKED, PLAIN = shared(3), shared(4)
CONTROL = number(2) + PLAIN + number(0)


@pytest.fixture
def book(tmp_path):
    """A header and these rows, whose cells give no position. `texts` are shared from number 5."""

    def write(*rows, texts=(), code="General", namespace=MAIN, properties=""):
        rows = ["".join(map(shared, range(3))), *rows]
        rows = [row if row.startswith("<row") else f"<row>{row}</row>" for row in rows]
        items = [*(f"<t>{word}</t>" for word in WORDS), *texts]
        parts = {
            "workbook": f"{properties}<sheets>"
            '<sheet name="Data" sheetId="1" r:id="worksheet"/></sheets>',
            "worksheet": f"<sheetData>{''.join(rows)}</sheetData>",
            "sharedStrings": "".join(f"<si>{item}</si>" for item in items),
            "styles": f"<numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts>"
            '<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs><fills><fill/></fills>',
        }
        links = "".join(
            f'<Relationship Id="{n}" Type="{LINKS}/{n}" Target="{n}.xml"/>' for n in parts
        )
        kinds = "".join(
            f'<Override PartName="/xl/{name}.xml" ContentType="{KINDS}.{kind}+xml"/>'
            for name, kind in (("workbook", "sheet.main"), ("sharedStrings", "sharedStrings"))
        )
        with zipfile.ZipFile(path := tmp_path / "r.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>"
            )
            archive.writestr("[Content_Types].xml", f"<Types>{kinds}</Types>")
            for name, xml in parts.items():
                root = f'<{name} xmlns="{namespace}" xmlns:r="{LINKS}">{xml}</{name}>'
                archive.writestr(f"xl/{name}.xml", root)
        return path

    return write


@pytest.mark.parametrize("namespace", [MAIN, STRICT])
@pytest.mark.parametrize(
    "label",
    [
        MARKED,
        shared(5),
        shared(6),
        '<c t="inlineStr"><is><t>m&#97;rked</t></is></c>',
        '<c t="str"><f>LOWER(Z1)</f><v>marked</v></c>',
    ],
)
def test_text_is_the_same_however_it_is_stored(label, namespace, book):
    texts = [
        "<r><rPr><b/></rPr><t>mar</t></r><r><t>ked</t></r><rPh sb='0' eb='1'><t>sound</t></rPh>",
        "<t>marked_x000D_\n</t>",
    ]
    path = book(number(1) + label + number(5), CONTROL, texts=texts, namespace=namespace)
    assert counts(path) == ONE_OF_EACH


@pytest.mark.parametrize("code", ["General", "0.00E+00", '0.0 "sd"', "[Red]0.0", r"0\s", "0_m"])
def test_a_number_may_have_any_format_but_a_dates(code, book):
    assert counts(book(number(1) + MARKED + number(5, 's="1"'), CONTROL, code=code)) == ONE_OF_EACH


@pytest.mark.parametrize(("style", "code"), [(2, "0"), (1, "d.m"), (1, "[h]"), (1, "[$-407]MMM")])
def test_a_score_that_became_a_date_is_refused(style, code, book):
    path = book(number(1) + MARKED + number(46146, f's="{style}"'), CONTROL, code=code)
    assert "row 2, column 'score': '2026-05-04' is not a number" in refusal(path)


def test_dates_may_count_from_1904(book):
    rows = number(1) + MARKED + number(1, 's="2"'), CONTROL
    assert "1904-01-02" in refusal(book(*rows, properties='<workbookPr date1904="1"/>'))


def test_a_date_is_one_id_as_a_count_of_days_or_as_text(book):
    dates = number(46146, 's="2"'), number("2026-05-04T00:00:00Z", 't="d"')
    assert "The same id" in refusal(book(*(date + MARKED + number(5) for date in dates), CONTROL))


def test_long_whole_numbers_stay_different_ids(book):
    rows = [number(sign * (2**53 + n)) + MARKED + number(5) for sign in (1, -1) for n in (0, 1)]
    assert counts(book(*rows, CONTROL))["tp"] == 4


def test_a_whole_number_is_one_id_with_or_without_a_point(book):
    path = book(number("7.0") + MARKED + number(5), number(7) + MARKED + number(5), CONTROL)
    assert "The same id is in row 2" in refusal(path)


def test_a_formula_that_gave_empty_text_is_a_missing_score(book):
    path = book(number(1) + MARKED + '<c t="str"><f>Z1</f><v></v></c>', CONTROL)
    assert run(path)["conditions"][0]["unresolved"][0]["count"] == 1


def test_a_formulas_zero_is_no_score_until_a_spreadsheet_has_worked_it_out(book):
    rows = number(1) + MARKED + "<c><f>2+3</f><v>0</v></c>", CONTROL
    assert counts(book(*rows))["fn"] == 1
    assert "row 2, column 'score'" in refusal(
        book(*rows, properties='<calcPr fullCalcOnLoad="1"/>')
    )


@pytest.mark.parametrize(
    ("formula", "is_total"),
    [
        ("ROUND(AVERAGE($C$2:$C$2),2)", True),
        ("SUBTOTAL(101,Results[score])", True),
        ("(A3-AVERAGE(A2:A3))/2", False),
        ("MAX(Other!C2:C9)", False),
    ],
)
def test_a_formula_over_its_own_column_is_a_total(formula, is_total, book):
    path = book(number(1) + MARKED + number(5), f"{number(2)}<c/><c><f>{formula}</f><v>5</v></c>")
    series = [{"truth": t, "condition": "A", "score": "score"} for t in ("positive", "control")]
    if is_total:
        assert "row 3: This looks like a summary" in refusal(path, series=series)
    else:
        assert counts(path, series=series)["tp"] == 2


def test_failed_formulas_below_the_table_are_not_rows(book):
    failed = '<c r="E4" t="e"><f>1/C4</f><v>#DIV/0!</v></c>'
    assert counts(book(number(1) + MARKED + number(5), CONTROL, failed)) == ONE_OF_EACH


@pytest.mark.parametrize(
    "row",
    [f'<row r="2">{CONTROL}</row>', CONTROL + number(9, 'r="C3"'), number(2) + shared(99)],
    ids=["a row twice", "a cell twice", "an unknown text"],
)
def test_a_sheet_that_contradicts_itself_is_refused(row, book):
    assert "damaged" in refusal(book(number(1) + MARKED + number(5), row))


def test_ids_may_be_long_texts_that_differ_at_the_end(book):
    texts = [f"<t>{'A prompt. ' * 50}{n}</t>" for n in range(2)]
    rows = [shared(n) + MARKED + number(5) for n in (5, 6)]
    assert counts(book(*rows, CONTROL, texts=texts))["tp"] == 2
    assert "The same id is in row 2" in refusal(book(*rows, rows[0], CONTROL, texts=texts))


def test_a_mapped_text_counts_towards_the_limit_each_time_that_it_is_used(book, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    path = book(*[shared(5) + MARKED + number(5)] * 20, texts=[f"<t>{'x' * 10_000}</t>"])
    assert "after any decompression" in refusal(path)
