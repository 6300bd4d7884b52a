"""The optimum of a POMDP, of a cave and of the two mazes, each laid out from its JSON fields."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from logicagent.render.blocks import Block, Columns, Figure, Group, Labelled, Outline, indented
from logicagent.wording import counted
from logicagent.worlds import grid

if TYPE_CHECKING:
    from logicagent.planning.alpha import Simulation
    from logicagent.planning.point_based import POMDPSolution
    from logicagent.worlds.amaze.maze import Maze
    from logicagent.worlds.sutton import SuttonWorld

Fields = Mapping[str, Any]
_OPENINGS = 11  # lines of a POMDP's tree


def cave(solved: Fields) -> Iterator[Block]:
    title = "Wumpus world, {}×{}: {:,} knowledge states".format(*solved["size"], solved["states"])
    outcomes = "   ".join(f"{name} {chance:.3%}" for name, chance in solved["outcomes"].items())
    score = f"The best expected score is {solved['start_value']:.3f}."
    yield Group([title, score, f"Outcomes: {outcomes}"])
    rows = [
        [first["percept"], f"{first['chance']:7.2%}", f"{first['value']:8.3f}", first["move"]]
        for first in solved["openings"]
    ]
    header = ["first percept", " chance", "   value", "best move"]
    yield Columns([header, *rows], wide=True, level=0)


def sutton(world: SuttonWorld, solved: Fields) -> Iterator[Block]:
    yield world.title()
    fewest = {
        f"from {grid.name(world.maze.start)}": solved["shortest_path"]
        or "the goal cannot be reached",
        "on average, if the start is known": f"{solved['mean_shortest_path']:.6f}",
        "on average, if it is not": f"{solved['mean_steps']:.6f}",
    }
    lines: list[Block] = [Labelled(start, [str(steps)], 36) for start, steps in fewest.items()]
    lines.append(f"The averages are over {solved['starts']:,} starts.")
    if solved["cut_off"]:
        lines.append(f"From {solved['cut_off']:,} other fields the goal cannot be reached.")
    yield Group(["Fewest steps to the goal", *lines])
    rows = [["walls felt", "fields", "move", "steps to go"]]
    for first in sorted(solved["first_moves"], key=lambda first: -len(first["fields"])):
        walls = " ".join(
            side.lower() for side, wall in zip(world.actions, first["percept"]) if wall
        )
        count, steps = f"{len(first['fields']):6}", f"{first['steps']:11.3f}"
        rows.append([walls or "none", count, first["action"], steps])
    covered = f"The policy covers {solved['sets']:,} sets of fields. It begins"
    yield Group([covered, Columns(rows, wide=True)])


def amaze(maze: Maze, method: str, solved: Fields) -> Iterator[Block]:
    from logicagent.render.amaze import drawing
    from logicagent.worlds.amaze.maze import ARROWS

    marks = {cell: ARROWS[side] for cell, side in zip(solved["states"], solved["policy"])}
    marks |= {maze.start: "S" + marks[maze.start], maze.goal: "G"}
    lines = [
        "The start is worth {start_value:g}, by {method} (iterations: {iterations:,}).",
        "Followed in {mode} mode: {steps:,} steps of {deadline:,} allowed, "
        "{collisions} collisions,",
        "reward {total_reward:g} (normalised {normalized_reward:g}).",
    ]
    words = [line.format(method=method, **solved) for line in lines]
    yield Group([solved["name"], Figure(drawing(maze, marks)), *words])


def pomdp_fields(
    bounds: POMDPSolution, simulations: Mapping[str, Simulation] = {}
) -> dict[str, Any]:
    """`simulations` are of "policy" and "qmdp", or of neither."""
    from logicagent.planning.alpha import qmdp  # loads scipy

    def stated(value: float) -> float:
        """In the terms of the model's author: as a cost, or as a reward."""
        return 0.0 - value if model.costs else value  # -value could be -0.0

    model = bounds.model
    least, most = sorted(map(stated, (bounds.lower_bound, bounds.upper_bound)))
    return {
        "lower_bound": least,
        "upper_bound": most,
        "values": "cost" if model.costs else "reward",
        "converged": bounds.converged,
        "seconds": bounds.seconds,
        "action": model.actions[bounds.policy.choose(model.start)[0]],
        "vectors": len(bounds.policy.actions),
        "qmdp_estimate": stated(qmdp(model).choose(model.start)[1]),
        **{kind: len(getattr(model, kind)) for kind in ("states", "actions", "observations")},
        "discount": model.discount,
        "simulations": {
            name: asdict(run) | {"mean": stated(run.mean)} for name, run in simulations.items()
        },
    }


def pomdp(bounds: POMDPSolution, solved: Fields | None = None) -> Iterator[Block]:
    solved, model = solved or pomdp_fields(bounds), bounds.model
    sizes = (f"{solved[kind]:,} {kind}" for kind in ("states", "actions", "observations"))
    yield f"{', '.join(sizes)}, discount {model.discount}"
    limits = [f"at least {solved['lower_bound']:.6g}", f"at most  {solved['upper_bound']:.6g}"]
    limits[model.costs] += f"  (the policy below: {counted(solved['vectors'], 'alpha vector')})"
    gap = solved["upper_bound"] - solved["lower_bound"]
    apart = "met" if bounds.converged else f"were {gap:.3g} apart"
    time = f"The bounds {apart} after {bounds.seconds:.2f} s."
    qmdp = f"QMDP, which counts on seeing the state, expects {solved['qmdp_estimate']:.6g}."
    best = f"The best expected {solved['values']} from the start is"
    yield Group([best, indented(limits), time, qmdp])
    yield from ("The policy's likeliest openings", _openings(bounds))
    if runs := solved["simulations"]:
        yield "Simulated: {episodes:,} episodes of up to {steps:,} steps".format(**runs["policy"])
        ended = "  ({ended:,} ended)" if model.terminal.any() else ""
        line = "{:6}  {mean:.4g} ± {stderr:.2g}" + ended
        yield indented(line.format(name, **runs[name.lower()]) for name in ("policy", "QMDP"))


def _openings(bounds: POMDPSolution) -> Outline:
    """The likeliest histories as a tree, each with the action that follows it.

    The heap's order is a history's chance, halved for each step so that the tree is broad, and
    negated so that the greatest comes first.
    """
    model, lines = bounds.model, dict[tuple[int, ...], str]()
    frontier: list[tuple[float, tuple[int, ...], str, Any, int]] = [(-1, (), "", model.start, 0)]
    while frontier and len(lines) < _OPENINGS:
        rank, history, label, belief, action = heapq.heappop(frontier)
        if history:
            belief = model.update(belief, action, history[-1])
        if history and model.terminal[belief > 0].all():
            continue
        action = bounds.policy.choose(belief)[0]
        lines[history] = f"{label}{model.actions[action]}"
        chances = model.observation_chances(belief, action)
        for seen in (-chances).round(9).argsort(kind="stable")[:_OPENINGS].tolist():
            if chance := chances[seen]:
                label = f"on {model.observations[seen]} ({chance:.0%}): "
                later = round(rank * chance * 0.5, 12)
                heapq.heappush(frontier, (later, (*history, seen), label, belief, action))
    return Outline([(len(history), lines[history]) for history in sorted(lines)])
