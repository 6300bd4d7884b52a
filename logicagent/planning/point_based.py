"""Point-based value iteration for a POMDP, with a lower and an upper bound on its value."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from logicagent.display import printed
from logicagent.errors import InputError
from logicagent.planning.alpha import AlphaPolicy, qmdp
from logicagent.planning.pomdp import POMDP
from logicagent.planning.pomdp.beliefs import Dynamics, one_thread
from logicagent.planning.pomdp.lower_bound import LowerBound
from logicagent.planning.pomdp.upper_bound import UpperBound

_LOWER_SHARE = 3  # seconds for each one of the upper bound, since only the lower gives a policy


@dataclass(frozen=True)
class POMDPSolution:
    """The optimal value of the start lies between the bounds. The policy earns the lower one."""

    lower_bound: float
    upper_bound: float
    policy: AlphaPolicy
    converged: bool
    seconds: float
    model: POMDP = field(repr=False)

    __str__ = printed


@one_thread
def solve_pomdp(
    model: POMDP,
    time_limit: float = 2.0,
    precision: float = 1e-6,
    seed: int = 0,
    clock: Callable[[], float] = time.perf_counter,
) -> POMDPSolution:
    """Improve both bounds until they are within `precision`, or for `time_limit` seconds."""
    if not (time_limit >= 0 and precision >= 0):
        raise InputError("the time limit and the precision must be 0 or more")
    began = clock()
    guide = qmdp(model)  # first, so that its copies of the model are gone before these are made
    dynamics = Dynamics(model)
    lower, upper = LowerBound(dynamics, guide, seed), UpperBound(dynamics, guide)
    lower_work = lower.improve()
    spent = {lower_work: 0.0, upper.improve(lower): 0.0}
    while lower_work in spent and upper.value() - lower.value() > precision:
        work, now = min(spent, key=spent.__getitem__), clock()
        if now >= began + time_limit:
            break
        pause = min(now + 0.005, began + time_limit)  # comparing the bounds takes time too
        if all(clock() < pause for _ in work):
            del spent[work]  # it has no more to do
        else:
            spent[work] += (clock() - now) / (_LOWER_SHARE if work is lower_work else 1)
    least, most = lower.value(), max(lower.value(), upper.value())
    return POMDPSolution(
        least, most, lower.policy(), most - least <= precision, clock() - began, model
    )


@one_thread
def steady_policy(model: POMDP, rounds: int = 60, work: float = 3e10) -> AlphaPolicy:
    """The policy after so many rounds or multiplications, however fast the machine is."""
    guide = qmdp(model)
    lower, latest = LowerBound(Dynamics(model), guide, seed=0), 1
    for _ in lower.improve():
        if lower.round > latest and (latest >= rounds or lower.work >= work):
            break
        latest = lower.round
    return lower.policy()
