"""A KD-tree for queues: it allows removals, gives ties to the oldest, and can skip a household.

Points that coincide are split by their order, so thousands at one score make a balanced tree.
Each entry may have a label, its household, and a search skips whole branches that hold only
labels which it has ruled out. An entry may also watch a radius, to hear of changes within it.
"""

from __future__ import annotations

from collections.abc import Collection, Container, Hashable, Iterator
from heapq import heappop, heappush
from math import dist
from operator import attrgetter
from typing import Generic, TypeVar

from daemon.core.model.steps import finish

T = TypeVar("T")
Point = tuple[float, ...]
Label = Hashable

_LEAF_SIZE = 24
"""The most entries in a new leaf. A leaf splits when it has twice as many."""
_MOST_IMBALANCE = 0.75
"""A branch with more than this share on one side is rebuilt when a leaf under it splits."""
_BULK_SHARE = 4
"""Inserting a quarter of the tree's size one by one costs more than building it anew."""
_BUILT_PER_STEP = 1000
_FEW_LABELS = 32
"""A branch with more labels than this is never skipped whole."""
_NOT_WATCHING = -1.0


class TreeEntry(Generic[T]):
    """An item at a point. `order` is unique, and the lower one wins a tie in distance."""

    __slots__ = ("item", "label", "leaf", "order", "point", "watch")
    leaf: _Node[T]

    def __init__(self, item: T, point: Point, order: int, label: Label = None) -> None:
        self.item = item
        self.point = point
        self.order = order
        self.label = label
        self.watch = _NOT_WATCHING


class _Node(Generic[T]):
    """A branch with two children, or a leaf with entries.

    `low` and `high` bound the points under it, `first` their orders, and `watch` their watched
    radii. A removal leaves these bounds valid, but no longer tight.
    """

    __slots__ = (
        *("axis", "children", "entries", "parent", "split"),
        *("first", "high", "labels", "low", "size", "watch"),
    )

    def __init__(self, parent: _Node[T] | None) -> None:
        self.parent = parent

    def build(self, entries: list[TreeEntry[T]], sorted_on: int = -1) -> Iterator[None]:
        self.size = len(entries)
        self.labels: set[Label] | None = None
        self.entries: list[TreeEntry[T]] = []
        self.children: tuple[_Node[T], ...] = ()
        if self.size <= _LEAF_SIZE:
            self.entries = entries
            for entry in entries:
                entry.leaf = self
            corners = [entry.point for entry in entries]
            self.first: int = min([entry.order for entry in entries])
            self.watch: float = max([entry.watch for entry in entries])
        else:
            self.axis = axis = _widest_axis(entries)
            if axis != sorted_on:
                # Two sorts by plain numbers are quicker than one by pairs.
                entries.sort(key=attrgetter("order"))
                entries.sort(key=lambda entry: entry.point[axis])
            half = self.size // 2
            self.split = (entries[half].point[axis], entries[half].order)
            if self.size > _BUILT_PER_STEP:
                yield
            self.children = left, right = _Node(self), _Node(self)
            yield from left.build(entries[:half], axis)
            yield from right.build(entries[half:], axis)
            corners = [left.low, left.high, right.low, right.high]
            self.first = min(left.first, right.first)
            self.watch = max(left.watch, right.watch)
        self.low: Point = tuple(map(min, zip(*corners, strict=True)))
        self.high: Point = tuple(map(max, zip(*corners, strict=True)))

    def gather(self) -> list[TreeEntry[T]]:
        if not self.children:
            return self.entries
        return self.children[0].gather() + self.children[1].gather()

    def distance(self, point: Point) -> float:
        """The distance to this node's box. No entry under the node is nearer."""
        return dist(point, tuple(map(min, map(max, point, self.low), self.high)))

    def holds_only(self, labels: Container[Label]) -> bool:
        own = self._some_labels()
        return len(own) <= _FEW_LABELS and all(map(labels.__contains__, own))

    def _some_labels(self) -> set[Label]:
        """The labels under this node. Collecting stops once there are over `_FEW_LABELS`."""
        if self.labels is None:
            self.labels = {entry.label for entry in self.entries}
            for child in self.children:
                if len(self.labels) <= _FEW_LABELS:
                    self.labels |= child._some_labels()
        return self.labels


def _widest_axis(entries: list[TreeEntry[T]]) -> int:
    if len(entries[0].point) == 1:
        return 0
    axes = zip(*[entry.point for entry in entries], strict=True)
    widths = [max(values) - min(values) for values in axes]
    return widths.index(max(widths))


class KDTree(Generic[T]):
    def __init__(self) -> None:
        self._root: _Node[T] | None = None

    def __len__(self) -> int:
        return self._root.size if self._root else 0

    def __iter__(self) -> Iterator[TreeEntry[T]]:
        return iter(self._root.gather()[:] if self._root else ())

    def insert(self, *entries: TreeEntry[T]) -> None:
        finish(self.insert_in_steps(entries))

    def insert_in_steps(self, entries: Collection[TreeEntry[T]]) -> Iterator[None]:
        if not entries:
            return
        root = self._root
        if root and len(entries) * _BULK_SHARE <= root.size:
            for done, entry in enumerate(entries, 1):
                if overgrown := _descend(root, entry):
                    yield from overgrown.build(overgrown.gather())
                if done % _BUILT_PER_STEP == 0:
                    yield
        else:
            everything, self._root = [*self, *entries], _Node(None)
            yield from self._root.build(everything)

    def remove(self, entry: TreeEntry[T]) -> None:
        node = leaf = entry.leaf
        leaf.entries.remove(entry)
        entry.watch = _NOT_WATCHING
        while True:
            node.size -= 1
            node.labels = None
            if node.parent is None:
                break
            node = node.parent
        if not leaf.entries:
            self._prune(leaf)

    @property
    def watched(self) -> bool:
        """Whether any entry may be watching. If not, `alert` need not be called."""
        return self._root is not None and self._root.watch >= 0

    def nearest(
        self, point: Point, within: float, closed: Container[Label] = ()
    ) -> Iterator[tuple[float, int, T]]:
        """Yields the distance, order and item of each entry in range, nearest first.

        It skips entries with a `closed` label. Between steps `closed` may grow, but the tree must
        not change.
        """
        if self._root is None:
            return
        ahead: list[tuple[float, int, int, TreeEntry[T] | _Node[T]]] = [(0, 0, 0, self._root)]
        # Sorting out labels has a price, which is only paid once a search meets a crowd.
        passed = 0
        while ahead:
            distance, order, _, found = heappop(ahead)
            if isinstance(found, TreeEntry):
                if found.label in closed:
                    passed += 1
                else:
                    yield distance, order, found.item
                continue
            # It was queued by its distance to the splitting plane. Its box may be further.
            if distance < (further := found.distance(point)):
                if further <= within:
                    heappush(ahead, (further, order, id(found), found))
                continue
            if passed > 1 and found.holds_only(closed):
                continue
            while found.children:
                near, far = found.children
                to_plane = found.split[0] - point[found.axis]
                if to_plane < 0:
                    near, far, to_plane = far, near, -to_plane
                if to_plane <= within:
                    bound = to_plane if to_plane > distance else distance
                    heappush(ahead, (bound, far.first, id(far), far))
                found = near
            for entry in found.entries:
                if entry.label in closed:
                    passed += 1
                elif (distance := dist(point, entry.point)) <= within:
                    heappush(ahead, (distance, entry.order, 0, entry))

    def watch(self, entry: TreeEntry[T], radius: float) -> None:
        """Makes `alert` report this entry, once, for a point within `radius` of it."""
        entry.watch = radius
        node: _Node[T] | None = entry.leaf
        while node and node.watch < radius:
            node.watch = radius
            node = node.parent

    def alert(self, point: Point, spare: Label = None) -> list[TreeEntry[T]]:
        """Ends the watch of the entries that watch `point`, but for one label, and returns them."""
        alerted: list[TreeEntry[T]] = []
        if self._root:
            _alert(self._root, point, () if spare is None else (spare,), alerted)
        return alerted

    def _prune(self, leaf: _Node[T]) -> None:
        """Removes an empty leaf. Its sibling takes their parent's place."""
        parent = leaf.parent
        if parent is None:
            self._root = None
            return
        sibling = parent.children[parent.children[0] is leaf]
        above = sibling.parent = parent.parent
        if above is None:
            self._root = sibling
        else:
            left, right = above.children
            above.children = (sibling, right) if left is parent else (left, sibling)


def _descend(node: _Node[T], entry: TreeEntry[T]) -> _Node[T] | None:
    """Puts an entry in its leaf. Returns the branch to rebuild, if that leaf is too big."""
    point = entry.point
    unbalanced = None
    while True:
        node.size += 1
        node.labels = None
        node.first = min(node.first, entry.order)
        node.low = tuple(map(min, node.low, point))
        node.high = tuple(map(max, node.high, point))
        if not node.children:
            break
        child = node.children[(point[node.axis], entry.order) >= node.split]
        if unbalanced is None and child.size > node.size * _MOST_IMBALANCE:
            unbalanced = node
        node = child
    node.entries.append(entry)
    entry.leaf = node
    return (unbalanced or node) if node.size > 2 * _LEAF_SIZE else None


def _alert(
    node: _Node[T], point: Point, spared: Container[Label], alerted: list[TreeEntry[T]]
) -> None:
    if node.watch < 0 or node.distance(point) > node.watch or node.holds_only(spared):
        return
    widest = _NOT_WATCHING
    for child in node.children:
        _alert(child, point, spared, alerted)
        widest = max(widest, child.watch)
    for entry in node.entries:
        if dist(point, entry.point) <= entry.watch and entry.label not in spared:
            entry.watch = _NOT_WATCHING
            alerted.append(entry)
        widest = max(widest, entry.watch)
    node.watch = widest
