"""Parsing, CNF, entailment, counting and `ask`, beside sympy and z3."""

import json
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import sympy
import z3
from harness import Row, timed, timed_cli
from sympy.core.cache import clear_cache
from sympy.logic.inference import entails, satisfiable

from logicagent.kb import And, Exactly, KnowledgeBase, Symbol, all_of, any_of, equivalent, parse
from logicagent.kb.normal_forms import distributed
from logicagent.kb.sympy_bridge import from_sympy, to_sympy
from logicagent.kb.syntax.notation import UNICODE, Notation, write
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.variant import Variant

ASCII = Notation(
    UNICODE.signs
    | {"Not": "~", "And": " & ", "Or": " | ", "Xor": " xor ", "Implies": " => ", "Iff": " <=> "}
)


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield from parsing(rng)
        yield from clause_form(rng)
        yield from entailment(folder)
        yield from counting(rng, folder)
        yield from loading(rng, folder)
    seconds, text = timed_cli("ask", "--tell", "Rain; Rain => Wet", "-q", "Wet", repeat=5)
    assert "modus ponens" in text
    yield Row("a small ask, with its derivation", "CLI", seconds, target=0.25)


def cold(work: Callable[[], object]) -> Callable[[], object]:
    """sympy remembers its results, which would make a repeat free."""
    return lambda: (clear_cache(), work())[1]


def random_text(rng: Random, depth: int, symbols: int) -> str:
    """In the notation that both parsers take."""
    if depth == 0:
        return f"{rng.choice(['', '~'])}x{rng.randrange(symbols)}"
    left, right = (random_text(rng, depth - 1, symbols) for _ in range(2))
    return f"({left} {rng.choice(['&', '|', '>>'])} {right})"


def random_clauses(rng: Random, variables: int, clauses: int) -> list[list[int]]:
    chosen = (rng.sample(range(1, variables + 1), 3) for _ in range(clauses))
    return [[rng.choice([1, -1]) * each for each in clause] for clause in chosen]


def saved(path: Path, clauses: list[list[int]]) -> Path:
    header = f"p cnf {max(max(map(abs, each)) for each in clauses)} {len(clauses)}"
    path.write_text("\n".join([header, *(" ".join(map(str, [*each, 0])) for each in clauses)]))
    return path


def parsing(rng: Random) -> Iterator[Row]:
    for count, depth in (300, 2), (5, 9):
        texts = [random_text(rng, depth, 500) for _ in range(count)]
        typed = [text.replace(">>", "=>") for text in texts]
        ours, formulas = timed(lambda typed=typed: list(map(parse, typed)), 3)
        theirs, parsed = timed(cold(lambda texts=texts: list(map(sympy.parse_expr, texts))), 3)
        assert all(equivalent(a, from_sympy(b)) for a, b in zip(formulas, parsed))
        yield Row(
            f"parse {count} formulas of {2**depth} literals", "API", ours, "sympy", theirs, 10
        )


def clause_form(rng: Random) -> Iterator[Row]:
    for count, depth in (100, 2), (10, 4):
        formulas = [parse(random_text(rng, depth, 40).replace(">>", "=>")) for _ in range(count)]
        same = list(map(to_sympy, formulas))
        theirs, expected = timed(cold(lambda same=same: list(map(sympy.to_cnf, same))))
        ours, found = timed(lambda formulas=formulas: [distributed([each]) for each in formulas], 3)
        assert all(equivalent(a.formula, from_sympy(b)) for a, b in zip(found, expected))
        work = f"CNF of {count} formulas of {2**depth} literals"
        yield Row(work, "API", ours, "sympy", theirs, 10)


def cave(size: int) -> list[str]:
    """Every rule of the cave, and the textbook's first three percepts, with no count."""
    variant = Variant(size, size)
    places = [W[square] for square in variant.squares()]
    rules = [~P[1, 1], ~W[1, 1], any_of(places), *(~a | ~b for a, b in combinations(places, 2))]
    rules += [axioms.define(variant, k[s]).formula for s in variant.squares() for k in (B, S)]
    rules += [~B[1, 1], ~S[1, 1], B[2, 1], ~S[2, 1], ~B[1, 2], S[1, 2]]
    return [write(rule, ASCII) for rule in rules]


def entailment(folder: Path) -> Iterator[Row]:
    queries = [W[1, 3], P[3, 1], ~P[2, 2], P[4, 4]]
    expected = [True, True, True, False]
    for size in 4, 8:
        texts = cave(size)
        rules = list(map(parse, texts))
        same, asked = list(map(to_sympy, rules)), list(map(to_sympy, queries))
        work = f"4 queries to the rules of a {size}×{size} cave"

        def ask(rules=rules):
            kb = KnowledgeBase(*rules)
            return [kb.ask(query).verdict == "entailed" for query in queries]

        ours, answers = timed(ask, 5)
        theirs, agreed = timed(cold(lambda s=same, a=asked: [entails(q, s) for q in a]), 2)
        assert answers == agreed == expected
        yield Row(work, "API", ours, "sympy", theirs, 20)
        theirs, agreed = timed(z3_entailment(rules, queries), 5)
        assert agreed == expected
        yield Row(work, "API", ours, "z3", theirs, 2)
        (folder / "cave.txt").write_text("\n".join(texts))
        options = [word for query in queries for word in ("-q", query)]
        ours, text = timed_cli("ask", folder / "cave.txt", *options, "--format", "json", repeat=3)
        assert [each["verdict"] == "entailed" for each in json.loads(text)["answers"]] == expected
        yield Row(f"{work}, with derivations", "CLI", ours)


def z3_entailment(rules: list, queries: list) -> Callable[[], list[bool]]:
    """Building z3's terms is left out of its time."""
    connectives = {"And": z3.And, "Or": z3.Or, "Not": z3.Not, "Iff": lambda a, b: a == b}

    def term(formula):
        if isinstance(formula, Symbol):
            return z3.Bool(formula.name)
        return connectives[type(formula).__name__](*map(term, formula.args))

    terms, denied = list(map(term, rules)), [term(~query) for query in queries]

    def run() -> list[bool]:
        solver = z3.Solver()
        solver.add(terms)
        return [solver.check(each) == z3.unsat for each in denied]

    return run


def counting(rng: Random, folder: Path) -> Iterator[Row]:
    for variables, clauses in (12, 24), (24, 60):
        ours = theirs = 0.0
        for _ in range(10):  # sympy lists the models, so its time varies as much as their number
            path = saved(folder / "count.cnf", random_clauses(rng, variables, clauses))
            formulas = [sentence.formula for sentence in KnowledgeBase.load(path)]
            same = to_sympy(all_of(formulas))
            seconds, count = timed(lambda formulas=formulas: KnowledgeBase(*formulas).count())
            ours += seconds
            seconds, cubes = timed(cold(lambda same=same: list(satisfiable(same, all_models=True))))
            theirs += seconds
            symbols = len(And(*formulas).symbols())
            assert count == sum(2 ** (symbols - len(cube)) for cube in cubes if cube)
        work = f"count the models of ten sets of {clauses} clauses on {variables} symbols"
        yield Row(work, "API", ours, "sympy", theirs, 10)
    path = saved(folder / "count.cnf", random_clauses(rng, 50, 150))
    seconds, text = timed_cli("ask", path, "--count", "--format", "json")
    note = f"{json.loads(text)['models']:,} models"
    yield Row("count the models of 150 clauses on 50 symbols", "CLI", seconds, note=note)
    kb = KnowledgeBase(Exactly(6000, *(P[square] for square in Variant(256, 256).squares())))
    kb.tell(*(P[x, 1] | P[x, 2] | P[x + 1, 1] for x in range(1, 201)))
    kb.conclusions()
    edge = [P[x, y] for x in range(1, 201) for y in (1, 2)]
    seconds, _ = timed(lambda: kb.probabilities(edge, {P: 0.5}))
    yield Row("400 linked risks, with exactly 6,000 pits on 256×256", "API", seconds)


def loading(rng: Random, folder: Path) -> Iterator[Row]:
    before = None
    for count in 10_000, 100_000:
        rules = (f"x{rng.randrange(i)} & x{rng.randrange(i)} => x{i}" for i in range(1, count))
        (folder / "long.txt").write_text("\n".join(["x0", *rules]))
        seconds, text = timed_cli("ask", folder / "long.txt", "-q", f"x{count - 1}", "--brief")
        assert text.endswith(": entailed\n")
        yield Row(f"ask, on a file of {count:,} sentences", "CLI", seconds)
        seconds, kb = timed(lambda: KnowledgeBase.load(folder / "long.txt"))
        assert len(kb) == count
        note = f"{seconds / before:.1f} times as long as 10,000" if before else ""
        yield Row(f"load {count:,} sentences", "API", seconds, note=note)
        before = seconds
