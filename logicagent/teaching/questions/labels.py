"""The labels of the squares beside those that were visited in a cave, as in the quiz."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random

from logicagent import limits
from logicagent.errors import InputError
from logicagent.render.blocks import Block, Figure, Group
from logicagent.render.trace import maps, play
from logicagent.teaching import quiz
from logicagent.teaching.game import Game
from logicagent.teaching.questions.exercise import Blank
from logicagent.teaching.questions.itemised import Itemised
from logicagent.teaching.questions.keys import Keys
from logicagent.trace.events import key
from logicagent.worlds import Square, grid
from logicagent.worlds.options import Names
from logicagent.worlds.wumpus import Cave, Variant, WumpusWorld
from logicagent.worlds.wumpus.actions import FORWARD, TURNS
from logicagent.worlds.wumpus.cave import TEXTBOOK
from logicagent.worlds.wumpus.maps import read_cave

_LEVELS = {"easy": (4, 4), "medium": (5, 5), "hard": (6, 7)}  # squares visited, and to label
_BESIDE = {square: Variant().beside(square) for square in Variant().squares()}  # in a 4×4 cave
_LABELS = "OK", "P!", "P?", "W!", "W?"


class Labels(Itemised[frozenset[str]]):
    kind = "labels"
    keys = "map", "visited"

    def __init__(self, cave: Cave, visited: Collection[Square]) -> None:
        self.cave, self.walk = cave, _walk(cave.start, visited)
        self.squares = list(grid.squares(cave.width, cave.height))  # by number
        self.names = Names("square", {key(at): n for n, at in enumerate(self.squares)})
        frontier = {near for at in visited for near in grid.beside(at)}.difference(visited)
        self.asked = {n: key(at) for n, at in enumerate(self.squares) if at in frontier}

    @classmethod
    def set_by(cls, keys: Keys) -> "Labels":
        world = WumpusWorld(read_cave(keys.map("map", {"textbook": str(TEXTBOOK)})))
        cave, visited = world.cave, set()
        limits.require(cave.width * cave.height, limits.QUESTION_SQUARES, "squares in the cave")
        for pair in keys.get("visited", list):
            if not isinstance(pair, list) or list(map(type, pair)) != [int, int]:
                raise InputError("visited must be a list of squares, such as [[1,1], [2,1]]")
            if not world.variant.contains(square := (pair[0], pair[1])):
                raise InputError(f"{grid.name(square)} is outside the cave")
            if square in cave.pits | cave.wumpuses:
                raise InputError(f"{grid.name(square)} holds a pit or a wumpus, so it is not safe")
            visited.add(square)
        if cave.start not in visited:
            raise InputError(f"visited must have the start, {grid.name(cave.start)}")
        if not (exercise := cls(cave, visited)).asked:
            raise InputError("every square is visited, so none is left to label")
        return exercise

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "Labels":
        length, to_label = _LEVELS[difficulty]
        while True:  # the squares are drawn again too, as some never need two percepts
            if len(frontier := _frontier(visited := _wander(length, random))) != to_label:
                continue
            others = [at for at in _BESIDE if at not in visited]
            # With the usual few hazards, OK would be right for most squares.
            pits = frozenset(at for at in others if random.random() < 0.4)
            cave = Cave(4, 4, pits, frozenset([random.choice(frontier)]), frozenset())
            if _needs_two_percepts(cave, visited):
                return cls(cave, visited)

    @cached_property
    def game(self) -> Game:
        """The quiz's game, played along the walk."""
        game, heading = Game(WumpusWorld(self.cave), inference="incremental"), 0
        for (x, y), (to_x, to_y) in pairwise(self.walk):
            before, heading = heading, grid.STEPS.index((to_x - x, to_y - y))
            for action in *TURNS[(heading - before) % 4], FORWARD:
                game.move(action)
        return game

    def problem(self) -> Iterable[Block]:
        count = len(self.cave.wumpuses)
        wumpuses = "is exactly one wumpus" if count == 1 else f"are exactly {count} wumpuses"
        yield (
            "Label each square that has a *. The agent has safely visited the squares with B (a "
            "breeze), S (a stench) or - (neither). The arrowhead is where it is now."
        )
        scene = play.unlabelled(self.game, [self.squares[item] for item in self.asked])
        scene.marks = {square: mark or "-" for square, mark in scene.marks.items()}
        picture = maps.known(scene, maps.whole(scene.start))
        yield Figure(pictures=[picture._replace(title="the percepts")])
        yield (
            "A square has a breeze just when a pit is beside it, and a stench just when a wumpus "
            f"is on it or beside it. Diagonals do not count. There {wumpuses} and any number of "
            "pits, and a square may hold both."
        )
        yield (
            "OK is proved safe. P! is a pit that is proved, and P? one that is neither proved nor "
            "ruled out. W! and W? say the same of a wumpus. A square may need two labels."
        )

    def blank(self) -> Blank:
        how = "Write a line for each *: its x,y (column, then row) and all of its labels."
        choices = {label: label for label in _LABELS}
        return Blank("cells", [how], [*self.asked.values()], choices=choices, several=True)

    def answers_in(self, text: str) -> set[frozenset[str]]:
        return {frozenset(quiz.read_labels(text, _LABELS))}

    def _mistakes(self, item: int, answer: frozenset[str]) -> list[quiz.Mistake]:
        return quiz.mistakes(self.game, self.squares[item], sorted(answer))

    def is_right(self, item: int, answer: frozenset[str]) -> bool:
        return not self._mistakes(item, answer)

    def key_for(self, item: int) -> str:
        return " ".join(self.game.known.labels[self.squares[item]])

    def why(self, item: int, wrong: frozenset[str] | None = None) -> Iterable[Block]:
        if wrong is None:
            return [Group(list(play.why_square(self.game, self.squares[item], full=False)))]
        return [Group(list(play.refutations(self.game, self._mistakes(item, wrong))))]

    def clue(self, item: int) -> str:
        near = "; ".join(key(at) for at in grid.beside(self.squares[item]) if at in self.walk)
        return (
            f"For {self.asked[item]}, start from the percepts at {near}. Could it hold a pit, or "
            "a wumpus? If so, could another square account for what was sensed?"
        )


def _walk(start: Square, visited: Collection[Square]) -> list[Square]:
    """A walk that covers the visited squares and no other, depth first."""
    left, path, walk = set(visited) - {start}, [start], []
    while path:
        walk.append(path[-1])
        if not left:
            return walk
        if ahead := left.intersection(grid.beside(path[-1])):
            path.append(min(ahead))
            left.remove(path[-1])
        else:
            path.pop()
    raise InputError(f"no walk through visited squares leads to {grid.name(min(left))}")


def _frontier(visited: Sequence[Square]) -> list[Square]:
    return sorted({near for at in visited for near in _BESIDE[at]}.difference(visited))


def _wander(length: int, random: Random) -> list[Square]:
    visited = [(1, 1)]
    while len(visited) < length:
        visited.append(random.choice(_frontier(visited)))
    return visited


def _needs_two_percepts(cave: Cave, visited: Sequence[Square]) -> bool:
    """Whether some label is proved by no one square's percept, and not all labels are alike.
    Most drawn caves fail this, so it is worked out with sets, which is quicker than a KB."""
    frontier = _frontier(visited)

    def proved(sensed_at: Iterable[Square]) -> set[tuple[Square, str]]:
        pits = _BESIDE.keys() - visited  # where one may be
        wumpus, breezes = set(pits), []
        for around in map(_BESIDE.__getitem__, sensed_at):
            if cave.pits.isdisjoint(around):
                pits.difference_update(around)
            else:
                breezes.append(around)
            smelt = not cave.wumpuses.isdisjoint(around)
            wumpus = wumpus.intersection(around) if smelt else wumpus.difference(around)
        suspects = [(wumpus, "W!"), *((pits.intersection(around), "P!") for around in breezes)]
        labels = {(at, "OK") for at in frontier if at not in pits and at not in wumpus}
        return labels | {(at, label) for at in frontier for only, label in suspects if only == {at}}

    labels = proved(visited)
    all_alike = any(all((at, label) in labels for at in frontier) for _, label in labels)
    return not all_alike and bool(labels.difference(*(proved([at]) for at in visited)))
