"""A picture of a grid, in no format. The modules beside this one each draw it in one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from logicagent.worlds.grid import HEADINGS, Square

Style = Literal["unknown", "plain", "visited", "settled", "suspect", "certain", "thing", "solid"]
EAST, NORTH, WEST, SOUTH = 1, 2, 4, 8  # the bits of a set of walls
ARROWS = dict(zip(HEADINGS, "→↑←↓"))


class Window(NamedTuple):
    """A rectangle of squares. x grows eastwards and y northwards."""

    xs: range
    ys: range

    @classmethod
    def of(cls, size: Sequence[int], corner: Sequence[int] = (1, 1)) -> "Window":
        return cls(*(range(first, first + length) for first, length in zip(corner, size)))

    def around(self, centre: Sequence[int] | None, columns: int, rows: int) -> "Window":
        """The part nearest to `centre`, or else to the south-west corner. It is never cut for
        the sake of a single column or row."""

        def crop(whole: range, middle: int, most: int) -> range:
            low = max(whole.start, min(middle - most // 2, whole.stop - most))
            return whole if len(whole) <= most + 1 else range(low, low + most)

        x, y = centre or (self.xs.start, self.ys.start)
        return Window(crop(self.xs, x, columns), crop(self.ys, y, rows))

    def squares(self) -> list[Square]:
        return [(x, y) for y in self.ys for x in self.xs]

    def __str__(self) -> str:
        return f"{len(self.xs)}×{len(self.ys)}"


class Cell(NamedTuple):
    text: str = ""
    style: Style = "plain"
    number: str = ""  # written under the text
    shade: float = 0  # from 0 to 1; it takes the place of the style's colour


UNKNOWN = Cell(style="unknown")


class Picture(NamedTuple):
    window: Window
    cells: Mapping[Square, Cell]  # any other square is UNKNOWN
    title: str = ""
    walls: Mapping[Square, int] = {}
    agent: Square | None = None
    facing: str | None = None
    x_labels: Mapping[int, str] = {}  # for the axes, in place of the coordinates
    y_labels: Mapping[int, str] = {}

    def walls_of(self, x: int, y: int) -> int:
        """The walls round a square, whether it or its neighbour has them."""
        get = self.walls.get
        east_north = (get((x + 1, y), 0) & WEST) | (get((x, y + 1), 0) & SOUTH)
        west_south = (get((x - 1, y), 0) & EAST) | (get((x, y - 1), 0) & NORTH)
        # A shift by two bits turns a neighbour's side into the opposite one, which is ours.
        return get((x, y), 0) | east_north >> 2 | west_south << 2

    def wall_segments(self) -> Iterator[tuple[int, int, int, int]]:
        """Each wall once, as the (x, y) of its south or west end and its extent (dx, dy)."""
        xs, ys = self.window
        corners = Window.of((len(xs) + 1, len(ys) + 1), (xs.start, ys.start))
        for x, y in corners.squares() if self.walls else ():
            walls = self.walls_of(x, y)
            if walls & SOUTH and x in xs:
                yield x, y, 1, 0
            if walls & WEST and y in ys:
                yield x, y, 0, 1
