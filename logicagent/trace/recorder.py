"""What an agent perceived, worked out and did, put down as events."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeVar
from warnings import warn

from logicagent.agent import KnowledgeAgent
from logicagent.errors import InputError, InputWarning
from logicagent.kb import Iff, KnowledgeBase, Symbol, Verdict, literal
from logicagent.kb.proofs.steps import Deduction, Explainer
from logicagent.kb.syntax.notation import write
from logicagent.loop import Agent, Episode
from logicagent.planning.goals import Heat
from logicagent.risk import risks
from logicagent.trace.asks import Asks
from logicagent.trace.events import VERSION, End, Start, Step, as_saved, key
from logicagent.trace.onlooker import Onlooker
from logicagent.wording import abridged
from logicagent.worlds import Plan, Question, Rules, Square, World
from logicagent.worlds.knowledge import Subject

if TYPE_CHECKING:
    from logicagent.trace.watch import Watch

T = TypeVar("T")


def describe(world: World, agent: str = "") -> Start:
    """The first event of a trace, which holds the true map."""
    board, rules = world.board_for(agent), world.rules_for(agent) if agent else None
    return Start(
        VERSION,
        type(world).__name__.removesuffix("World").lower(),
        world.title(),
        agent,
        [board.width, board.height] if board.width and board.height else [0, 0],
        list(board.corner),
        _keyed(board.hidden),
        _keyed(board.public),
        _keyed(board.walls),
        dict(board.legend),
        dict(rules.legend) if rules else {},
        rules.percept_key if rules else "",
        f"{world.about} {rules.about if rules and agent in world.agents else ''}".strip(),
    )


def ending(episode: Episode) -> End:
    world, outcome = episode.world, episode.outcome or "quit"
    summary = as_saved(world.summary())
    if episode.clash:
        summary["these_clash"] = abridged(map(str, episode.clash), 12)
    return End(outcome, as_saved(world.score), episode.steps, as_saved(world.at), summary)


class Recorder:
    """Stands in for an agent, and keeps the `step` that it is at."""

    def __init__(
        self,
        episode: Episode,
        agent: Agent,
        start: Start,
        why: bool | None = None,
        risk: bool = False,
        asks: bool = False,
        watch: "Watch | None" = None,
    ) -> None:
        self.episode, self.agent, self.start, self.risk = episode, agent, start, risk
        self.rules = episode.world.rules_for(start.agent)
        kb = agent.kb if isinstance(agent, KnowledgeAgent) else None
        has_dangers = type(self.rules).dangers is not Rules.dangers
        if risk and (kb is None or not has_dangers):
            warn("showing risks needs a knowledge agent, and rules with dangers()", InputWarning, 2)
        if asks and kb is None:
            warn("showing what is asked needs a knowledge agent", InputWarning, 2)
        why = start.squares <= 32 * 32 if why is None else why
        self._reasons = Reasons(kb) if why and kb is not None else None
        self._asks = Asks(kb) if asks and kb is not None else None
        self._watch = watch
        self.onlooker = Onlooker(self.rules, agent, start, why) if has_dangers else None
        self.step = Step(1, None, None, {}, None)
        self.action: object = None  # the step's, as the world gets it
        self._rank: dict[Subject, int] = {}
        # A step holds only what has changed, so these keep what was last recorded.
        self._marks: dict[Square | None, str] = {}
        self._percept: object = None
        self._heat: dict[str, dict[str, float]] = {}
        self._changes: Mapping[Square, str] = {}
        # A policy gives the same heat map and model at every step, and they are recorded once.
        self._drawn: Heat | None = None
        self._model: object = None
        self._outcomes: dict[str, Any] = {}

    def act(self, percept: object) -> object:
        with self._watch.watching() if self._watch else nullcontext():
            action = self.agent.act(percept)
        if isinstance(self.agent, KnowledgeAgent) and action != self.agent.known.action:
            advice = "set self.known.action to it, or the agent loses track of where it is"
            warn(f"act() returns another action than was planned; {advice}", InputWarning, 2)
        self.look(percept, action)
        return action

    def look(self, percept: object, action: object = None) -> None:
        """Begin a step, with all that comes before its action is carried out."""
        world, at = self.episode.world, self.episode.world.at
        if at and not self.start.contains([*map(int, at)]):
            raise InputError(f"the agent is at {at}, off the board; see board() and its corner")
        if isinstance(self.agent, KnowledgeAgent):
            more = self._thoughts(self.agent)
        else:
            more = {"new_percept": percept != self._percept}
            self._percept = percept
        if self._watch:
            more |= self._watch.fields()
        if self.onlooker:
            more |= self.onlooker.look(percept)
        self.action = action
        if self._marks.get(at, "") != (mark := self.rules.mark(percept)):
            more["mark"] = self._marks[at] = mark
        number, labels = self.episode.steps + 1, more.pop("labels", {})
        self.step = Step(
            number, as_saved(at), as_saved(percept), labels, as_saved(action), world.facing,
            percept_words=self.rules.in_words(percept), **more,
        )  # fmt: skip

    def after(self, remark: str | None) -> Step:
        """The whole step, once its action has been carried out."""
        step, world = self.step._replace(remark=remark) if remark else self.step, self.episode.world
        if self.onlooker and self.episode.outcome in world.giving_up:
            step = step._replace(gave_up=self.onlooker.gave_up())
        elif self.onlooker and (unproved := self.onlooker.unproved(self.action, world.at)):
            step = step._replace(unproved=unproved)
        if (changes := world.changes()) != self._changes:
            new = {at: sign for at, sign in changes.items() if sign != self._changes.get(at)}
            step, self._changes = step._replace(hidden=_keyed(new)), dict(changes)
        return step

    def _thoughts(self, agent: KnowledgeAgent) -> dict[str, Any]:
        known, rules = agent.known, agent.rules
        fields: dict[str, Any] = {"lost": rules.whereabouts(known) is None}
        heat: dict[str, Mapping[Square, float]] = {}
        relabelled = self._in_order(agent) if self._reasons else known.relabelled
        answers = {at: agent.answers(at) for at in relabelled if self._reasons or self._asks}
        if known.news or relabelled:
            fields |= self._inference(agent, answers)
            fields["labels"] = {key(subject): known.labels[subject] for subject in relabelled}
            if self.risk:
                heat["risk"] = risks(rules, known)
        if self._asks:
            fields |= self._asks.fields(known.news, answers)
        if plan := _new_plan(agent):
            fields["plan"] = _plan(plan)
            if self._reasons and plan.model and (model := plan.model()):
                fields |= self._model_changes(model)
        if plan or agent.known.action is None:
            heat |= self._heat_of(plan)
        if heat:
            rounded = {name: _rounded(values) for name, values in heat.items()}
            fields["heat"] = {n: new for n, new in rounded.items() if new != self._heat.get(n)}
            self._heat |= rounded
        return fields

    def _in_order(self, agent: KnowledgeAgent) -> list[Subject]:
        """What was relabelled, as first mentioned. So reasons read alike under either inference."""
        rank, known = self._rank, agent.known
        told = (symbol for sentence in known.news for symbol in sentence.formula.symbols())
        for subject in (*map(agent.rules.subject, told), *known.relabelled):
            rank.setdefault(subject, len(rank))
        return sorted(known.relabelled, key=rank.__getitem__)

    def _heat_of(self, plan: Plan | None) -> dict[str, Mapping[Square, float]]:
        """A heat map lasts only as long as its plan, so the last plan's is emptied."""
        last, self._drawn = self._drawn, plan.heat() if plan and plan.heat else None
        if self._drawn is last:
            return {}
        heat: dict[str, Mapping[Square, float]] = {last.name: {}} if last else {}
        if self._drawn:
            heat[self._drawn.name] = self._drawn.values
        return heat

    def _model_changes(self, model: Mapping[str, Any]) -> dict[str, Any]:
        """A policy's model, without the outcomes that the trace already has."""
        if model is self._model:
            return {}
        known, outcomes = self._outcomes, model["outcomes"].items()
        new = {state: rows for state, rows in outcomes if rows != known.get(state)}
        self._model, self._outcomes = model, known | new
        return {"model": {**model, "outcomes": new}}

    def _inference(
        self, agent: KnowledgeAgent, answers: Mapping[Subject, list[Question]]
    ) -> dict[str, Any]:
        whole = self._reasons or self._asks  # with nothing to cite them, nested rules are left out
        told = [sentence.formula for sentence in agent.known.news]
        fields: dict[str, Any] = {"told": [write(f) for f in told if whole or f.depth < 2]}
        if self._reasons:
            fields["notes"] = [sentence.note for sentence in agent.known.news]
            fields["fluents"] = list(_fluents(agent))
            fields["why"], fields["derived"] = self._reasons.explain(answers)
        return fields


class Reasons:
    """Why the labels hold: the explainer's steps, as a trace stores them."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self._explainer = kb, Explainer(kb)
        self._numbers: dict[int, int] = {}  # of the sentences, by id
        self._numbered = 0

    def explain(
        self, labels: Mapping[Subject, Sequence[Question]]
    ) -> tuple[dict[str, dict[str, list[str]]], list[dict[str, Any]]]:
        """The conclusions behind each label, and the new deductions, premises first."""
        for sentence in self.kb.sentences[self._numbered :]:
            self._numbers.setdefault(id(sentence), self._numbered)
            self._numbered += 1
        self.kb.conclusions()  # step by step, so that a reason is the earliest that there was
        why: dict[str, dict[str, list[str]]] = {}
        derived: list[dict[str, Any]] = []
        for subject, questions in labels.items():
            for label, formula, verdict in questions:
                grounds = self._explainer.grounds(formula, verdict)
                why.setdefault(key(subject), {})[label] = [
                    str(conclusion) for step in grounds for conclusion in step.conclusions
                ]
                for last in grounds:
                    derived += map(self._stored, self._explainer.leading_to(last))
        return why, derived

    def _stored(self, step: Deduction) -> dict[str, Any]:
        (conclusion,) = step.conclusions
        stored: dict[str, Any] = {
            "conclusion": str(conclusion),
            "sentences": [self._numbers[id(sentence)] for sentence in step.sentences],
            "premises": [str(premise) for premise in step.premises],
        }
        if len(step.sentences) > 1:
            stored["argument"] = [
                as_saved(line._asdict() | {"sentence": self._numbers.get(id(line.sentence))})
                for line in self._explainer.argued(step).argument
            ]
        return stored


def _new_plan(agent: KnowledgeAgent) -> Plan | None:
    """The agent's plan, if it has taken just the first action."""
    plan = agent.current_plan
    return plan if plan and len(agent.actions) == len(plan.actions) - 1 else None


def _fluents(agent: KnowledgeAgent) -> Iterator[dict[str, str | None]]:
    """The successor-state axioms just told, each with what it proves of its fluent."""
    told = (sentence.formula for sentence in agent.known.news)
    for axiom in (formula for formula in told if type(formula) is Iff):
        fluent = axiom.args[0]
        if isinstance(fluent, Symbol) and fluent.stem in agent.rules.timed:
            index = fluent.index
            earlier = (*index[:-1], index[-1] - 1) if isinstance(index, tuple) else index - 1
            now, before = agent.kb.verdict(fluent), agent.kb.verdict(fluent.stem[earlier])
            value = (
                None if now is Verdict.UNKNOWN else str(literal(fluent, now is Verdict.ENTAILED))
            )
            changed = now is not before and Verdict.ENTAILED in (before, now)
            yield {"axiom": str(axiom), "value": value, "change": value if changed else None}


def _plan(plan: Plan) -> dict[str, Any]:
    fields = {"reason": plan.reason, "actions": as_saved(plan.actions)}
    if plan.horizon is not None:
        fields["horizons"] = [[tried, tried == plan.horizon] for tried in range(plan.horizon + 1)]
        fields["sat"] = plan.sat
    # A policy's action values go with its heat map, and a very large map has neither.
    choices = plan.weighed() if plan.heat else plan.choices
    return fields | {"choices": as_saved(choices)} if choices else fields


def _keyed(by_square: Mapping[Square, T]) -> dict[str, T]:
    return {key(square): value for square, value in by_square.items()}


def _rounded(values: Mapping[Square, float]) -> dict[str, float]:
    return {key(at): float(f"{value:.6g}") for at, value in values.items() if isfinite(value)}
