"""A maze's name, such as `M7_10x10_SE_C1_l0.25_L.25_t0.5_T.5`, holds all that builds it,
down to the shapes of its signs."""

import re
from dataclasses import dataclass
from decimal import Decimal
from math import cos, sin, tau
from typing import Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import plain
from logicagent.worlds.options import seed_or_fresh

Point = tuple[float, float]
Polygon = list[Point]

CORNERS = ("SW", "SE", "NE", "NW")
SIDE_LENGTHS = range(2, 101)

_FLAGS: dict[str, dict[str, Any]] = {"U": {"unicursive": True}, "R": {"rotated": False}}
_FLAGS |= {token: {"corner": corner} for corner, token in enumerate(CORNERS)}
_KINDS = {"C": "clues", "L": "lures", "T": "traps"}
_SHARES = {"l": "lure_share", "t": "trap_share"}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_SEEDS = "a seed is a whole number, 0 or more, of at most 100 digits"
_TOKENS = "M<seed>, <W>x<H>, SW, SE, NE, NW, U, R, C<sign>, L<sign>, T<sign>, l<share>, t<share>"


def _mirrored(*upper: Point) -> Polygon:
    """A polygon that is symmetric about the line that it points along, from its upper half."""
    return [*upper, *((x, 1 - y) for x, y in reversed(upper))]


def _ring(x: float, radii: list[float]) -> Polygon:
    """Corners at equal angles around (x, 0.5), the first due east."""
    angle = tau / len(radii)
    return [(x + r * cos(i * angle), 0.5 + r * sin(i * angle)) for i, r in enumerate(radii)]


# Outlines in the unit square that point east, for both the agent's pixels and the SVG drawing.
# A polygon within another cuts a hole.
SHAPES: dict[str, list[Polygon]] = {
    "alien": [
        _mirrored((0.1, 0.3), (0.4, 0.1), (0.7, 0.2), (1, 0.05), (0.75, 0.35)),
        [(0.35, 0.25), (0.6, 0.25), (0.6, 0.42), (0.35, 0.42)],
        [(0.35, 0.75), (0.6, 0.75), (0.6, 0.58), (0.35, 0.58)],
    ],
    "arrow": [_mirrored((0, 0.425), (0.6, 0.425), (0.6, 0.2), (1, 0.5))],
    "error": [_mirrored((0.45, 0.5), (0.05, 0.15), (0.2, 0), (0.6, 0.38), (0.9, 0.15), (1, 0.27),
                        (0.74, 0.5))],
    "forbidden": [
        _ring(0.5, [0.48] * 24),
        _mirrored((0.55, 0.22), (0.75, 0.22)),
    ],
    "point": [_ring(0.78, [0.2] * 16)],
    "rarrow": [_mirrored((0, 0.425), (0.55, 0.425), (1, 0.1), (1, 0.35), (0.8, 0.5))],
    "star": [_ring(0.46, [0.54, 0.22] * 5)],
    "warning": [
        _mirrored((0.05, 0.02), (1, 0.5)),
        _mirrored((0.35, 0.44), (0.7, 0.44)),
        _mirrored((0.15, 0.44), (0.28, 0.44)),
    ],
}  # fmt: skip


def decimal(number: float) -> str:
    """A number in full, with no exponent and no idle zeros."""
    return f"{Decimal(repr(number)).normalize():f}"


@dataclass(frozen=True)
class Sign:
    """What an agent can see of a sign, apart from where it points."""

    value: float = 0.5
    shape: str = "arrow"

    def __str__(self) -> str:
        value = decimal(self.value).removeprefix("0")
        return value if self.shape == "arrow" else f"{self.shape}-{value}"


@dataclass(frozen=True)
class Name:
    """A name, taken apart. `str` gives it back in the standard order."""

    seed: int
    width: int = 10  # the size before rotation
    height: int = 10
    corner: int = 0  # where the start is: an index into CORNERS
    unicursive: bool = False
    rotated: bool = True
    clues: tuple[Sign, ...] = ()
    lure_share: float = 0
    lures: tuple[Sign, ...] = ()
    trap_share: float = 0
    traps: tuple[Sign, ...] = ()

    @classmethod
    def parse(cls, text: str, seed: int | None = None) -> "Name":
        """Read a name. If it has no `M` token it gets `seed`, or else a fresh one."""
        limits.require(len(text), limits.MAZE_NAME, "characters in the maze name")
        text = plain(text).replace("\n", " ")
        fields: dict[str, Any] = {"seed": seed}
        signs: dict[str, list[Sign]] = {kind: [] for kind in _KINDS.values()}
        begin = text.rfind("__") + 1
        for found in re.compile(r"[^_\s]+").finditer(text, begin):
            token = found[0]
            try:
                if token[0] in _KINDS:
                    signs[_KINDS[token[0]]].append(_sign(token[1:]))
                else:
                    fields |= _setting(token)
            except ValueError as error:
                cause = f"bad token '{token[:40]}' in the maze name: {error}"
                raise InputError(cause, column=found.start() + 1, text=text) from None
        fields["seed"] = seed_or_fresh(fields["seed"])
        if not 0 <= fields["seed"] < 10**100:
            raise InputError(_SEEDS)
        for share, kind in (("lure_share", "lures"), ("trap_share", "traps")):
            if not (fields.get(share) and signs[kind]):  # one is no use without the other
                fields[share], signs[kind] = 0, []
        fields |= {kind: tuple(listed) for kind, listed in signs.items()}
        return cls(**fields)

    def __str__(self) -> str:
        tokens = [f"M{self.seed}", f"{self.width}x{self.height}"]
        flags = {CORNERS[self.corner]: self.corner > 0, "U": self.unicursive, "R": not self.rotated}
        tokens += [token for token, present in flags.items() if present]
        tokens += [f"C{sign}" for sign in self.clues]
        if self.lures:
            tokens += [f"l{decimal(self.lure_share)}", *(f"L{sign}" for sign in self.lures)]
        if self.traps:
            tokens += [f"t{decimal(self.trap_share)}", *(f"T{sign}" for sign in self.traps)]
        return "_".join(tokens)

    @property
    def distinct_values(self) -> bool:
        """Does no value serve two kinds of sign?"""
        kinds = [{sign.value for sign in signs} for signs in (self.clues, self.lures, self.traps)]
        return sum(map(len, kinds)) == len(set().union(*kinds))


def _setting(token: str) -> dict[str, Any]:
    """The fields that a token other than a sign sets."""
    if token in _FLAGS:
        return _FLAGS[token]
    if token[0] == "M":
        if not re.fullmatch("[0-9]{1,100}", token[1:]):
            raise ValueError(_SEEDS)
        return {"seed": int(token[1:])}
    if token[0] in _SHARES:
        if token[1:] and not (re.fullmatch(_NUMBER, token[1:]) and float(token[1:]) <= 1):
            raise ValueError("a share is a number from 0 to 1, such as 0.25")
        return {_SHARES[token[0]]: float(token[1:])} if token[1:] else {}
    if size := re.fullmatch("([0-9]+)[xX×]([0-9]+)", token):
        if any(float(side) not in SIDE_LENGTHS for side in size.groups()):
            raise ValueError("width and height are each from 2 to 100")
        return {"width": int(size[1]), "height": int(size[2])}
    raise ValueError(f"the tokens are {_TOKENS}; letter case matters")


def _sign(text: str) -> Sign:
    """Read `<value>`, `<shape>` or `<shape>-<value>`."""
    found = re.fullmatch(rf"([a-zA-Z]+)(?:-({_NUMBER}))?|({_NUMBER})?", text)
    if not found:
        raise ValueError("a sign is a value, a shape, or both, as in C1, Cstar or Cstar-.8")
    shape, value = (found[1] or Sign.shape).lower(), float(found[2] or found[3] or Sign.value)
    if shape not in SHAPES:
        raise ValueError(f"the shapes are {', '.join(SHAPES)}")
    if not 0 < value <= 1:
        raise ValueError("a sign's value is above 0 and at most 1")
    return Sign(value, shape)
