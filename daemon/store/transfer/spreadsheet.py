"""Reads CSV as spreadsheets really save it, and writes cells that cannot become formulas."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from daemon.config.problems import printable
from daemon.config.text_files import decode, not_utf8
from daemon.errors import KitqueueError
from daemon.store.transfer.problems import Problems, read_bytes

HEADER_SEARCH_ROWS = 30
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\x1a"
# A spreadsheet that expects semicolons starts a cell after each.
_FORMULA_START = re.compile(r"(^|;)(?=\s*[-=+@'＝＋－＠])")
_HARMLESS = re.compile(r"([\w.][\w.:-]*)?", re.ASCII)
_ESCAPE = re.compile(r"(^|;)'")
_TEXT_FORMULA = re.compile(r'="(.*)"')


def as_cell(text: str) -> str:
    """Returns the text as a CSV cell. A leading apostrophe keeps a spreadsheet from running it."""
    if _HARMLESS.fullmatch(text):
        return text
    csv.writer(line := io.StringIO()).writerow([_FORMULA_START.sub(r"\1'", text)])
    return line.getvalue().removesuffix("\r\n")


def title_of(cell: str) -> str:
    """Returns a column's title, without the letter case and spacing that people vary."""
    return re.sub(r"[\s_-]+", "_", cell.strip("#* :").casefold())


class Sheet:
    """A sheet is the table under the first row that `is_header` accepts. Notes may stand above."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        content = read_bytes(path)
        if content.startswith(_WORKBOOKS):
            raise KitqueueError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
        self.path, self._name = path, str(path)
        self._text = decode(content, str(path))
        for character in _INVISIBLE:
            self._text = self._text.replace(character, "")
        for delimiter in _DELIMITERS:
            self.delimiter = delimiter
            for line, cells in islice(self._records(Problems()), HEADER_SEARCH_ROWS):
                self.titles = [title_of(cell) for cell in cells]
                if is_header(self.titles):
                    self._header_line, self.written = line, cells
                    return
        first = printable(self._text.lstrip().partition("\n")[0].rstrip()[:120])
        if "\0" in self._text:
            raise not_utf8(str(path), 1)
        found = f"It begins: {first}" if first else "It is empty."
        raise KitqueueError(f"{path} needs a row of titles with {wanted}. {found}")

    def column(self, *titles: str) -> int | None:
        """Returns the column with the first of those titles that the sheet has."""
        for title in titles:
            if self.titles.count(title) > 1:
                raise KitqueueError(
                    f"{self.place(self._header_line)}: two columns are called {printable(title)}."
                )
            if title in self.titles:
                return self.titles.index(title)
        return None

    def place(self, line: int) -> str:
        return f"{self._name}, line {line}"

    def rows(self, problems: Problems) -> Iterator[tuple[int, list[str]]]:
        """Yields each row's line number and its cells, one for each title."""
        width, first_word = len(self.titles), self.titles[0].partition("_")[0]
        has_quotes = '"' in self._text
        for line, cells in self._records(problems):
            if line <= self._header_line:
                continue
            if first_word in cells[0].casefold() and list(map(title_of, cells)) == self.titles:
                continue  # The titles again, where two files were joined.
            if len(cells) > width:
                cause = f"it has {len(cells)} cells under {width} titles."
                problems.add(self.place(line), f"{cause} Quote a cell that holds a separator.")
            elif has_quotes and any(
                "\n" in cell and cell.count(self.delimiter) >= width - 1 for cell in cells
            ):
                cause = "a cell runs on into the next rows. Is a closing quote missing?"
                problems.add(self.place(line), cause)
            else:
                yield line, cells if len(cells) == width else cells + [""] * (width - len(cells))

    def _records(self, problems: Problems) -> Iterator[tuple[int, list[str]]]:
        """Yields the rows that have anything in them, without their trailing empty cells."""
        # A StringIO would take four bytes for each character.
        lines = io.TextIOWrapper(io.BytesIO(self._text.encode()), "utf-8", newline="")
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        clean = _clean if "'" in self._text or "=" in self._text else str.strip
        line = 1
        try:
            for record in reader:
                cells = list(map(clean, record))
                while cells and not cells[-1]:
                    cells.pop()
                if cells and not (len(cells) == 1 and cells[0].startswith("#")):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            problems.add(self.place(line), "a cell is too long. Is a closing quote missing?")


def _clean(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith("=") and (formula := _TEXT_FORMULA.fullmatch(cell)):
        return formula[1]
    return _ESCAPE.sub(r"\1", cell) if "'" in cell else cell
