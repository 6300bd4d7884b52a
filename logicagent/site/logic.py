"""Logic: ask a knowledge base, find a plan, check a proof, and take an exercise."""

from itertools import chain
from warnings import warn

from logicagent.errors import InputError, InputWarning, blamed_on
from logicagent.kb.formats import Document, read
from logicagent.planning.problems import MAX_STEPS, Problem
from logicagent.render.blocks import Figure, Heading
from logicagent.render.logic import ask as wording
from logicagent.render.logic import exercises, plans, proof_check
from logicagent.render.logic.ask_report import Report
from logicagent.render.logic.html import as_html
from logicagent.site.jobs import Reply, chosen, whole_number
from logicagent.source import Source
from logicagent.teaching.exercises import generate
from logicagent.teaching.inquiry import METHODS, Inquiry, Question
from logicagent.teaching.proof_check import check_proof

_MODELS = 8  # that are listed


def ask(sentences: str, query: str, method: str, extra: str) -> Reply:
    """With no query, the text's own are asked, or else whether it is consistent."""
    inquiry, document = Inquiry(method=chosen(method, METHODS, "method")), _read(sentences)
    inquiry.kb.include(document)
    questions = [Question("entails", each.formula, note=each.note) for each in document.queries]
    if query.strip():
        questions = inquiry.questions("entails", query, "query")
    with blamed_on("sentences"):  # a method may refuse one
        replies = [inquiry.reply(each) for each in questions or [Question()]]
    solved = extra in ("entailed", "solution")
    listed = solved or extra == "models"  # which shows well enough that there is a model
    report = Report(
        inquiry.kb,
        replies if questions or not (listed and inquiry.kb.consistent()) else [],
        typed=(),
        brief=False,
        rounds=False,
        symbolic=False,
        steps=extra in ("steps", "solution"),
        entailed=solved,
        count=extra == "models",
        models=_MODELS if extra == "models" else 0,
    )
    told, *sections = report.sections()
    headline = wording.headline(replies[0])
    blocks = [*chain.from_iterable(sections), *told]  # the answer first
    return {
        "verdict": replies[0].outcome,
        "headline": as_html([headline]),
        "html": as_html(blocks[1:] if blocks[:1] == [headline] else blocks),
    }


def plan(problem: str, actions: str) -> Reply:
    """SATPlan. `actions` names the families of action symbols."""
    if not (families := actions.replace(",", " ").split()):
        raise InputError("name the actions, such as Move for Move[d,p,t]", "actions")
    with blamed_on("problem"):
        found = Problem(_read(problem, "problem"), families).solve(MAX_STEPS)
    headline = "No plan was found." if found is None else "There is a plan."
    return {
        "verdict": "unknown" if found is None else "consistent",
        "headline": as_html([headline]),
        "html": as_html([Figure(list(plans.lines(found, MAX_STEPS)), [])]),
    }


def check(proof: str, premises: str) -> Reply:
    kb = _read(premises, "premises").sentences if premises.strip() else None
    report = check_proof(Source(proof, "proof"), kb)
    headline, *rest = proof_check.describe(report)
    return {
        "verdict": "correct" if report.correct else "wrong",
        "headline": as_html([headline]),
        "html": as_html(rest),
        "fault": report.fault and {"field": "proof", "line": report.fault.claim.line.number},
    }


def exercise(kind: str, difficulty: str, number: str, guess: str) -> Reply:
    """The problem, and once there is a guess, the worked answer."""
    made = generate(kind, difficulty, 1, whole_number(number, "number"))
    blocks = exercises.describe(made, "", answers=bool(guess))
    reply: Reply = {"html": as_html(each for each in blocks if not isinstance(each, Heading))}
    verdicts = _verdicts(kind)
    if not guess:
        return reply | {"guesses": [*verdicts, "show the answer"]}
    if guess in verdicts:
        right = guess == made[0].answer
        headline = f"Right: {guess}." if right else f"Not {guess}, but {made[0].answer}."
        reply |= {"verdict": "correct" if right else "wrong", "headline": as_html([headline])}
    return reply


def _verdicts(kind: str) -> list[str]:
    if kind == "validity":
        return ["valid", "unsatisfiable", "contingent"]
    return [] if kind == "cnf" else ["entailed", "refuted", "unknown", "inconsistent"]


def _read(text: str, field: str = "sentences") -> Document:
    with blamed_on(field):
        document = read(Source(text))
    for each in document.warnings:
        warn(each, InputWarning, stacklevel=2)
    return document
