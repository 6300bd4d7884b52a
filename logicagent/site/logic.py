"""Logic: ask a knowledge base, find a plan, and check a proof."""

from warnings import warn

from logicagent.display import layout
from logicagent.errors import InputError, InputWarning, blamed_on, check_choice
from logicagent.kb import KnowledgeBase
from logicagent.kb.formats import Document, read
from logicagent.planning.problems import Problem
from logicagent.render.blocks import Block, Figure
from logicagent.render.logic import answers, plans
from logicagent.render.logic.ask import AskOutput
from logicagent.site.jobs import Json, shown
from logicagent.source import Source
from logicagent.teaching.inquiry import METHODS, MOST_MODELS, Inquiry, Query
from logicagent.teaching.proof_check import check_proof
from logicagent.teaching.proof_check.layout import MARGIN

_MODELS = {"models": MOST_MODELS, "more": 1000}  # that are listed


def ask(sentences: str, query: str, method: str, extra: str) -> Json:
    """With no query, the text's own are asked, or else whether it is consistent."""
    inquiry = Inquiry(_warn, method=check_choice(method, METHODS, "method"))
    document = _read(sentences)
    with blamed_on("sentences"):
        inquiry.kb.tell(document)
    questions = [Query("entails", own.formula, note=own.note) for own in document.queries]
    if query.strip():
        questions = inquiry.questions("entails", query, "query")
    with blamed_on("sentences"):  # a method may refuse one
        replies = list(map(inquiry.reply, questions or [Query()]))
    solved = extra in ("entailed", "solution")
    listed = solved or extra in _MODELS  # which shows well enough that there is a model
    output = AskOutput(
        inquiry.kb,
        replies if questions or not (listed and inquiry.kb.consistent()) else [],
        steps=extra in ("steps", "solution"),
        entailed=solved,
        count=extra in _MODELS,
        models=_MODELS.get(extra, 0),
    )
    headline = [] if output.replies else [answers.headline(replies[0])]
    blocks = [*headline, *output.blocks(), *answers.told(inquiry.kb.sentences)]
    return shown(replies[0].outcome, blocks, sentences + query)


def plan(problem: str, actions: str) -> Json:
    """SATPlan. `actions` names the families of action symbols."""
    if not (families := actions.replace(",", " ").split()):
        raise InputError("name the actions, such as Move for Move[d,p,t]", "actions")
    with blamed_on("problem"):
        found = Problem(_read(problem, "problem"), families).solve()
    if found is None:
        return shown("unknown", ["No plan was found.", *plans.describe(found)], problem)
    return shown("consistent", ["There is a plan.", *plans.describe(found)], problem)


def check(proof: str, premises: str) -> Json:
    with blamed_on("premises"):
        kb = KnowledgeBase(_read(premises, "premises")) if premises.strip() else None
    try:
        checked = check_proof(Source(proof, "proof"), kb)
    except InputError as error:
        return _unread(error, proof)
    fault = checked.fault and {"field": "proof", "line": checked.fault.claim.line.number}
    verdict = "correct" if checked.correct else "wrong"
    return shown(verdict, layout(checked), proof + premises) | {"fault": fault}


def _unread(error: InputError, proof: str) -> Json:
    """A proof is checked while it is half typed, so a slip is a verdict too. Its line is named by
    the number that the student gave it, which is the only one on the page."""
    margin = MARGIN.match(error.text or "")
    subject = f"Line {margin['number']}" if margin else "A line" if error.line else "The proof"
    _, *excerpt = str(error).split("\n")
    blocks: list[Block] = [f"{subject} cannot be read: {error.cause}", Figure(excerpt, [])]
    fault = {"field": "proof", "line": error.line, "column": error.column}
    return shown("unknown", blocks, proof) | {"fault": fault}


def _read(text: str, field: str = "sentences") -> Document:
    with blamed_on(field):
        document = read(Source(text))
    for warning in document.warnings:
        _warn(warning)
    return document


def _warn(message: str) -> None:
    """`jobs.answer` collects the warnings for the page."""
    warn(message, InputWarning, stacklevel=2)
