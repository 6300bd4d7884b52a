"""Model counting, beside Ganak.

Ganak is given ready clauses: each small count as the clauses that forbid one too many or too few,
which it counts sooner than it does a counter's. It runs in a script that reads them from a file.
The whole script is the peer by CLI, and its calls to Ganak are the peer by API.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from harness import Row, children_seconds, timed, timed_cli, timed_process

from logicagent.kb import AtMost, Exactly, KnowledgeBase, Symbol, any_of, literal

Rule = tuple[str, int, list[int]]  # "exactly" or "at most" k of some literals, or "any" of them
Square = tuple[int, int]

GANAK = """import sys, time, pyganak
clauses = [[int(word) for word in line.split()[:-1]] for line in open(sys.argv[1])]
start, counter = time.process_time(), pyganak.Counter()
counter.add_clauses(clauses)
print(counter.count(), time.process_time() - start)"""


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    with TemporaryDirectory() as name:
        for work, target, problems in cases(rng):
            yield from compared(f"count {work}", target, problems, Path(name))


def cases(rng: Random) -> Iterator[tuple[str, float | None, list[list[Rule]]]]:
    def thrice(problem: Callable[[], list[Rule]]) -> list[list[Rule]]:
        return [problem() for _ in range(3)]

    for n in 8, 10:
        yield f"{n} queens", 2, [queens(n)]
    yield "9 queens, shuffled", 2, [shuffled(rng, queens(9))]
    yield "3-colourings of an 8×8 grid", 2, [colouring(grid(8, 8), 3)]
    yield "3-colourings of an 8×8 grid, shuffled", 2, [shuffled(rng, colouring(grid(8, 8), 3))]
    yield "4-colourings of 3 maps of 50 regions", 2, thrice(lambda: colouring(regions(rng, 50), 4))
    work = "4-colourings of 3 random graphs of 20 vertices and 40 edges"
    yield work, 2, thrice(lambda: colouring(graph(rng, 20, 40), 4))
    for how, scattered in ("from one square", False), ("here and there", True):
        yield f"3 caves of 32×32, opened {how}", 2, thrice(partial(cave, rng, 32, scattered))
        work = f"3 Minesweeper boards of 30×16, opened {how}"
        yield work, 2, thrice(partial(minesweeper, rng, scattered))
    for symbols, ratio in (60, 2), (80, 3), (90, 3):  # on 100 symbols, one count can take a minute
        work = f"random 3-SAT, {symbols} symbols at ratio {ratio}"
        yield work, None, [random_clauses(rng, symbols, ratio)]


def compared(
    work: str, target: float | None, problems: list[list[Rule]], folder: Path
) -> Iterator[Row]:
    """The times are summed over the problems."""
    api = cli = peer_api = peer_cli = 0.0
    for rules in problems:
        sentences, cnf = list(map(sentence, rules)), [c for rule in rules for c in clauses(*rule)]
        (folder / "ours.txt").write_text("\n".join(map(str, sentences)), encoding="utf-8")
        (folder / "peer.cnf").write_text("".join(f"{' '.join(map(str, c))} 0\n" for c in cnf))
        seconds, printed = timed_process(sys.executable, "-c", GANAK, folder / "peer.cnf")
        *_, expected, counting_seconds = printed.split()
        peer_cli, peer_api = peer_cli + seconds, peer_api + float(counting_seconds)
        before = children_seconds()  # a dense problem is counted in another process
        seconds, models = timed(lambda sentences=sentences: KnowledgeBase(*sentences).count())
        api += seconds + children_seconds() - before
        seconds, text = timed_cli("ask", folder / "ours.txt", "--count", "--format", "json")
        cli += seconds
        assert models == json.loads(text)["models"] == int(expected)
    yield Row(work, "API", api, "Ganak", peer_api, target)
    yield Row(work, "CLI", cli, "Ganak", peer_cli, target)


def sentence(rule: Rule):
    kind, k, literals = rule
    operands = [literal(Symbol(f"x{abs(each)}"), each > 0) for each in literals]
    if kind == "any":
        return any_of(operands)
    return (Exactly if kind == "exactly" else AtMost)(k, *operands)


def clauses(kind: str, k: int, literals: list[int]) -> Iterator[list[int]]:
    if kind != "any":
        yield from ([-each for each in some] for some in combinations(literals, k + 1))
    if kind != "at most":
        yield from map(list, combinations(literals, len(literals) - k + 1))


def numbered(rules: list[tuple[str, int, list]]) -> list[Rule]:
    """Rules on any things, as rules on variables from 1 with no gaps."""
    number: dict[object, int] = {}
    return [
        (kind, k, [number.setdefault(each, len(number) + 1) for each in things])
        for kind, k, things in rules
    ]


def shuffled(rng: Random, rules: list[Rule]) -> list[Rule]:
    rules = [(kind, k, rng.sample(literals, len(literals))) for kind, k, literals in rules]
    return rng.sample(rules, len(rules))


def queens(n: int) -> list[Rule]:
    lines: dict[tuple[str, int], list[Square]] = {}
    for r, c in product(range(n), repeat=2):
        for line in ("row", r), ("column", c), ("rising", r + c), ("falling", r - c):
            lines.setdefault(line, []).append((r, c))
    full = ("row", "column")
    return numbered(
        [("exactly" if way in full else "at most", 1, lines[way, i]) for way, i in sorted(lines)]
    )


def grid(width: int, height: int) -> list[tuple[Square, Square]]:
    squares = list(product(range(width), range(height)))
    return [(a, b) for a, b in combinations(squares, 2) if b[0] - a[0] + abs(b[1] - a[1]) == 1]


def regions(rng: Random, n: int) -> list[tuple[int, int]]:
    """A planar map: two random points border if the circle between them holds no other."""
    at = [complex(rng.random(), rng.random()) for _ in range(n)]
    return [
        (a, b)
        for a, b in combinations(range(n), 2)
        if all(abs(2 * z - at[a] - at[b]) > abs(at[a] - at[b]) - 1e-9 for z in at)
    ]


def colouring(borders: list, colours: int) -> list[Rule]:
    places = sorted({place for border in borders for place in border})
    rules = [("exactly", 1, [(place, c) for c in range(colours)]) for place in places]
    rules += [("at most", 1, [(a, c), (b, c)]) for a, b in borders for c in range(colours)]
    return numbered(rules)


def graph(rng: Random, vertices: int, edges: int) -> list[tuple[int, int]]:
    return rng.sample(list(combinations(range(vertices), 2)), edges)


def frontier(
    rng: Random, width: int, height: int, steps: list[Square], scattered: bool
) -> Iterator[tuple[int, list[Square]]]:
    """A fifth of the squares hold a hazard, and a third of the others are opened: spreading from
    one, or `scattered`, which leaves much more in doubt. Each gives the number of hazards around
    it, and its neighbours that are still closed."""
    squares = list(product(range(width), range(height)))
    safe = {square for square in squares if rng.random() > 0.2}
    around = {
        (x, y): [(x + i, y + j) for i, j in steps if 0 <= x + i < width and 0 <= y + j < height]
        for x, y in squares
    }
    opened: dict[Square, None] = {}
    edge: list[Square] = []
    while len(opened) < len(safe) // 3:
        square = edge.pop(rng.randrange(len(edge))) if edge else rng.choice(sorted(safe))
        if square not in opened:
            opened[square] = None
            edge += [] if scattered else [each for each in around[square] if each in safe]
    for square in opened:
        if closed := [each for each in around[square] if each not in opened]:
            yield sum(each not in safe for each in closed), closed


def cave(rng: Random, size: int, scattered: bool) -> list[Rule]:
    seen = frontier(rng, size, size, [(0, 1), (1, 0), (0, -1), (-1, 0)], scattered)
    return numbered([("any", 1, near) if pits else ("exactly", 0, near) for pits, near in seen])


def minesweeper(rng: Random, scattered: bool) -> list[Rule]:
    steps = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
    return numbered([("exactly", *clue) for clue in frontier(rng, 30, 16, steps, scattered)])


def random_clauses(rng: Random, symbols: int, ratio: int) -> list[Rule]:
    chosen = [("any", 1, rng.sample(range(symbols), 3)) for _ in range(symbols * ratio)]
    return [
        (kind, k, [rng.choice((each, -each)) for each in variables])
        for kind, k, variables in numbered(chosen)
    ]
