"""What a trace says of each world is true of that world, and needs no manual."""

import re

import pytest

from logicagent import KnowledgeBase, run
from logicagent.kb import Exactly, Symbol
from logicagent.render import latex
from logicagent.worlds import Plan, Question, Rules, World


def flat(episode):
    return " ".join(str(episode).split())


def test_the_solver_gets_both_calls_and_the_breeze_rule_comes_first():
    first = str(run("wumpus", asks=True).steps[0])
    rules = re.findall(r"(\w+)[(\[].*\s+becomes \d+ clauses", first)
    assert rules == ["B", "S", "exactly"] and not re.search(r"\b_\d", first)
    assert first.count("unsatisfiable") == first.count(": model") == first.count("KB ⊨") == 3


@pytest.mark.parametrize(
    ("world", "options"),
    [("wumpus", {}), ("sutton", {}), ("amaze", {}), ("lake", {"slip": 0})],
)
def test_satplans_model_is_the_plan_and_satisfies_the_axiom(world, options):
    episode = run(world, planner="sat", **options)
    solved = [step for step in episode.steps if "sat" in step.plan]
    assert solved
    for step in solved:
        goal, axiom, model = (step.plan["sat"][part] for part in ("goal", "axiom", "model"))
        assert model[0].startswith("At[{},{},".format(*step.at)) and model[-1] == goal
        taken = [a for name in model[1::2] for a in name.removeprefix("Take[").split(",")[:-1]]
        assert taken == step.plan["actions"][: len(taken)]
        assert goal.endswith(f",{len(taken)}]")
        assert KnowledgeBase(axiom, *model[:-1]).entails(goal)
        assert f"goal {goal} axiom {axiom} model {model[0]}" in flat(step)


def test_a_reward_that_the_lake_does_not_pay_is_called_the_agents_own():
    episode = run("lake", fog=True, map="misty")
    goals = {square for square, sign in episode.events[0].hidden.items() if sign == "G"}
    outcomes, invented = {}, 0
    for model in filter(None, (step.model for step in episode.steps)):
        outcomes |= model["outcomes"]
        paying = {s for s in model["value"] for _, ways in outcomes.get(s, ()) if ways[0][2]}
        assert model["notes"].keys() == paying - goals
        assert ("its own rewards" in model["heat"]) == bool(model["notes"])
        invented += len(model["notes"])
    assert invented > 3


def test_the_localizers_map_is_its_belief():
    first = run("sutton", "localizer", map="sutton", start="5,4", trials=1).steps[0]
    ((title, chances),) = first.heat.items()
    candidates = {square for square, labels in first.labels.items() if "S?" in labels}
    assert "chance" in title and sum(chances.values()) == pytest.approx(1, abs=1e-4)
    assert {square for square, chance in chances.items() if chance} == candidates


def test_a_percept_of_numbers_is_put_in_words():
    assert "at [3,1] percept open N, W, S; sign 1.0 points N" in flat(run("amaze"))
    assert "at [1,2] percept a payment; walls east, west" in flat(run("sutton"))


def test_a_title_does_not_give_a_hidden_map_away():
    assert "#" not in run("lake", fog=True).events[0].title + run("sutton").events[0].title


def test_the_legend_has_only_signs_that_can_be_drawn():
    assert "visited" not in str(run("circular")) and "nothing known" not in str(run("lake"))

    class Climber:
        def act(self, percept):
            return "Climb"

    legend = str(run("wumpus", Climber)).partition("Step 1")[0]
    assert "B a breeze" in legend and "P!" not in legend


Has = Symbol("Has")
PLAYERS, CARDS = ["ann", "bob"], ["plum", "rope", "hall"]


class CardRules(Rules):
    def __init__(self, subject):
        self.subject = subject

    def axioms(self):
        return [Exactly(1, *(Has[player, card] for player in PLAYERS)) for card in CARDS]

    def observe(self, known, percept):
        yield Has[percept]

    def questions(self, known, subject):
        if isinstance(subject, tuple):
            return [Question("yes", Has[subject]), Question("no", ~Has[subject])]
        return [Question(player, Has[player, subject]) for player in PLAYERS]

    def goals(self, known, percept):
        yield Plan("look at another card", ["Look"])


class Cards(World):
    def __init__(self, subject):
        self.rules, self.left = CardRules(subject), [("ann", "plum"), ("bob", "rope")]

    def percept(self):
        return self.left[0]

    def execute(self, action):
        self.left.pop(0)
        self.outcome = None if self.left else "goal"


def test_a_world_with_no_map_has_a_table_or_a_list_of_all_its_labels():
    by_pair = run(Cards(lambda symbol: symbol.index))
    assert "known plum rope ann yes no bob no yes plan" in flat(by_pair.steps[1])
    assert "tabular}[t]" in latex.document(by_pair) and "tikz" not in latex.document(by_pair)
    by_card = run(Cards(lambda symbol: symbol.index[1]))
    assert "known plum: ann rope: bob plan" in flat(by_card.steps[1])
