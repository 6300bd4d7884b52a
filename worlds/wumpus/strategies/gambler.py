"""Cautious while it can be. Then it takes the gamble with the best expected score, or leaves.

A gamble is one step on a square that may be deadly, after which the agent is cautious again:

    worth = (1 − risk) × (chance of gold × reward − exploring) − risk × cost of death − walking

The risk is exact. The chance of gold is the share of the unvisited squares that the step would
open up, which `rollouts` estimates.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from logicagent.planning.goals import Objective
from logicagent.planning.planner import plan
from logicagent.worlds import Goal, Plan, Square
from logicagent.worlds.grid import STEPS, name
from logicagent.worlds.wumpus.actions import FORWARD, TURNS, Known, Percept, Pose
from logicagent.worlds.wumpus.axioms import P
from logicagent.worlds.wumpus.extras import CachedGoals, WumpusRules
from logicagent.worlds.wumpus.strategies.cautious import CautiousGoals
from logicagent.worlds.wumpus.strategies.rollouts import Rollouts

WEIGHED = 8  # squares: the safest ones
ACTIONS_PER_SQUARE = 2  # in exploring: a turn and a step
_ROUNDING = 1e-12


class Option(NamedTuple):
    words: str
    worth: float  # the expected score from now on
    plan: Plan[str]


class Gambler:
    def __init__(self, rules: WumpusRules) -> None:
        self.rules = rules

    def __call__(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        cautious = CachedGoals(self.rules.variant, known)
        yield from cautious.safe_goals()
        start = self.rules.variant.start
        if known.state.square != start and not known.has(start, "OK"):
            return  # a student's axioms may prove no way home, and so no worth for any option
        options = sorted(Gambles(self.rules, cautious).options(), key=lambda option: -option.worth)
        yield replace(options[0].plan, choices=[(option.words, option.worth) for option in options])


class Gambles:
    """What can be done when no OK square is left."""

    def __init__(self, rules: WumpusRules, cautious: CautiousGoals) -> None:
        self.rules, self.variant, self.cautious = rules, rules.variant, cautious
        self.known, self.now = cautious.known, cautious.now
        self.home = _planned(cautious.leave("no gamble is worth its risk, so climb out at {}"))
        carried = self.now.golds * self.variant.gold_reward if self.variant.carry_out else 0
        self.leaving = carried - self.cost(self.home)

    def options(self) -> Iterator[Option]:
        yield Option("climb out", self.leaving, self.home)
        risk = self.known.chances(self.rules.dangers(self.known), self.rules.priors())
        pit = self.known.chances({square: P[square] for square in risk}, self.rules.priors())
        armed = self.now.shot_from is None
        squares = self.safest(pit if armed else risk)  # a shot would leave only the risk of a pit
        rollouts = Rollouts(self.rules, self.known, squares)
        for square in squares:
            opened = rollouts.opened_by(square)
            if risk[square] < 1:
                yield self.step(square, risk[square], opened)
            if armed and pit[square] < risk[square]:
                yield self.shoot_first(square, self.step(square, pit[square], opened))

    def safest(self, risk: Mapping[Square, float]) -> list[Square]:
        """The squares to weigh. Of equally risky ones, the nearer come first."""
        x, y = self.now.square
        possible = [square for square in risk if risk[square] < 1]
        possible.sort(key=lambda at: (risk[at], abs(at[0] - x) + abs(at[1] - y)))
        return possible[:WEIGHED]

    def step(self, square: Square, risk: float, opened: float) -> Option:
        """Step on a square. If the agent lives, it expects to visit `opened` new squares."""
        variant = self.variant
        share = opened / (variant.width * variant.height - len(self.known.visited))
        gain = share * (variant.golds - self.now.golds) * variant.gold_reward
        exploring = (opened - 1) * ACTIONS_PER_SQUARE * variant.action_cost
        stakes = (1 - risk) * (gain - exploring + self.leaving) - risk * variant.death_cost
        gold = "gold" if variant.golds == 1 else "each gold"
        words = f"step on {name(square)} ({odds(risk)}, then {share:.0%} for {gold})"
        reason = f"gamble on {name(square)}, as the gold there and beyond outweighs the risk"
        route = _planned(self.entering(square, reason))
        return Option(words, stakes - self.cost(route), route)

    def shoot_first(self, square: Square, step: Option) -> Option:
        route = _planned(self.cautious.shoot_at([square], "then only a pit is left to gamble on"))
        cost = self.variant.action_cost + self.variant.arrow_cost
        return Option(f"shoot, then {step.words}", step.worth - cost, route)

    def entering(self, square: Square, reason: str) -> Goal[Pose, str]:
        x, y = square
        # The squares from which it can be entered, each with the heading to take.
        doors = {(x - dx, y - dy): heading for heading, (dx, dy) in enumerate(STEPS)}

        def enter(pose: Pose) -> tuple[str, ...]:
            return *TURNS[doors[pose[0]] - pose[1]], FORWARD

        return self.cautious.walk(reason, doors.__contains__, then=enter)

    def cost(self, route: Plan[str]) -> float:
        return float(len(route.actions) * self.variant.action_cost)


def _planned(goal: Goal[Pose, str]) -> Plan[str]:
    found = plan(goal)
    assert found is not None, "every goal here is on a visited square"
    return found


def odds(risk: float) -> str:
    """A risk in words. Only a certainty is shown as safe, or as 100%."""
    if risk < _ROUNDING:
        return "safe"
    if 0.99 < risk < 1 - _ROUNDING:
        return "over 99% deadly"
    return "under 1% deadly" if risk < 0.01 else f"{risk:.0%} deadly"
