"""The student labels squares before the knowledge base does, and each mistake is explained."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.kb import Verdict
from logicagent.teaching.game import Evidence, Game
from logicagent.worlds import Question, Square, grid

MOST_ASKED = 6  # after one percept


class Mistake(NamedTuple):
    label: str
    missed: bool  # it was left out; otherwise it was given, and does not hold
    evidence: Evidence
    wanted: Verdict  # for the label to hold


def squares_to_label(game: Game) -> list[Square]:
    """Unvisited squares whose labels the last percept changed, the nearest first."""
    known = game.known
    changed = [at for at in known.relabelled if game.start.contains(at) and at not in known.visited]
    # Where there is a frontier, a square beyond it matters only if a hazard is proved there.
    if frontier := game.rules.dangers(known):
        beside = grid.beside(game.world.at) if known.arrived and game.world.at else []
        hazards = {at for at in changed if any(label.endswith("!") for label in known.labels[at])}
        changed = [at for at in changed if at in frontier or at in hazards]
        changed += [at for at in beside if at in frontier and at not in changed]
    x, y = game.rules.square(known.state) or game.start.corner
    return sorted(changed, key=lambda at: (abs(at[0] - x) + abs(at[1] - y), at))[:MOST_ASKED]


def mistakes(game: Game, square: Square, answer: Sequence[str]) -> list[Mistake]:
    """What is wrong with an answer. Two mistakes about the same symbol are explained once."""
    right = game.known.labels.get(square, ())
    wrong = [label for label in answer if label not in right]
    found: list[Mistake] = []
    for label in wrong + [label for label in right if label not in answer]:
        question = question_behind(game, square, label)
        if question is None:
            continue
        evidence = game.weigh(question.formula)
        if label in wrong and evidence.verdict is question.verdict:
            continue  # true, though the map would not bother to show it
        explained = {symbol for mistake in found for symbol in mistake.evidence.formula.symbols()}
        if explained.isdisjoint(question.formula.symbols()):
            found.append(Mistake(label, label not in wrong, evidence, question.verdict))
    return found


def question_behind(game: Game, square: Square, label: str) -> Question | None:
    """The question that gives a label. P? is asked only once a percept raises it, and until then
    it stands for P!'s question being open."""
    asked = {question.label: question for question in game.questions(square)}
    if label not in asked and (certain := asked.get(label.replace("?", "!"))):
        return Question(label, certain.formula, Verdict.UNKNOWN)
    return asked.get(label)


def labels_on_offer(game: Game, square: Square) -> list[str]:
    """The same for every square, so that the list gives nothing away."""
    labels = dict.fromkeys([*game.start.legend, *(label for label, *_ in game.questions(square))])
    return [label for label in labels if question_behind(game, square, label)]


def read_labels(text: str, labels: Sequence[str]) -> list[str]:
    """Some of `labels`, with or without spaces between them, or none."""
    if text.strip().lower() in ("none", "nothing", ".", "-"):
        return []
    by_case = {label.lower(): label for label in labels}
    longest_first = "|".join(map(re.escape, sorted(by_case, key=len, reverse=True)))
    words = re.findall(rf"{longest_first}|[^\s,;]+", text.lower())
    for word in words:
        if word not in by_case:
            raise InputError(f"{word[:20]} is not one of {', '.join(labels)} or none")
    return list(dict.fromkeys(by_case[word] for word in words))
