"""A line chart over a run's time, as SVG that needs no script."""

from collections.abc import Iterator, Sequence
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
    """Times and values. The line breaks where there is no value."""


class Band(NamedTuple):
    """A stretch of time, shaded in every chart. `kind` is its class in the style sheet."""

    kind: str
    label: str
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class _Axes:
    end_s: float
    marks: Sequence[float]
    logarithmic: bool

    def x(self, seconds: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * min(seconds / self.end_s, 1), 1)

    def y(self, value: float) -> float:
        low, high = self.marks[0], self.marks[-1]
        share = log10(max(value, low) / low) / log10(high / low) if self.logarithmic else value / high
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)


def chart(
    title: str, lines: Sequence[Line], bands: Sequence[Band], end_s: float, *, logarithmic: bool = False
) -> str:
    values = [value for line in lines for _, value in line.points if value is not None]
    axes = _Axes(end_s, _powers_of_ten(values) if logarithmic else _even_marks(values), logarithmic)
    shapes = [shape for band in bands for shape in _band(band, axes)]
    shapes += _grid(axes)
    shapes += (f'<path class="line n{n}" d="{_path(line, axes)}"/>' for n, line in enumerate(lines))
    legend = "".join(f'<span class="key n{n}">{escape(line.name)}</span>' for n, line in enumerate(lines))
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
    left, label = axes.x(band.start_s), escape(band.label)
    width = max(1, axes.x(band.end_s) - left)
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
    step = next((each for each in _TIME_STEPS_S if each * _MOST_TIME_MARKS >= axes.end_s), _TIME_STEPS_S[-1])
    unit_s, unit = (3600, "h") if step >= 3600 else (60, "min") if step >= 60 else (1, "s")
    for seconds in range(0, floor(axes.end_s) + 1, step):
        yield f'<text x="{axes.x(seconds)}" y="{_BOTTOM + 17}">{seconds // unit_s} {unit}</text>'


def _path(line: Line, axes: _Axes) -> str:
    """A stretch ends with a step of no length, so that a lone point shows as a dot."""
    stretches = (
        [f"{axes.x(seconds)} {axes.y(value)}" for seconds, value in points if value is not None]
        for _, points in groupby(line.points, lambda point: point[1] is None)
    )
    return "".join(f"M{'L'.join(stretch)}h0" for stretch in stretches if stretch)
