"""Logic: ask a knowledge base, find a plan, and check a proof."""

from warnings import warn

from logicagent.display import layout
from logicagent.errors import InputError, InputWarning, blamed_on
from logicagent.kb import KnowledgeBase
from logicagent.kb.formats import Document, read
from logicagent.planning.problems import Problem
from logicagent.render.blocks.html_writer import html
from logicagent.render.logic import answers, plans
from logicagent.render.logic.ask import AskOutput
from logicagent.site.jobs import Json, chosen
from logicagent.source import Source
from logicagent.teaching.inquiry import METHODS, Inquiry, Query
from logicagent.teaching.proof_check import check_proof

_MODELS = 8  # that are listed


def ask(sentences: str, query: str, method: str, extra: str) -> Json:
    """With no query, the text's own are asked, or else whether it is consistent."""
    inquiry = Inquiry(_warn, method=chosen(method, METHODS, "method"))
    document = _read(sentences)
    with blamed_on("sentences"):
        inquiry.kb.tell(document)
    questions = [Query("entails", own.formula, note=own.note) for own in document.queries]
    if query.strip():
        questions = inquiry.questions("entails", query, "query")
    with blamed_on("sentences"):  # a method may refuse one
        replies = list(map(inquiry.reply, questions or [Query()]))
    solved = extra in ("entailed", "solution")
    listed = solved or extra == "models"  # which shows well enough that there is a model
    output = AskOutput(
        inquiry.kb,
        replies if questions or not (listed and inquiry.kb.consistent()) else [],
        steps=extra in ("steps", "solution"),
        entailed=solved,
        count=extra == "models",
        models=_MODELS if extra == "models" else 0,
    )
    headline = answers.headline(replies[0])
    blocks = [*output.blocks(), *answers.told(inquiry.kb.sentences)]  # the answer first
    return {
        "verdict": replies[0].outcome,
        "headline": html([headline]),
        "html": html(blocks[1:] if blocks[:1] == [headline] else blocks),
    }


def plan(problem: str, actions: str) -> Json:
    """SATPlan. `actions` names the families of action symbols."""
    if not (families := actions.replace(",", " ").split()):
        raise InputError("name the actions, such as Move for Move[d,p,t]", "actions")
    with blamed_on("problem"):
        found = Problem(_read(problem, "problem"), families).solve()
    headline = "No plan was found." if found is None else "There is a plan."
    return {
        "verdict": "unknown" if found is None else "consistent",
        "headline": html([headline]),
        "html": html(plans.describe(found)),
    }


def check(proof: str, premises: str) -> Json:
    with blamed_on("premises"):
        kb = KnowledgeBase(_read(premises, "premises")) if premises.strip() else None
    checked = check_proof(Source(proof, "proof"), kb)
    headline, *rest = layout(checked)
    return {
        "verdict": "correct" if checked.correct else "wrong",
        "headline": html([headline]),
        "html": html(rest),
        "fault": checked.fault and {"field": "proof", "line": checked.fault.claim.line.number},
    }


def _read(text: str, field: str = "sentences") -> Document:
    with blamed_on(field):
        document = read(Source(text))
    for warning in document.warnings:
        _warn(warning)
    return document


def _warn(message: str) -> None:
    """`jobs.answer` collects the warnings for the page."""
    warn(message, InputWarning, stacklevel=2)
