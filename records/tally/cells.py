"""What the cells of a block mean. A cell that could mean two things is refused."""

import re
from collections.abc import Callable, Iterable

import polars as pl

from records.domain.input.secrecy import looks_secret
from records.domain.problems import Invalid
from records.tally.labels import MISSING, YES_OR_NO, label, written
from records.tally.mapping import Verdicts
from records.tally.readers.source import Block, Source, as_text

_MAX_TOKENS = 10**9
_SHOWN = 40
# What Python prints for a PyTorch or NumPy number.
_WRAPPED = r"^(?:tensor|array|np\.float\d+)\(\[?([^,\[\]()]+)\]?(?:, *\w+=.*)?\)$"
_GROUPED = r"^[+-]?[1-9]\d{{0,2}}({0}\d{{3}})+{1}$"


class Unclear(Exception):
    """What is wrong with a cell, as the end of a sentence about it."""


class Cells:
    def __init__(self, source: Source, block: Block) -> None:
        self.source, self.block = source, block

    def translate(
        self, column: str, meaning: Callable[[object], int | None], dtype: type[pl.DataType]
    ) -> pl.Series:
        """Each cell's meaning, worked out once for each distinct value, in order of appearance."""
        cells = self.block.columns[column]
        # Digests are several times as fast to compare as text.
        digests = cells.hash().rechunk()
        firsts = digests.arg_unique()
        meanings = []
        for first, value in zip(firsts, cells.gather(firsts), strict=True):
            try:
                meanings.append(meaning(value))
            except Unclear as error:
                raise self.refusal(column, first, str(error)) from None
        known = dict(zip(digests.gather(firsts).to_list(), meanings, strict=True))
        distinct = sorted(known)
        lookup = pl.Series([known[digest] for digest in distinct], dtype=dtype)
        return lookup.gather(pl.Series(distinct, dtype=pl.UInt64).search_sorted(digests))

    def verdicts(self, column: str, words: Verdicts | None) -> pl.Series:
        """1 for yes, 0 for no, and null for neither."""
        meanings: dict[str, int | None] = dict.fromkeys(MISSING)
        if words is None:
            meanings |= YES_OR_NO
            advice = "Use true or false, yes or no, or 1 or 0, or list the words in 'verdicts'."
        else:
            for listed, meaning in ((words.yes, 1), (words.no, 0), (words.unresolved, None)):
                meanings |= dict.fromkeys(map(label, listed), meaning)
            advice = "List it as yes, no or unresolved, or correct the row."

        def verdict(value: object) -> int | None:
            if label(value) not in meanings:
                raise Unclear(f"is not a verdict. {advice}")
            return meanings[label(value)]

        return self.translate(column, verdict, pl.Float64)

    def among(self, column: str, values: Iterable[str]) -> pl.Series:
        labels = set(map(label, values))
        return self.translate(column, lambda value: int(label(value) in labels), pl.UInt8) == 1

    def scores(self, column: str) -> pl.Series:
        """Null where blank, and never NaN, which polars takes to be above any threshold."""
        cells = self.block.columns[column]
        if cells.dtype.is_numeric():
            return cells.cast(pl.Float64).fill_nan(None)
        cells = cells.cast(pl.String)
        scores = cells.cast(pl.Float64, strict=False)
        if scores.null_count() == cells.null_count():
            return scores.fill_nan(None)
        rest = cells.filter(scores.is_null() & cells.is_not_null())
        if not is_blank(rest).all():
            scores = self._typed_scores(column, cells.str.strip_chars())
        return scores.fill_nan(None)

    def tokens(self, column: str) -> pl.Series:
        cells = self.block.columns[column]
        if cells.dtype == pl.String or cells.dtype.is_integer():
            plain = cells.cast(pl.UInt32, strict=False)
            if plain.null_count() == cells.null_count() and not (plain > _MAX_TOKENS).any():
                return plain
        return self.translate(column, _token_count, pl.UInt32)

    def ids(self, columns: list[str]) -> pl.Series:
        """A digest of each id, as an id may be a whole prompt.

        Two of 10 million ids share its 62 bits once in 100,000 tallies, and would be refused as a
        repeat.
        """
        parts = []
        for column in columns:
            part = as_text(self.block.columns[column]).str.strip_chars()
            if (blank := part.str.len_bytes().fill_null(0) == 0).any():
                raise self.refusal(
                    column, blank.arg_true()[0], "cannot be an id. Give every row one."
                )
            parts.append(part)
        if len(parts) > 1:
            parts = [pl.select(pl.concat_str(parts, separator="\x1f")).to_series()]
        return parts[0].hash() // 4

    def refusal(self, column: str, index: int, fault: str) -> Invalid:
        text = written(self.block.columns[column][index])
        if not text:
            subject = "A blank or missing cell"
        elif len(text) > _SHOWN or not text.isprintable() or looks_secret(text):
            subject = "This cell"
        else:
            subject = f"'{text}'"
        row = self.block.rows[index]
        return self.source.refusal("invalid_cell", f"{subject} {fault}", row=row, column=column)

    def _typed_scores(self, column: str, cells: pl.Series) -> pl.Series:
        """Numbers with spaces, decimal commas or thousands separators."""
        if (percentages := cells.str.contains(r"^[\d.,]+\s*%$")).any():
            fault = (
                "is a percentage, so the threshold could be out of 100 or out of 1. "
                "Write the scores as plain numbers."
            )
            raise self.refusal(column, percentages.arg_true()[0], fault)
        cells = cells.str.replace(_WRAPPED, "$1").str.replace_all("\u2212", "-", literal=True)
        cells = cells.str.replace_all(r"^([+-]?\d{1,3})[ '\u00a0\u202f](\d{3})\b", "$1$2")
        comma, point = (cells.str.contains(mark, literal=True) for mark in ",.")
        commas_group = cells.str.contains(_GROUPED.format(",", r"(\.\d+)?"))
        points_group = cells.str.contains(_GROUPED.format(r"\.", r"(,\d+)?"))
        # 1,234 and 1.234 mean what the clearer numbers around them show them to mean.
        decimal_commas = (comma & ~commas_group).any()
        decimal_points = (point & ~points_group).any()
        if decimal_points or not (decimal_commas or self.block.decimal_comma):
            unclear = commas_group & ~point
        else:
            unclear = pl.repeat(False, len(cells), eager=True)
        if (comma & ~point).any():
            unclear |= points_group & ~comma
        if unclear.any():
            fault = "could be a decimal or a number of thousands. Use a decimal point throughout."
            raise self.refusal(column, unclear.arg_true()[0], fault)
        cells = cells.str.replace_all(",", "", literal=True).zip_with(
            (commas_group & point).fill_null(False), cells
        )
        cells = cells.str.replace_all(".", "", literal=True).zip_with(
            (points_group & comma).fill_null(False), cells
        )
        scores = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        if (wrong := scores.is_null() & ~is_blank(cells)).any():
            fault = "is not a number. Where there is no score, leave it blank or write NaN."
            raise self.refusal(column, wrong.arg_true()[0], fault)
        return scores


def is_blank(cells: pl.Series) -> pl.Series:
    return as_text(cells).fill_null("").str.strip_chars().str.to_lowercase().is_in(MISSING)


def _token_count(value: object) -> int | None:
    text = written(value)
    if text.lower() in MISSING:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise Unclear("could be a decimal or a number of thousands. Write it as digits only.")
    if re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    text = label(text)
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) > _MAX_TOKENS:
        raise Unclear("is not a whole number of tokens.")
    return int(text)
