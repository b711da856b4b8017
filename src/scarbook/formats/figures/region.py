"""What a figure is made of."""

from msgspec import Struct

WIDTH, HEIGHT = 340, 400
"""The canvas, with 0 across at its middle. A figure that is laid out can be taller."""


class Region(Struct, frozen=True):
    """One location as it is drawn: its outline, its details, where its marks go and where its name goes."""

    shape: str
    spot: tuple[int, int]
    label: tuple[int, int]
    lines: str = ""
    inside: bool = False
    apart: bool = False
