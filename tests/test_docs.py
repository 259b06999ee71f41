"""In the manual, every relative link leads somewhere, and every table has a lead-in."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
GUIDE = ROOT / "docs/guide/README.md"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each relative link and image."""
    for block in tokens(page):
        for token in block.children or ():
            target = token.attrGet("href") or token.attrGet("src")
            if target and not (url := urlsplit(target)).scheme:
                file = (page.parent / unquote(url.path)).resolve() if url.path else page
                yield file, unquote(url.fragment)


def anchors(page):
    """As GitHub names headings: a repeated one gets -1, -2 and so on."""
    blocks, seen = tokens(page), Counter()
    for opening, heading in pairwise(blocks):
        if opening.type == "heading_open":
            title = "".join(token.content for token in heading.children)
            name = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def broken_links(page):
    return [
        f"{file.name}#{anchor}".rstrip("#")
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def bare_tables(page):
    """Returns the line of each table that does not follow a paragraph."""
    return [
        block.map[0] + 1
        for before, block in pairwise(tokens(page))
        if block.type == "table_open" and before.type != "paragraph_close"
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_tables_have_a_lead_in(page):
    assert bare_tables(page) == []


def test_the_readme_or_the_guide_links_to_every_page():
    linked = {file for index in (README, GUIDE) for file, _ in links(index)}
    assert set(PAGES) - linked - {README, GUIDE} == set()


def test_a_missing_file_image_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `/kq` command\n# Twice\n# Twice\n"
        "[a](#the-kq-command) [b](page.md#twice-1) [c](https://example.com/#x) `[d](code.md)`\n\n"
        "| Table |\n|---|\n| [e](gone.md) ![f](gone.png) [g](#twice-2) |\n",
        encoding="utf-8",
    )
    assert broken_links(page) == ["gone.md", "gone.png", "page.md#twice-2"]


def test_a_table_without_a_lead_in_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Title\n\n| A |\n|---|\n\nA lead-in.\n\n| B |\n|---|\n", encoding="utf-8")
    assert bare_tables(page) == [3]
