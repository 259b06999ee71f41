"""Finds markup from other plugins that would reach players raw, and says what to write instead."""

import re
from collections.abc import Collection, Iterator

from daemon.config.colours import TAGS, unread_markup
from daemon.config.problems import BadValueError, near_miss, quoted

_WORD_IN_BRACKETS = re.compile(r"<([\w-]+)>")
_COMMAND_ON_THIS_LINE = re.compile(r"(?<!\w)/[a-z].*\Z")
_FIXES = {
    r"</?(click|hover|insert)|\]\(": "A text cannot have a click or a hover. Remove it.",
    r"</?gradient|\{#\w+[<>]": "Write a gradient like <gradient:#ff8800:#0088ff>text</gradient>.",
    r"</?rainbow": "Write <rainbow>text</rainbow>.",
    r"[<{&§]*(#|x\Z|solid|colou?r)": "Write a colour like &#ff8800 or <gold>.",
    r"\\u": "Type the character itself, or put the text in double quotes.",
    r"[{%]": "Write a placeholder like {kit}, and a colour like &a.",
}


def markup_faults(
    text: str, placeholders: Collection[str] | None = None
) -> Iterator[BadValueError]:
    """Pass the `placeholders` that a lang text may have, or None for a name."""
    for written, before in unread_markup(text):
        fixes = (fix for start, fix in _FIXES.items() if re.match(start, written, re.IGNORECASE))
        fix = next(fixes, "Remove it.")
        if bracketed := _WORD_IN_BRACKETS.fullmatch(written):
            word = bracketed[1].lower()
            if word in (placeholders or ()):
                fix = f"Write {{{word}}}."
            elif _COMMAND_ON_THIS_LINE.search(before):
                continue  # As in /party invite <name>.
            elif tag := near_miss(word, TAGS, cutoff=0.8):
                fix = f"Did you mean <{tag}>?"
            elif placeholders is None:
                continue  # A rank may be called <VIP>.
            elif placeholders:
                fix = f"Use one of: {', '.join(f'{{{name}}}' for name in sorted(placeholders))}."
        if written[0] in "&<{%#":
            fix += f" To show it as it is, write \\{written[0]}, in single quotes."
        yield BadValueError(f"{quoted(written)} is not markup that kitqueue reads", fix)
