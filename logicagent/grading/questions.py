"""The kinds of question, and how each marks a student's file. Feedback is for the student."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from logicagent.errors import InputError, printable
from logicagent.evaluate import Round, design, play_all
from logicagent.evaluate.summary import Record
from logicagent.kb import Formula, KnowledgeBase, Sentence
from logicagent.render import blocks
from logicagent.render.logic import axioms, proof_check
from logicagent.source import Source
from logicagent.teaching.axioms import compare
from logicagent.teaching.proof_check import check_proof
from logicagent.teaching.titles import read_rules
from logicagent.wording import counted

_FEEDBACK = 10_000  # characters; what a student's error says may be of any length


class Mark(NamedTuple):
    points: float
    verdict: str  # a few words, for the teacher's table
    feedback: str


def no_points(verdict: str, why: str) -> Mark:
    return Mark(0, verdict, printable(why[:_FEEDBACK]))


@dataclass(frozen=True)
class Question(ABC):
    name: str
    file: str
    points: float
    seconds: float

    @property
    def timeout(self) -> float:
        """The seconds after which marking an answer is given up."""
        return self.seconds

    @abstractmethod
    def mark(self, path: Path) -> Mark:
        """Raises InputError if the file cannot be read."""

    def _all_or_nothing(self, verdict: str, feedback: Iterable[blocks.Block]) -> Mark:
        points = self.points if verdict == "correct" else 0
        return Mark(points, verdict, blocks.text(feedback)[:_FEEDBACK])


@dataclass(frozen=True)
class AxiomsQuestion(Question):
    reference: Sequence[Sentence]

    def mark(self, path: Path) -> Mark:
        document = read_rules(_source(path), self.reference)
        comparison = compare(document.axioms(), self.reference)
        feedback = axioms.describe(path.name, comparison, quote=False)
        warnings = (f"Warning: {warning}" for warning in document.warnings)
        verdict = f"{comparison.verdict} as it is spelt" if comparison.note else comparison.verdict
        return self._all_or_nothing(verdict, [*feedback, *warnings])


@dataclass(frozen=True)
class ProofQuestion(Question):
    premises: KnowledgeBase
    goal: Formula
    rules: Sequence[str] | None

    def mark(self, path: Path) -> Mark:
        report = check_proof(_source(path), self.premises, self.goal, self.rules)
        verdict = f"line {report.fault.claim.number} is wrong" if report.fault else "correct"
        return self._all_or_nothing(verdict, proof_check.describe(report))


def _source(path: Path) -> Source:
    """Named without its folder, which is the teacher's business."""
    return Source(Source.read(path).text, path.name)


@dataclass(frozen=True)
class AgentQuestion(Question):
    agent_class: str
    world: str
    options: Mapping[str, Any]
    episodes: int
    seed: int
    marks: Sequence[tuple[float, float]]  # a mean score and the points that it earns, ascending

    @property
    def timeout(self) -> float:
        """The agent has its own clock, and the worlds take time too."""
        return 2 * self.seconds + 60

    def mark(self, path: Path) -> Mark:
        """It plays in a copy of its folder, where it finds its own files and can spoil none."""
        before = Path.cwd()
        with TemporaryDirectory() as scratch, redirect_stderr(StringIO()):  # for what it prints
            folder = Path(scratch, "submission").resolve()
            shutil.copytree(
                path.parent, folder, symlinks=True, ignore=_hidden, copy_function=shutil.copyfile
            )
            (folder / path.name).unlink()  # Python would not load it as AGENT.PY
            file = shutil.copyfile(path, folder / Path(self.file).name)
            os.chdir(folder)
            try:
                agents = [f"{file}:{self.agent_class}"]
                experiment = design(
                    self.world,
                    agents,
                    self.episodes,
                    self.seed,
                    seconds=self.seconds,
                    **self.options,
                )
                with closing(play_all(experiment)) as episodes:
                    return self._played(episodes, folder)
            except InputError as error:  # its text may name a seed
                raise RuntimeError("the world failed") from error
            finally:
                os.chdir(before)

    def _played(self, episodes: Iterable[Round], folder: Path) -> Mark:
        """An episode is known by its number, because its seed gives away the teacher's."""
        record = Record(self.agent_class)
        for number, episode in enumerate(episodes, 1):
            (result,) = episode.results
            if result.outcome == "failure":
                cause = result.error.replace(f"{folder}{os.sep}", "")
                why = f"The agent failed in episode {number} of {self.episodes}:\n  {cause}\n\n"
                return no_points("failed", why + "Try it yourself with logicagent eval.")
            record.add(episode, result)
        return self._scored(record)

    def _scored(self, record: Record) -> Mark:
        mean = record.score.mean
        points = max((points for least, points in self.marks if mean >= least), default=0)
        outcomes = ", ".join(f"{name} {count:,}" for name, count in record.outcomes.most_common())
        lines = [
            f"The mean score over {counted(self.episodes, 'episode')} is {mean:.6g}.",
            f"Outcomes: {outcomes}.",
        ]
        for least, more in self.marks:
            if mean < least:
                lines.append(f"A mean of at least {least:g} would earn {more:g}.")
        return Mark(points, f"mean score {mean:.6g}", "\n".join(lines))


def _hidden(folder: str, names: list[str]) -> list[str]:
    """Such as .git and .venv, and compiled files, which may be stale."""
    return [name for name in names if name.startswith(".") or name == "__pycache__"]
