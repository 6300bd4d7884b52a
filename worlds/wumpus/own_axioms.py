"""The cave's agent, reasoning from a student's sentences in place of the built-in axioms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from warnings import warn

from logicagent.errors import InputError, InputWarning
from logicagent.kb import KnowledgeBase, Sentence, Symbol, any_of, literal
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.source import Source
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.actions import Known
from logicagent.worlds.wumpus.axioms import DEAD, LIVE, B, P, S, W
from logicagent.worlds.wumpus.cave import Cave
from logicagent.worlds.wumpus.extras import WumpusRules
from logicagent.worlds.wumpus.fluents import TIMED
from logicagent.worlds.wumpus.hybrid import HybridRules
from logicagent.worlds.wumpus.names import square_of, standard_name, standard_names
from logicagent.worlds.wumpus.variant import Variant


def read_axioms(file: str | PathLike[str] | Source, lets: Lets = NO_LETS) -> tuple[Sentence, ...]:
    """The sentences of a file, under the names that the agent's percepts and questions use."""
    from logicagent.kb.formats import read  # which a run without --axioms need not load

    source = file if isinstance(file, Source) else Source.read(file)
    document = read(source, lets=lets)
    document.lets.refuse_unused()
    for warning in document.warnings:
        warn(warning, InputWarning, stacklevel=2)
    kb = KnowledgeBase(document.axioms())
    usual = standard_names(kb.symbols)
    for symbol in kb.symbols:  # no percept would ever mention a second spelling
        if square_of(name := standard_name(symbol)) and usual[name] != symbol:
            cause = f"{symbol} and {usual[name]} are different symbols; spell them alike"
            raise InputError(cause, source.name)
    names = {own: name for name, own in usual.items() if square_of(name)}
    if not names:
        cause = "no sentence is about the cave; name a pit like P[1,2], P12 or Pit_1_2"
        raise InputError(cause, source.name)
    for symbol in kb.symbols:  # a symbol of the student's own must not pass for one of the agent's
        if symbol not in names and symbol.stem in {DEAD, LIVE, *TIMED}:
            names[symbol] = Symbol(f"My{symbol.name}")
    return tuple(sentence._replace(formula=sentence.formula.substitute(names)) for sentence in kb)


@dataclass(frozen=True)
class WordedRules(WumpusRules):
    """Each rule is put in English too, so that naming it leaves the logic to the student."""

    def define(self, symbol: Symbol) -> Sentence | None:
        if (rule := super().define(symbol)) is None:
            return None
        near = "on it or beside it" if self.variant.own_stench else "beside it"
        breeze = "a breeze exactly when a pit is beside it"
        words = breeze if symbol.stem is B else f"a stench exactly when the wumpus is {near}"
        return rule._replace(note=f"{grid.name(symbol.index)} has {words}")


@dataclass(frozen=True)
class OwnRules(WumpusRules):
    sentences: tuple[Sentence, ...]

    fallible = True

    def axioms(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def define(self, symbol: Symbol) -> None:
        return None

    def true_rules(self) -> WordedRules:
        return WordedRules(self.variant)

    def subject(self, symbol: Symbol) -> Square | None:
        return square_of(symbol)

    def review(self, known: Known, told: Sequence[Sentence]) -> Iterable[Square]:
        """With other axioms, there is no telling where a percept leaves a doubt."""
        return self.variant.squares() if known.arrived or known.state.just_shot else ()

    def refuse_walls(self) -> None:
        """Refuse the axioms of a smaller cave. By them, a breeze or a stench on the north-east
        corner of the squares that they name can only come from those squares."""
        variant, own = self.variant, KnowledgeBase(self.sentences)
        width, height = corner = tuple(map(max, zip(*filter(None, map(square_of, own.symbols)))))
        if width >= variant.width and height >= variant.height:
            return
        built_in = KnowledgeBase(axioms.axioms(variant), define=partial(axioms.define, variant))
        near = [(x, y) for x, y in grid.beside(corner) if 0 < x <= width and 0 < y <= height]
        causes = {
            B[corner]: any_of(P[square] for square in near),
            S[corner]: any_of(W[square] for square in [corner, *near]),
        }
        if variant.pits is None and variant.pit_probability in (0, 1):
            del causes[B[corner]]  # with no pits, or nothing else, a wall changes no breeze
        for percept, cause in causes.items():
            wall = percept >> cause
            is_fact = own.entails(~percept) or own.entails(cause)  # about one cave, and no rule
            if not is_fact and own.entails(wall) and not built_in.entails(wall):
                raise InputError(
                    f"the axioms are for a {width}×{height} cave, and this one is "
                    f"{variant.width}×{variant.height}; change --size, or the axioms' size "
                    "(--set N=6 overrides a let)"
                )

    def false_of(self, cave: Cave) -> Sequence[Sentence]:
        """The sentences that are false of a cave. Where they have symbols of their own, some
        that no values of those can make true together."""
        kb = KnowledgeBase(self.sentences)
        values = {symbol: _truth(symbol, cave, self.variant) for symbol in kb.symbols}
        truth = {symbol: value for symbol, value in values.items() if value is not None}
        decided = (
            sentence for sentence in kb if all(s in truth for s in sentence.formula.symbols())
        )
        if false := [sentence for sentence in decided if not sentence.formula.holds(truth)]:
            return false
        kb.tell(literal(*fact) for fact in truth.items())
        return [sentence for sentence in kb.clash() if sentence in self.sentences]


@dataclass(frozen=True)
class OwnHybridRules(HybridRules, OwnRules):
    """The student's axioms for what lasts, and the built-in ones for what changes."""


def _truth(symbol: Symbol, cave: Cave, variant: Variant) -> bool | None:
    square = square_of(symbol)
    if square is None:
        return None
    if symbol.stem in (P, W):
        return square in (cave.pits if symbol.stem is P else cave.wumpuses)
    if not variant.contains(square):
        return None
    if symbol.stem is B:
        return not cave.pits.isdisjoint(grid.beside(square))
    return not cave.wumpuses.isdisjoint(variant.smelt_from(square))
