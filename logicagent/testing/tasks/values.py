"""Value iteration, or any other way to an MDP's values and policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from logicagent.testing.tasks.task import Case, Task, one_changed, one_dropped

if TYPE_CHECKING:
    from logicagent.planning.tabular import Solution

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, done
Transitions = dict[int, dict[int, list[Outcome]]]  # Gymnasium's P

TOLERANCE = 0.01
_FORM = "Return the values, as a list or a dict by state, or the pair (values, policy)."


@dataclass(frozen=True)
class ValueIteration(Task):
    name, cases, parameters = "value-iteration", 300, ("P", "gamma")

    def duty(self) -> str:
        return "takes Gymnasium's table P and γ, and returns the values, or values and a policy"

    def draw(self, random: Random) -> Case:
        """Few and round rewards make ties. As in Taxi, `done` may lead to a state with a value."""
        states, actions = range(random.randint(1, 4)), range(random.randint(1, 3))
        rewards = random.choice([[0.0, 1.0], [-1.0, -2.0], [-5.0, -1.0, 0.0, 1.0, 2.0, 5.0]])
        terminal = [state for state in states[1:] if random.random() < 0.25]

        def outcomes(state: int) -> Iterator[Outcome]:
            if state in terminal:
                yield 1.0, state, 0.0, True
                return
            for chance in random.choice([[1.0], [0.5, 0.5], [0.8, 0.2], [0.25, 0.5, 0.25]]):
                after = random.choice(states)
                done = after in terminal or random.random() < 0.1
                yield chance, after, random.choice(rewards), done

        table = {state: {action: list(outcomes(state)) for action in actions} for state in states}
        return table, random.choice([0.5, 0.8, 0.9, 0.95])

    def simpler(self, table: Transitions, gamma: float) -> Iterator[Case]:
        for kept in one_dropped(list(table)) if len(table) > 1 else ():
            yield _restricted(table, kept, list(table[0])), gamma
        for kept in one_dropped(list(table[0])) if len(table[0]) > 1 else ():
            yield _restricted(table, list(table), kept), gamma
        if gamma != 0.5:
            yield table, 0.5
        for state, actions in table.items():
            for action, outcomes in actions.items():
                for other in _simpler_outcomes(outcomes):
                    yield table | {state: actions | {action: other}}, gamma

    def expected(self, table: Transitions, gamma: float) -> list[float]:
        values = _solved(table, gamma).value[: len(table)]  # without the added end
        return [round(value, 4) + 0.0 for value in values.tolist()]

    def why_wrong(self, got: Any, table: Transitions, gamma: float) -> str | None:
        is_pair = isinstance(got, tuple | list) and len(got) == 2 and _by_state(got[0]) is not None
        values, policy = map(_by_state, got if is_pair else (got, None))
        if values is None or not values.keys() <= table.keys():
            return _FORM
        right = _solved(table, gamma)
        for state in table:
            value = values.get(state, 0)  # a defaultdict may never have met a terminal state
            if not isinstance(value, int | float):
                return f"The value of state {state} is {value!s:.100}, which is no number. {_FORM}"
            if abs(value - right.value[state]) > TOLERANCE:
                read = "By the first of the pair, which must be the values, it" if is_pair else "It"
                return f"{read} gives state {state} the value {value:g}.\n\n{right.backup(state)}"
        for state in table if is_pair and got[1] is not None else ():
            q = right.backup(state).q
            good = [action for action in q if q[action] >= max(q.values()) - 2 * TOLERANCE]
            chosen = (policy or {}).get(state)
            chances = _by_state(chosen) or {}  # a row of probabilities will do
            taken = [action for action, chance in chances.items() if chance] or [chosen]
            if len(good) < len(q) and not all(action in good for action in taken):
                worth = ", ".join(f"{action}: {value:.4g}" for action, value in q.items())
                return (
                    f"In state {state} the policy has {chosen}, but the actions are worth {worth}."
                )
        return None


def _by_state(items: Any) -> dict[Any, Any] | None:
    if isinstance(items, list | tuple):
        return dict(enumerate(items))
    return items if isinstance(items, dict) else None


def _solved(table: Transitions, gamma: float) -> "Solution":
    from logicagent.planning.tabular import solve  # loads numpy

    return solve(table, gamma)


def _restricted(table: Transitions, states: list[int], actions: list[int]) -> Transitions:
    """These are numbered anew. What led to another state now stays where it is."""
    number = {state: new for new, state in enumerate(states)}
    return {
        number[state]: {
            new: [
                (p, number.get(to, number[state]), r, done) for p, to, r, done in table[state][old]
            ]
            for new, old in enumerate(actions)
        }
        for state in states
    }


def _simpler_outcomes(outcomes: list[Outcome]) -> Iterator[list[Outcome]]:
    for kept in one_dropped(outcomes) if len(outcomes) > 1 else ():
        yield [(1 / len(kept), after, reward, done) for _, after, reward, done in kept]
    yield from one_changed(outcomes, _plainer_rewards)


def _plainer_rewards(outcome: Outcome) -> list[Outcome]:
    chance, after, reward, done = outcome
    return [(chance, after, plain, done) for plain in (0.0, 1.0, -1.0) if abs(plain) < abs(reward)]
