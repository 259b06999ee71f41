"""Decodes an owner's file as UTF-8, or as its byte-order mark declares. Nothing is guessed."""

import codecs
import re
import unicodedata
from pathlib import Path

from daemon.config.problems import ConfigError, Problem

MAX_FILE_BYTES = 1024 * 1024
STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6"
"""Unicode reserves these for a program's own use. The YAML reader uses them, so no file may."""

_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",  # PowerShell's `>` writes this.
}
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff{STAND_INS}]")
# Text pasted from a web page or a chat brings spaces that look ordinary, or cannot be seen at all.
_ODD_SPACES = str.maketrans("\xa0\u2007\u202f", "   ", "\ufeff\u200b")


def read_bytes(path: Path) -> bytes:
    def refuse(message: str, fix: str) -> ConfigError:
        return ConfigError([Problem(str(path), 0, "", message, fix)])

    try:
        if path.is_dir():
            raise refuse("this is a folder", "Name a file in it.")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise refuse("there is no such file", "Check the path.") from None
    except OSError as error:
        raise refuse(f"it cannot be read ({error.strerror})", "Check its permissions.") from None
    if len(content) > MAX_FILE_BYTES:
        raise refuse("it is larger than 1 MiB", "Check that this is the right file.")
    return content


def clean_text(content: bytes, file: str) -> str:
    # Composed accents, since that is how players type them and how the game's font draws them.
    text = unicodedata.normalize("NFC", decode(content, file))
    lines = _LINE_END.split(text.rstrip("\x1a").translate(_ODD_SPACES))
    problems = []
    for number, line in enumerate(lines, 1):
        words = line.lstrip()
        if found := _CONTROL.search(line):
            message = f"it has the control character U+{ord(found[0]):04X}"
            raise ConfigError([Problem(file, number, "", message, "Save the file as UTF-8.")])
        if line.startswith("```"):
            problems.append(Problem(file, number, "", "``` is not YAML", "Remove this line."))
        elif words and not words.startswith("#") and "\t" in line[: -len(words)]:
            fix = "Replace each tab with spaces."
            problems.append(Problem(file, number, "", "it is indented with a tab", fix))
    if problems:
        raise ConfigError(problems)
    return "\n".join(line.replace("\t", " ").rstrip() for line in lines)


def declared_encoding(start: bytes) -> str:
    return next((name for marks, name in _MARKS.items() if start.startswith(marks)), "utf-8-sig")


def decode(content: bytes, file: str) -> str:
    encoding = declared_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        raise not_utf8(file, len(_LINE_END.findall(before)) + 1) from None


def not_utf8(file: str, line: int) -> ConfigError:
    fix = 'Save the file as UTF-8: that is a choice under "Save as" in an editor or a spreadsheet.'
    return ConfigError([Problem(file, line, "", "this line is not UTF-8 text", fix)])
