"""A line chart against a run's time or its load, as SVG that needs no script."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

_WIDTH, _HEIGHT = 900, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 884, 22, 176
_TIME_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400, 432_000)
_MOST_TIME_MARKS = 10


class Line(NamedTuple):
    name: str
    points: Sequence[tuple[float, float | None]]
    """Places on the horizontal axis, and values. The line breaks where there is no value."""
    style: str = ""
    """Further classes in the style sheet. With `dots`, each point is marked."""


class Band(NamedTuple):
    """A shaded stretch of the horizontal axis. `kind` is its class in the style sheet."""

    kind: str
    label: str
    start: float
    end: float


class Scale(NamedTuple):
    """The horizontal axis, from 0."""

    end: float
    labels: Mapping[float, str]


@dataclass(frozen=True, slots=True)
class _Axes:
    scale: Scale
    marks: Sequence[float]
    logarithmic: bool

    def x(self, place: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * min(place / self.scale.end, 1), 1)

    def y(self, value: float) -> float:
        low, high = self.marks[0], self.marks[-1]
        share = log10(max(value, low) / low) / log10(high / low) if self.logarithmic else value / high
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)


def time_scale(end_s: float) -> Scale:
    step = next((each for each in _TIME_STEPS_S if each * _MOST_TIME_MARKS >= end_s), _TIME_STEPS_S[-1])
    unit_s, unit = (3600, "h") if step >= 3600 else (60, "min") if step >= 60 else (1, "s")
    return Scale(end_s, {each: f"{each // unit_s} {unit}" for each in range(0, floor(end_s) + 1, step)})


def count_scale(most: int) -> Scale:
    marks = _even_marks([most])
    return Scale(marks[-1], {mark: f"{mark:,}" for mark in marks})


def chart(
    title: str, lines: Sequence[Line], bands: Sequence[Band], scale: Scale, *, logarithmic: bool = False
) -> str:
    values = [value for line in lines for _, value in line.points if value is not None]
    axes = _Axes(scale, _powers_of_ten(values) if logarithmic else _even_marks(values), logarithmic)
    shapes = [shape for band in bands for shape in _band(band, axes)]
    shapes += _grid(axes)
    styled = [(line, f"n{number} {line.style}".strip()) for number, line in enumerate(lines)]
    shapes += (shape for line, classes in styled for shape in _line(line, classes, axes))
    legend = "".join(f'<span class="key {classes}">{escape(line.name)}</span>' for line, classes in styled)
    return (
        f"<figure><figcaption><b>{escape(title)}</b>{legend if len(lines) > 1 else ''}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(title)}">'
        f"{''.join(shapes)}</svg></figure>"
    )


def _even_marks(values: Sequence[float]) -> list[float]:
    """From 0, in whole and round steps."""
    top = max(1, max(values, default=1))
    unit = 10 ** max(0, floor(log10(top / 4)))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each * 4 >= top)
    return [step * number for number in range(ceil(top / step) + 1)]


def _powers_of_ten(values: Sequence[float]) -> list[float]:
    positive = [value for value in values if value > 0] or [1]
    low = floor(log10(min(positive)))
    return [10.0**power for power in range(low, max(ceil(log10(max(positive))), low + 1) + 1)]


def _band(band: Band, axes: _Axes) -> Iterator[str]:
    left, label = axes.x(band.start), escape(band.label)
    width = max(1, axes.x(band.end) - left)
    box = f'x="{left}" y="{_TOP}" width="{width:.1f}" height="{_BOTTOM - _TOP}"'
    yield f'<rect class="{band.kind}" {box}><title>{label}</title></rect>'
    if width > 6.5 * len(band.label):  # about what it needs
        y = _TOP + 14 if band.kind == "stall" else _TOP - 6
        yield f'<text class="{band.kind}" x="{left + width / 2:.1f}" y="{y}">{label}</text>'


def _grid(axes: _Axes) -> Iterator[str]:
    for mark in axes.marks:
        y = axes.y(mark)
        yield f'<path class="grid" d="M{_LEFT} {y}H{_RIGHT}"/>'
        yield f'<text class="value" x="{_LEFT - 8}" y="{y + 4:.1f}">{mark:,.10g}</text>'
    for place, label in axes.scale.labels.items():
        yield f'<text x="{axes.x(place)}" y="{_BOTTOM + 17}">{label}</text>'


def _line(line: Line, classes: str, axes: _Axes) -> Iterator[str]:
    yield f'<path class="line {classes}" d="{_path(line, axes)}"/>'
    if line.style == "dots":
        for place, value in line.points:
            if value is not None:
                tip = f"<title>{escape(line.name)} at {place:,}: {value:,.1f}</title>"
                centre = f'cx="{axes.x(place)}" cy="{axes.y(value)}"'
                yield f'<circle class="{classes}" {centre} r="3.5">{tip}</circle>'


def _path(line: Line, axes: _Axes) -> str:
    """A stretch ends with a step of no length, so that a lone point shows as a dot."""
    stretches = (
        [f"{axes.x(place)} {axes.y(value)}" for place, value in points if value is not None]
        for _, points in groupby(line.points, lambda point: point[1] is None)
    )
    return "".join(f"M{'L'.join(stretch)}h0" for stretch in stretches if stretch)
