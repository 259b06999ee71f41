"""Line charts and scatter plots as inline SVG. Building elements, not text, escapes every label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element

_WIDTH, _HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 462, 14, 252
_MOST_TICKS = 6
_MOST_MARKED_POINTS = 20
_COLOURS = 6


def element(tag: str, *children: Element | str, **attributes: object) -> Element:
    """A trailing underscore is dropped from an attribute's name, and others become hyphens."""
    made = Element(tag)
    for name, value in attributes.items():
        text = f"{value:.1f}" if isinstance(value, float) else str(value)
        made.set(name.rstrip("_").replace("_", "-"), text)
    made.text = "".join(child for child in children if isinstance(child, str))
    made.extend([child for child in children if not isinstance(child, str)])
    return made


class Point(NamedTuple):
    x: float
    y: float
    hint: str = ""


class Series(NamedTuple):
    name: str
    points: Sequence[Point]
    joined: bool = True
    radius: float = 3.5


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    @classmethod
    def spanning(cls, title: str, values: Sequence[float], unit: str = "") -> Self:
        """An axis that covers these values, and begins and ends on round numbers."""
        least, most = min(values, default=0), max(values, default=0)
        rough = (most - least) / _MOST_TICKS or 1
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(least / step)
        last = max(first + 1, math.ceil(most / step))
        ticks = tuple((n * step, f"{n * step:g}{unit}") for n in range(first, last + 1))
        return cls(title, first * step, last * step, ticks)

    @classmethod
    def of_steps(cls, title: str, labels: Sequence[str]) -> Self:
        """An axis with its labels evenly spaced, at 0, 1, 2 and so on."""
        return cls(title, -0.3, len(labels) - 0.7, tuple(enumerate(labels)))

    def place(self, value: float, start: float, end: float) -> float:
        return start + (end - start) * (value - self.low) / (self.high - self.low)


class Chart(NamedTuple):
    title: str
    note: str
    x: Axis
    y: Axis
    series: Sequence[Series]


def figure(chart: Chart) -> Element:
    marks = [_marks(chart, series, index) for index, series in enumerate(chart.series)]
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    svg = element("svg", *_axes(chart), *marks, viewBox=box, role="img", aria_label=chart.title)
    keys = [
        element("li", series.name, class_=_colour(index))
        for index, series in enumerate(chart.series)
    ]
    caption = element("figcaption", element("h3", chart.title), element("p", chart.note))
    return element("figure", caption, svg, element("ul", *keys, class_="legend"))


def _axes(chart: Chart) -> list[Element]:
    parts = []
    for value, label in chart.y.ticks:
        y = chart.y.place(value, _BOTTOM, _TOP)
        parts.append(element("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, class_="grid"))
        parts.append(element("text", label, x=_LEFT - 8, y=y + 4, text_anchor="end"))
    for value, label in chart.x.ticks:
        x = chart.x.place(value, _LEFT, _RIGHT)
        parts.append(element("line", x1=x, x2=x, y1=_BOTTOM, y2=_BOTTOM + 5, class_="grid"))
        parts.append(element("text", label, x=x, y=_BOTTOM + 19, text_anchor="middle"))
    across, up = (_LEFT + _RIGHT) / 2, f"translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    parts.append(element("text", chart.x.title, x=across, y=_HEIGHT - 7, text_anchor="middle"))
    parts.append(element("text", chart.y.title, transform=up, text_anchor="middle"))
    return parts


def _marks(chart: Chart, series: Series, index: int) -> Element:
    places = [
        (chart.x.place(point.x, _LEFT, _RIGHT), chart.y.place(point.y, _BOTTOM, _TOP))
        for point in series.points
    ]
    group = element("g", class_=_colour(index))
    if series.joined:
        group.append(element("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in places)))
    if not series.joined or len(places) <= _MOST_MARKED_POINTS:
        for (x, y), point in zip(places, series.points, strict=True):
            hint = element("title", point.hint)
            group.append(element("circle", hint, cx=x, cy=y, r=series.radius))
    return group


def _colour(index: int) -> str:
    return f"series-{index % _COLOURS}"
