"""Running statistics of episodes, in memory that does not grow with their number."""

from bisect import insort
from collections import Counter, defaultdict
from math import sqrt
from typing import Any

from logicagent.display import printed
from logicagent.evaluate.experiment import EpisodeResult, Experiment, Hardships, Round

_WORST = 5
_Z = 1.959964  # standard errors on each side, for 95%


class Mean:
    """Welford's running mean and variance."""

    def __init__(self) -> None:
        self.count, self._total, self._squares = 0, 0.0, 0.0
        self.mean = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self._total += value
        before, self.mean = self.mean, self._total / self.count
        self._squares += (value - before) * (value - self.mean)

    @property
    def stderr(self) -> float:
        """0 for a single value, which says nothing of the spread."""
        return sqrt(max(self._squares, 0) / max(self.count - 1, 1) / self.count)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval, by the normal approximation."""
        return self.mean - _Z * self.stderr, self.mean + _Z * self.stderr


class Record:
    """How one agent did."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.score, self.steps = Mean(), Mean()
        self.lead = Mean()  # over the first agent, episode by episode
        self.figures: defaultdict[str, Mean] = defaultdict(Mean)  # the world's own
        self.outcomes: Counter[str] = Counter()
        self.worst: list[tuple[float, int, str | None, EpisodeResult]] = []
        self.first_failure: dict[str, Any] | None = None
        self.first_death: dict[str, Any] | None = None

    def add(self, episode: Round, result: EpisodeResult) -> None:
        self.score.add(result.score)
        self.lead.add(result.score - episode.results[0].score)
        self.outcomes[result.outcome] += 1
        for name, figure in result.figures.items():
            if isinstance(figure, int | float):
                self.figures[name].add(figure)
        if result.steps is not None:
            self.steps.add(result.steps)
        elif self.first_failure is None:
            self.first_failure = _replayable(episode.seed, episode.map, result)
        if result.outcome == "dead" and self.first_death is None:
            self.first_death = _replayable(episode.seed, episode.map, result)
        if len(self.worst) < _WORST or result.score < self.worst[-1][0]:
            listed = [(score, map) for score, _, map, _ in self.worst]
            if episode.map and (result.score, episode.map) in listed:
                return  # the same game again
            insort(self.worst, (result.score, episode.seed, episode.map, result))
            del self.worst[_WORST:]

    def as_json(self) -> dict[str, Any]:
        return {
            "agent": self.name,
            "episodes": self.score.count,
            "mean_score": self.score.mean,
            "stderr": self.score.stderr,
            "interval": self.score.interval,
            "mean_steps": self.steps.mean,
            "means": {name: figure.mean for name, figure in self.figures.items()},
            "outcomes": dict(sorted(self.outcomes.items())),
            "worst": [_replayable(*episode[1:]) for episode in self.worst],
            "first_failure": self.first_failure,
            "first_death": self.first_death,
        }


class Summary:
    """How each agent did. It prints as `eval` does."""

    __str__ = printed

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.agents = [Record(name) for name in experiment.agents]
        self.hardships = Hardships()

    def add(self, episode: Round) -> None:
        for record, result in zip(self.agents, episode.results):
            record.add(episode, result)

    def as_json(self) -> dict[str, Any]:
        """The first agent's figures, then every agent's, then each other one's paired lead."""
        first, *others = self.agents
        differences = [
            {"agent": record.name, "minus": first.name, "mean": record.lead.mean}
            | {"stderr": record.lead.stderr, "interval": record.lead.interval}
            for record in others
        ]
        agents = [record.as_json() for record in self.agents]
        hardships = {"hardships": self.hardships._asdict()} if self.hardships.shares else {}
        return agents[0] | {"agents": agents, "differences": differences} | hardships


def _replayable(seed: int, map: str | None, result: EpisodeResult) -> dict[str, Any]:
    fields = {"seed": seed, "map": map, **result._asdict()}
    return {name: value for name, value in fields.items() if value not in (None, "", {})}
