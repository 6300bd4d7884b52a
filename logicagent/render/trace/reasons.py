"""Deductions in words. A phrase is a list of pieces, each of which should stay on one line."""

from collections.abc import Iterator

from logicagent.render.trace.scene import Scene
from logicagent.wording import TOLD, abridged, because

_MOST_PREMISES, _MOST_PHRASES = 5, 4


def explain(scene: Scene, conclusion: str, said: set[str]) -> Iterator[list[str]]:
    """A phrase for `conclusion`, after one for each premise that is new and not self-evident.
    `said` collects the conclusions that have been explained."""
    step = scene.derived_at[conclusion]
    needed = [conclusion]
    for each in needed:  # which grows meanwhile
        for premise in scene.derived[each]["premises"][:_MOST_PREMISES]:
            fresh = scene.derived_at[premise] == step and premise not in {*said, *needed}
            if fresh and not _grounds(scene, premise) and len(needed) < _MOST_PHRASES:
                needed.append(premise)
    for each in reversed(needed):
        yield [f"{short(each)}, as above"] if each in said else _phrase(scene, each)
        said.add(each)


def _phrase(scene: Scene, conclusion: str) -> list[str]:
    if is_told(scene, conclusion):
        return list(map("".join, because(conclusion, [_note(scene, conclusion) or TOLD])))
    deduction = scene.derived[conclusion]
    parts = [_rule(scene, number) for number in deduction["sentences"]]
    premises = deduction["premises"]
    parts += abridged((_premise(scene, each) for each in premises), _MOST_PREMISES, len(premises))
    return list(map("".join, because(short(conclusion), parts)))


def short(conclusion: str) -> str:
    options = conclusion.split(" ∨ ")
    return conclusion if len(options) <= 6 else f"{options[0]} ∨ … ∨ {options[-1]}"


def _rule(scene: Scene, number: int) -> str:
    """A sentence by its meaning, where that has been given, and else by its formula."""
    return scene.notes.get(number) or scene.sentences[number]


def _premise(scene: Scene, premise: str) -> str:
    if is_told(scene, premise):
        return _note(scene, premise) or premise
    if grounds := _grounds(scene, premise):
        return f"{premise}, since {grounds}"
    return f"{premise}, shown at step {scene.derived_at[premise]}"


def _grounds(scene: Scene, conclusion: str) -> str:
    """The facts that give a conclusion in one step, if they are few."""
    if is_told(scene, conclusion):
        return _note(scene, conclusion) or conclusion
    premises = scene.derived[conclusion]["premises"]
    if len(premises) > 2 or not all(is_told(scene, each) for each in premises):
        return ""
    facts = [_note(scene, each) or each for each in premises]
    # Only a rule with no meaning in words, such as a breeze rule, goes without saying.
    numbers = scene.derived[conclusion]["sentences"]
    rules = [_rule(scene, each) for each in numbers if scene.notes.get(each) or not facts]
    return " and ".join(rules + facts) if len(rules + facts) <= 2 else ""


def is_told(scene: Scene, conclusion: str) -> bool:
    deduction = scene.derived[conclusion]
    return [scene.sentences[number] for number in deduction["sentences"]] == [conclusion]


def _note(scene: Scene, conclusion: str) -> str:
    return scene.notes.get(scene.derived[conclusion]["sentences"][0], "")
