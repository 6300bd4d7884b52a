"""The built-in worlds by name, and anyone's own as `module:Class`."""

from inspect import signature
from pkgutil import resolve_name

from logicagent.errors import InputError
from logicagent.worlds.protocol import World

_BUILT_IN = {
    "wumpus": ("wumpus:WumpusWorld", "Russell and Norvig's cave, with pits, a wumpus and gold."),
    "grid": ("gridworld:GridWorld", "The textbook's 4×3 grid, or any with walls, exits and noise."),
    "lake": ("lake:LakeWorld", "The slippery frozen lake, in plain sight or in fog."),
    "sutton": ("sutton:SuttonWorld", "Sutton's maze, felt through four wall sensors."),
    "amaze": ("amaze:AMazeWorld", "AMaze: mazes with signs that help or mislead."),
    "circular": ("circular:CircularWorld", "Ring corridors with noisy moves and a noisy sensor."),
}
SUMMARIES = {name: summary for name, (_, summary) in _BUILT_IN.items()}


def is_built_in(name: str) -> bool:
    return name in _BUILT_IN


def world_class(name: str) -> type[World]:
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a world, such as 'wumpus', not {name!r}")
    if is_built_in(name):
        found: type[World] = resolve_name(f"{__package__}.{_BUILT_IN[name][0]}")
        return found
    from logicagent.worlds.own_code import load

    if ":" not in name:
        raise InputError(f"the world is {', '.join(_BUILT_IN)} or module:Class, not {name!r}")
    found = load(name)
    if not (isinstance(found, type) and issubclass(found, World)):
        raise InputError(f"{name} is not a subclass of logicagent.worlds.World")
    if missing := sorted(found.__abstractmethods__):
        raise InputError(f"{name} needs the method {' and '.join(missing)}")
    parameters = signature(found).parameters
    if "seed" not in parameters and all(p.kind != p.VAR_KEYWORD for p in parameters.values()):
        raise InputError(f"the constructor of {name} must take a parameter named seed")
    return found
