"""Any world as a Gymnasium environment. Importing this registers the built-in ones.

>>> env = gymnasium.make("logicagent/Lake-v0", map="big", slip=0)
>>> env.reset(seed=1)[0], env.step(3)[0]
(0, 1)
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs

from logicagent.errors import InputError
from logicagent.loop import Episode
from logicagent.worlds import World
from logicagent.worlds.registry import SUMMARIES, world_class


class WorldEnv(gymnasium.Env[Any, Any]):
    """A world by name or class, with its options. Each reset makes a world as `eval` does."""

    def __init__(self, world: str | type[World], render_mode: None = None, **options: Any) -> None:
        kind = world_class(world) if isinstance(world, str) else world
        if "seed" in options:
            raise InputError("the seed goes to reset(seed=...), not to the environment")
        if kind.usual_map and not options.keys() & {"map", "size"}:
            options["map"] = kind.usual_map
        self._kind, self._options = kind, options
        self.max_steps: int | None = None  # in place of each world's own cut-off
        self._episode = Episode(self._make(0))
        self._words: dict[int, object] = {}  # what each yes-or-no part says for yes
        self.observation_space = _observation_space(self.world)
        shape, actions = self.world.action_shape, self.world.actions
        self.action_space = spaces.Box(-1, 1, shape) if shape else spaces.Discrete(len(actions))

    @cached_property
    def _make(self) -> Callable[[int], World]:
        return self._kind.maker(**self._options)

    def __getstate__(self) -> dict[str, Any]:
        """A maker is a closure, which pickle cannot save. It is made again when needed."""
        return {name: value for name, value in vars(self).items() if name != "_make"}

    @property
    def world(self) -> World:
        return self._episode.world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        self._episode = Episode(self._make(seed))
        if self.max_steps and "max_steps" not in self._options:
            self.world.max_steps = self.max_steps
        return self._observation(), {"percept": self.world.percept(), "seed": seed}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        world, reward = self.world, 0.0
        if world.outcome is None:  # Gymnasium's own environments also idle after the end
            before = world.score
            self._episode.step(action if world.action_shape else self._named(action))
            reward = world.score - before if world.reward is None else world.reward
        outcome = self._episode.outcome
        info = {"percept": world.percept(), "outcome": outcome}
        terminated, truncated = outcome not in (None, "timeout"), outcome == "timeout"
        return self._observation(), float(reward), terminated, truncated, info

    def _named(self, action: Any) -> Any:
        actions = self.world.actions
        if action not in range(len(actions)):
            raise InputError(f"an action is a number from 0 to {len(actions) - 1}, not {action!r}")
        return actions[int(action)]

    def _observation(self) -> Any:
        seen, space = self.world.observation(), self.observation_space
        if isinstance(space, spaces.Discrete):
            return int(seen[0])
        if isinstance(space, spaces.MultiBinary):
            seen = [self._flag(*part) for part in enumerate(_parts(seen))]
        return np.array(seen, space.dtype)

    def _flag(self, place: int, part: object) -> bool:
        is_yes = isinstance(part, str) or part == 1
        if part and (part != self._words.setdefault(place, part) or not is_yes):
            cause = f"{part!r} in a percept is more than a yes or a no"
            raise InputError(f"{cause}: give the world observation() and observation_sizes")
        return bool(part)


class EpisodeLength(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Passes `max_episode_steps` on to the world, whose own cut-off might come sooner."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        cast(WorldEnv, env.unwrapped).max_steps = env.spec.max_episode_steps if env.spec else None


def _parts(percept: Any) -> tuple[Any, ...]:
    return percept if isinstance(percept, tuple) else (percept,)


def _observation_space(world: World) -> spaces.Space[Any]:
    seen, sizes = world.observation(), world.observation_sizes
    if isinstance(seen, np.ndarray):
        return spaces.Box(0, 1, seen.shape)
    if not sizes:
        return spaces.MultiBinary(len(_parts(seen)))
    return spaces.Discrete(sizes[0]) if len(sizes) == 1 else spaces.MultiDiscrete(list(sizes))


for _name in SUMMARIES:
    gymnasium.register(
        f"logicagent/{_name.title()}-v0",
        f"{__name__}:WorldEnv",
        kwargs={"world": _name},
        additional_wrappers=(EpisodeLength.wrapper_spec(),),
    )
