"""Draws, for each lateness, the share of wake-ups that were later. Both axes are logarithmic."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

_LEFT, _TOP, _WIDTH, _HEIGHT, _GAP = 70, 40, 330, 240, 90
_LATENESS_LABELS = ("1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms")
_SHARE_LABELS = ("100%", "10%", "1%", "0.1%", "0.01%")
_COLOURS = ("#1760c4", "#d9730d")


def _x(microseconds: float) -> float:
    return _WIDTH * min(math.log10(max(microseconds, 1)) / (len(_LATENESS_LABELS) - 1), 1)


def _y(share: float) -> float:
    return _HEIGHT * min(-math.log10(share) / (len(_SHARE_LABELS) - 1), 1)


def _curve(samples: Sequence[float]) -> str:
    ranked = enumerate(sorted(samples))
    points = (f"{_x(value):.0f},{_y(1 - rank / len(samples)):.0f}" for rank, value in ranked)
    return " ".join(dict.fromkeys(points))


def _panel(title: str, series: Mapping[str, Sequence[float]]) -> Iterator[str]:
    yield f'<text y="-16" font-weight="bold">{title}: share of wake-ups later than…</text>'
    for power, label in enumerate(_LATENESS_LABELS):
        yield f'<path d="M{_x(10**power):.0f} 0V{_HEIGHT}" stroke="#d9e0e8"/>'
        yield f'<text x="{_x(10**power):.0f}" y="{_HEIGHT + 20}" text-anchor="middle">{label}</text>'
    for power, label in enumerate(_SHARE_LABELS):
        yield f'<path d="M0 {_y(10**-power):.0f}H{_WIDTH}" stroke="#d9e0e8"/>'
        yield f'<text x="-8" y="{_y(10**-power) + 4:.0f}" text-anchor="end">{label}</text>'
    for number, (name, samples) in enumerate(series.items()):
        yield f'<polyline points="{_curve(samples)}" fill="none" stroke="{_COLOURS[number]}" stroke-width="2"/>'
        yield f'<text x="{_WIDTH - 8}" y="{22 + 20 * number}" text-anchor="end" fill="{_COLOURS[number]}">{name}</text>'


def draw(panels: Mapping[str, Mapping[str, Sequence[float]]]) -> str:
    size = f'width="{_LEFT + len(panels) * (_WIDTH + _GAP) - 50}" height="{_TOP + _HEIGHT + 36}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">']
    lines.append(f'<rect {size} fill="#fff"/>')
    for number, (title, series) in enumerate(panels.items()):
        lines += [
            f'<g transform="translate({_LEFT + number * (_WIDTH + _GAP)} {_TOP})">',
            *_panel(title, series),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>\n"])
