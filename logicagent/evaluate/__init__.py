"""Many episodes, with several agents on the same worlds.

>>> from logicagent.evaluate import evaluate
>>> evaluate("wumpus", episodes=1, map="textbook").agents[0].score.mean
989.0
"""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from logicagent.errors import InputError, InputWarning
from logicagent.evaluate.experiment import Experiment, Maker, Round
from logicagent.evaluate.summary import Summary
from logicagent.evaluate.workers import play_all
from logicagent.strategies import AgentClass
from logicagent.worlds.registry import world_class

__all__ = ["Experiment", "Round", "Summary", "design", "evaluate", "play_all"]

_EPISODES = 1000
# Notes, programs, pictures, and what file managers and editors leave in a folder.
_CLUTTER = re.compile(
    r"\.|readme|~\$|(desktop\.ini|(eh)?thumbs\.db|icon\r|#.*#|.*(~|:zone\.identifier))$"
    r"|.*\.(bak|json|lnk|md|pdf|png|py|zip)$",
    re.IGNORECASE,
)


def evaluate(
    world: str,
    agents: Sequence[str | AgentClass] = (),
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> Summary:
    """Play and summarise. `options` are those of `design`, and the world's own."""
    experiment = design(world, agents, **options)
    summary = Summary(experiment)
    with closing(play_all(experiment, jobs, scheduler)) as episodes:
        for episode in episodes:
            summary.add(episode)
    summary.hardships = experiment.hardships()
    return summary


def design(
    world: str,
    agents: Sequence[str | AgentClass] = (),
    episodes: int | None = None,
    seed: int | None = None,
    maps: str | PathLike[str] | None = None,
    planner: str = "search",
    inference: str = "incremental",
    seconds: float | None = None,
    **options: Any,
) -> Experiment:
    """What to play. With a folder of `maps`, the episodes go through its files in turn.
    An agent that is named by its file or module has `seconds` for all its episodes together."""
    kind = world_class(world)
    if maps is not None and "map" in options:
        raise InputError("give one map or a folder of maps, not both")
    if maps is not None and "map" not in signature(kind).parameters:
        raise InputError(f"the world {world} takes no map")
    files = () if maps is None else _map_files(Path(maps), partial(kind.maker, **options))
    if kind.usual_map and not (files or seed is not None or {"map", "size"} & set(options)):
        options["map"] = kind.usual_map
    episodes = (len(files) or _EPISODES) if episodes is None else episodes
    if episodes < 1:
        raise InputError("there must be at least one episode")
    if seconds is not None and not seconds > 0:
        raise InputError(f"an agent needs more than 0 seconds, not {seconds}")
    agents = [agents] if isinstance(agents, str | type) else agents or [kind.usual_agent(options)]
    experiment = Experiment(
        world, tuple(options.items()), tuple(agents), episodes, seed or 0, files, planner,
        inference, seconds,
    )  # fmt: skip
    experiment.check()
    return experiment


def _map_files(folder: Path, maker: Callable[..., Maker]) -> tuple[str, ...]:
    if not folder.is_dir():
        raise InputError("this is not a folder", str(folder))
    maps = []
    for file in sorted(filter(Path.is_file, folder.iterdir())):
        if _CLUTTER.match(file.name):
            continue
        try:
            if file.suffix.lower() in (".csv", ".tsv"):  # which may also be a table of results
                maker(map=str(file))(0)
            maps.append(str(file))
        except InputError as error:
            warn(f"{file} is passed over, as it is no map: {error.cause}", InputWarning, 3)
    if not maps:
        raise InputError("there is no map in this folder", str(folder))
    return tuple(maps)
