"""Carries out requests: each goes to the handler that a module has declared for its kind."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from daemon.core.model.storage import Answer, Op, Request
from daemon.store.module import Handler, Stage
from daemon.store.ops import erase, profiles, registry
from daemon.store.ops.paging import CHUNK
from daemon.store.transaction import Transaction

A = TypeVar("A")

MODULES = (
    *registry.MODULES,
    profiles.module_for(registry.MODULES),
    erase.module_for(registry.MODULES),
)
TABLES = tuple(table for module in MODULES for table in module.tables)
"""These hold all of a network. `realms` is left out, since it belongs to the running daemons."""
HANDLERS = {handler.kind: handler for module in MODULES for handler in module.handlers}

_SHORT_CALL, _USUAL_BATCH = 100, 600
"""A handler gets few ops at a time, since replies wait while it works. A larger batch means that
the store is behind, and then fewer statements matter more."""

_Asked = tuple[int | None, Op[Any]]
"""This pairs an op with its request's id, or with None if it has no answer of its own."""


def is_write(op: Op[Any]) -> bool:
    return HANDLERS[type(op)].stage < Stage.LOGIN


def is_read(op: Op[Any]) -> bool:
    return HANDLERS[type(op)].stage is Stage.READ


async def apply(db: Transaction, requests: Sequence[Request]) -> list[Answer]:
    answers: list[Answer] = []
    for handler, group in _in_order(requests):
        values = await handler.run(db, [op for _, op in group])
        answers += (
            Answer(asked, value)
            for (asked, _), value in zip(group, values or [None] * len(group), strict=True)
            if asked is not None
        )
    return answers


def _in_order(requests: Sequence[Request]) -> Iterator[tuple[Handler, list[_Asked]]]:
    """Yields each call of a handler with its ops, in the order that `Stage` describes."""
    calls: dict[object, tuple[Handler, list[_Asked]]] = {}
    for request in requests:
        for asked, op in (request.id, request.op), *((None, op) for op in request.also):
            handler = HANDLERS[type(op)]
            call = handler.kind if handler.is_grouped else len(calls)
            calls.setdefault(call, (handler, []))[1].append((asked, op))
    size = _SHORT_CALL if len(requests) <= _USUAL_BATCH else CHUNK
    for handler, group in sorted(calls.values(), key=lambda call: call[0].stage):
        for start in range(0, len(group), size):
            yield handler, group[start : start + size]


async def query(db: Transaction, op: Op[A]) -> A:
    if not is_read(op):
        raise TypeError(f"{type(op).__name__} writes, so it must be applied.")
    [answer] = await apply(db, [Request(0, op)])
    value: A = answer.value
    return value
