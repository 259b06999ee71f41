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


def writes_to_another(node):
    """As in `player.held = x`, `player.tickets[kit] = x` and `self.queues.pending.pop(x)`."""
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in CHANGES:
        owner = node.func.value
        return isinstance(owner, ast.Attribute) and getattr(owner.value, "id", "") != "self"
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return isinstance(node.value if isinstance(node, ast.Subscript) else node, ast.Attribute)
    return False


def test_flows_and_commands_change_state_only_through_its_methods():
    found = nodes("core/flows/*.py", "core/commands/for_*.py", "core/reports.py")
    assert [place for place, node in found if writes_to_another(node)] == []


def test_such_a_write_would_show():
    assert any(writes_to_another(node) for _, node in nodes("core/state/queues.py"))


def test_no_class_name_is_used_twice():
    names = Counter(node.name for _, node in nodes("**/*.py") if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
