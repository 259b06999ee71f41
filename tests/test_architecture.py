"""What import-linter cannot hold."""

import ast
from collections import Counter
from pathlib import Path

DAEMON = Path(__file__).parents[1] / "daemon"
CHANGES = {"add", "append", "clear", "discard", "pop", "remove", "setdefault", "update"}


def nodes(*patterns):
    for pattern in patterns:
        for file in DAEMON.glob(pattern):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                yield f"{file.name}:{getattr(node, 'lineno', 0)}", node


def is_own(attribute):
    return getattr(attribute.value, "id", "") == "self"


def writes_to_another(node):
    """As in `player.state = x`, `player.tickets[kit] = x` and `self.queues.pending.pop(x)`."""
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in CHANGES:
        owner = node.func.value
        return isinstance(owner, ast.Attribute) and not is_own(owner)
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        owner = node.value if isinstance(node, ast.Subscript) else node
        return isinstance(owner, ast.Attribute) and not is_own(owner)
    return False


def test_steps_and_commands_change_state_only_through_its_methods():
    found = nodes(
        "core/match/*ing.py",
        "core/features/*/*ing.py",
        "core/features/*/commands.py",
        "core/reports.py",
    )
    assert [place for place, node in found if writes_to_another(node)] == []


def test_such_a_write_would_show():
    assert any(writes_to_another(node) for _, node in nodes("core/features/queue/state.py"))


def test_no_class_name_is_used_twice():
    names = Counter(node.name for _, node in nodes("**/*.py") if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_no_part_of_the_core_needs_more_than_eight_others():
    def needs(part):
        inits = [it for it in part.body if getattr(it, "name", "") == "__init__"]
        if inits:
            return len(inits[0].args.args) - 1
        return sum(isinstance(it, ast.AnnAssign) and it.value is None for it in part.body)

    found = nodes("core/features/*/*.py", "core/match/*.py", "core/lobby/*.py", "core/state/*.py")
    classes = [node for place, node in found if isinstance(node, ast.ClassDef)]
    parts = {it.name: needs(it) for it in classes if not any(map(is_record, it.bases))}
    assert parts["Presence"] > 1
    assert {name: count for name, count in parts.items() if count > 8} == {}


def is_record(base):
    return ast.unparse(base).startswith(("Struct", "Op[", "NamedTuple"))
