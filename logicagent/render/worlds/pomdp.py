"""A solved POMDP, as text and as JSON."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from logicagent.errors import printable
from logicagent.planning.alpha import AlphaPolicy, Simulation
from logicagent.planning.point_based import Bounds
from logicagent.planning.pomdp.model import POMDP

_OPENING_LINES = 11


@dataclass(frozen=True)
class Report:
    title: str
    model: POMDP
    bounds: Bounds
    qmdp: AlphaPolicy
    simulations: Mapping[str, Simulation]  # of "policy" and "qmdp", or of neither

    def _stated(self, value: float) -> float:
        """A value in the terms of the model's author: a cost, or a reward."""
        return 0.0 - value if self.model.costs else value  # -value could be -0.0

    def fields(self) -> dict[str, Any]:
        model, bounds = self.model, self.bounds
        least, most = sorted(map(self._stated, (bounds.lower_bound, bounds.upper_bound)))
        return {
            "lower_bound": least,
            "upper_bound": most,
            "values": "cost" if model.costs else "reward",
            "converged": bounds.converged,
            "seconds": bounds.seconds,
            "action": model.actions[bounds.policy.choose(model.start)[0]],
            "vectors": len(bounds.policy.actions),
            "qmdp_estimate": self._stated(self.qmdp.choose(model.start)[1]),
            "states": len(model.states),
            "actions": len(model.actions),
            "observations": len(model.observations),
            "discount": model.discount,
            "simulations": {
                name: asdict(run) | {"mean": self._stated(run.mean)}
                for name, run in self.simulations.items()
            },
        }

    def lines(self) -> Iterator[str]:
        facts = self.fields()
        yield printable(self.title)
        sizes = (f"{facts[kind]:,} {kind}" for kind in ("states", "actions", "observations"))
        yield f"{', '.join(sizes)}, discount {self.model.discount}"
        yield f"\nThe best expected {facts['values']} from the start is"
        reached = f"  (the policy below: {facts['vectors']:,} alpha vectors)"
        yield f"  at least {facts['lower_bound']:.6g}{'' if self.model.costs else reached}"
        yield f"  at most  {facts['upper_bound']:.6g}{reached if self.model.costs else ''}"
        gap, seconds = facts["upper_bound"] - facts["lower_bound"], f"{facts['seconds']:.2f} s"
        apart = "met" if facts["converged"] else f"were {gap:.3g} apart"
        yield f"The bounds {apart} after {seconds}."
        yield f"QMDP, which counts on seeing the state, expects {facts['qmdp_estimate']:.6g}."
        yield "\nThe policy's likeliest openings"
        yield from map(printable, _openings(self.model, self.bounds.policy))
        for name, run in self.simulations.items():
            if name == "policy":
                yield f"\nSimulated: {run.episodes:,} episodes of up to {run.steps:,} steps"
            ended = f"  ({run.ended:,} ended)" if self.model.terminal.any() else ""
            label = "QMDP" if name == "qmdp" else name
            yield f"  {label:6}  {self._stated(run.mean):.4g} ± {run.stderr:.2g}{ended}"


def _openings(model: POMDP, policy: AlphaPolicy) -> list[str]:
    """The likeliest histories as a tree, each with the action that follows it.

    The heap's order is a history's chance, halved for each step so that the tree is broad, and
    negated so that the greatest comes first.
    """
    lines: dict[tuple[int, ...], str] = {}
    frontier: list[tuple[float, tuple[int, ...], str, Any, int]] = [(-1, (), "", model.start, 0)]
    while frontier and len(lines) < _OPENING_LINES:
        rank, history, label, belief, action = heapq.heappop(frontier)
        if history:
            belief = model.update(belief, action, history[-1])
        if history and model.terminal[belief > 0].all():
            continue
        action = policy.choose(belief)[0]
        lines[history] = f"  {'  ' * len(history)}{label}{model.actions[action]}"
        chances = model.observation_chances(belief, action)
        for seen in (-chances).round(9).argsort(kind="stable")[:_OPENING_LINES].tolist():
            if chance := chances[seen]:
                label = f"on {model.observations[seen]} ({chance:.0%}): "
                later = round(rank * chance * 0.5, 12)
                heapq.heappush(frontier, (later, (*history, seen), label, belief, action))
    return [lines[history] for history in sorted(lines)]
