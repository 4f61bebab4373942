"""The few SVG shapes that the pictures are made of. All text passes through `_escaped`."""

from __future__ import annotations

import html
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._files import atomic_write

if TYPE_CHECKING:
    from .._files import FilePath

INK, MUTED, FAINT, PAPER = "#1f2933", "#6b7785", "#d9dee4", "#ffffff"
BEST, EXPANDED = "#c2410c", "#bfdbfe"
MARGIN = 24
_LEGEND_HEIGHT = 34


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG image. It shows itself in a notebook."""

    svg: str

    def save(self, path: FilePath) -> None:
        """Write the image to an `.svg` file."""
        if str(path).lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise ValueError(f"a picture is saved as SVG, so {str(path)!r} should end in .svg")
        with atomic_write(path) as file:
            file.write(self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg


class Canvas:
    def __init__(self) -> None:
        self._shapes: list[str] = []

    def curve(self, data: str, colour: str, width: float = 1) -> None:
        self._shapes.append(
            f'<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        )

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str,
        outline: str,
        hint: str = "",
    ) -> None:
        """A rounded box centred on (x, y), which shows `hint` under the pointer."""
        title = f"<title>{_escaped(hint)}</title>" if hint else ""
        self._shapes.append(
            f'<rect x="{x - width / 2:g}" y="{y - height / 2:g}" width="{width:g}" '
            f'height="{height:g}" rx="10" fill="{fill}" stroke="{outline}" '
            f'stroke-width="{2 if outline == BEST else 1}">{title}</rect>'
        )

    def text(
        self, x: float, y: float, text: str, size: int, colour: str = INK, anchor: str = "middle"
    ) -> None:
        self._shapes.append(
            f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size}" fill="{colour}" '
            f'text-anchor="{anchor}" pointer-events="none">{_escaped(text)}</text>'
        )

    def finish(self, width: float, height: float, caption: str, *, astar: bool) -> Picture:
        """Add the legend under the drawing."""
        x, y = float(MARGIN), height + _LEGEND_HEIGHT / 3
        self.curve(f"M{x:g} {y:g}h22", BEST, 3)
        self.text(x + 28, y, caption, 12, MUTED, "start")
        x += 28 + text_width(caption, 12)
        if astar:
            self.box(x + 14, y, 14, 14, EXPANDED, MUTED)
            self.text(x + 27, y, "expanded by A*", 12, MUTED, "start")
            x += 120
        width, height = max(width, x + MARGIN), height + _LEGEND_HEIGHT
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" font-family="sans-serif">'
        )
        paper = f'<rect width="100%" height="100%" fill="{PAPER}"/>'
        return Picture("\n".join([opening, paper, *self._shapes, "</svg>\n"]))


def score_label(score: float) -> str:
    """At most seven characters or so, which is what a node holds."""
    size = abs(score)
    style = ".2f" if size < 100 else ".1f" if size < 1e4 else ".0f" if size < 1e6 else ".1e"
    label = format(score, style).replace("e+0", "e").replace("e+", "e")
    return label.replace("-", "\u2212").replace("inf", "∞")


def text_width(text: str, size: int) -> float:
    """An estimate, since the viewer picks the font."""
    return size * sum(map(_ems, visible(text)))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%&—…":
        return 1.0
    return 0.75 if character.isupper() else 0.6


def visible(text: str) -> str:
    """Characters that XML forbids, or that would show as nothing, are spelled out."""

    def hidden(character: str) -> bool:
        category = unicodedata.category(character)
        is_joiner = character in "\u200c\u200d" and len(text) > 1  # Emoji and Persian need them.
        return (category in ("Cc", "Cf", "Cs") and not is_joiner) or character in "\ufffe\uffff"

    shown = "".join(ascii(c)[1:-1] if hidden(c) else c for c in text)
    return "␣" * len(shown) if shown.isspace() else shown


def _escaped(text: str) -> str:
    return html.escape(visible(text))
