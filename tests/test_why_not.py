"""Drawn worlds are played in a simulator, and marks are held against all caves."""

import io
import json
import random
from dataclasses import replace

import pytest

from caves import STEPS, Possible, near
from logicagent import examples, tracefile
from logicagent.agent import KnowledgeAgent
from logicagent.episode import run
from logicagent.errors import InputError, InputWarning
from logicagent.kb import KnowledgeBase, Symbol, literal, parse
from logicagent.kb.methods import infer
from logicagent.render import html, latex
from logicagent.render.trace.doubts import doubts
from logicagent.site import cave
from logicagent.trace.events import Step, key
from logicagent.worlds import Board, Plan, Rules, World
from logicagent.worlds.wumpus import WumpusWorld


class Drunkard:
    def __init__(self):
        self.left = 40

    def act(self, percept):
        self.left -= 1
        actions = ["Forward"] * 5 + ["TurnLeft"] * 2 + ["TurnRight", "Shoot"]
        return random.choice(actions) if self.left else None


def steps_of(trace):
    return [event for event in trace if isinstance(event, Step)]


def square_of(text):
    return tuple(map(int, text.split(",")))


def simulate(letters, steps, variant):
    """Check that a cave gives the percepts of these steps. Returns its deadly squares."""
    pits, wumpuses = ({square_of(at) for at in letters if sign in letters[at]} for sign in "PW")
    assert len(wumpuses) == variant.wumpuses and variant.pits in (None, len(pits))
    alive, has_arrow, scream = set(wumpuses), True, False
    for step in steps:
        at = tuple(step.at)
        assert at not in pits | alive
        sensed = near(at, wumpuses, variant.own_stench), near(at, pits), scream
        assert sensed == tuple(bool(step.percept[n]) for n in (0, 1, 4))
        scream = False
        if step.action == "Shoot" and has_arrow and step is not steps[-1]:
            dx, dy = STEPS[step.facing]
            line = [(at[0] + k * dx, at[1] + k * dy) for k in range(1, 40)]
            hit = [square for square in line if square in alive][:1]
            alive, has_arrow, scream = alive - set(hit), False, bool(hit)
    return pits | alive


def satisfies(letters, steps, variant):
    kb = KnowledgeBase([parse(text) for step in steps for text in step.given or step.told])
    facts = [(sign, at) for sign in "PW" for at in variant.squares()]
    kb.tell(literal(Symbol(sign)[at], sign in letters.get(key(at), "")) for sign, at in facts)
    return kb.consistent()


def shown(start, steps):
    """After each step, what the replay has for each square: its world, if any, and its words."""
    worlds, cases = [], {}
    for frame in json.loads(json.dumps(doubts(start, steps))):
        worlds = frame.get("worlds", worlds)
        cases |= dict(frame.get("why_not", ()))
        found = {}
        for at, (number, sign, words) in ((at, case) for at, case in cases.items() if case):
            if number is not None:
                here = worlds[number].get(at, "")
                found[at] = worlds[number] | {at: here if sign in here else here + sign}, words
        yield found


def caves_after(steps, variant):
    possible, armed = Possible(variant), True
    for before, step in zip([None, *steps], steps):
        if before and before.action == "Shoot" and armed:
            armed = False
            possible.shoot(tuple(before.at), before.facing, step.percept[4])
        possible.sense(tuple(step.at), step.percept)
        yield possible.labels()


VARIANTS = [{}, {"pits": 2}, {"wumpuses": 2, "pit_probability": 0.1}, {"own_stench": False}]


@pytest.mark.parametrize("agent", [Drunkard, "gambler", "hybrid"])
@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_marks_and_worlds_agree_with_all_caves(agent, options):
    marked = drawn = 0
    for seed in range(14):
        variant = WumpusWorld(size=3, seed=seed, **options).variant
        trace = run("wumpus", agent, size=3, seed=seed, death_cost=100, **options)
        steps = steps_of(trace)
        replay = shown(trace.events[0], steps)
        for step, labels, cases in zip(steps, caves_after(steps, variant), replay):
            past = steps[: step.step]
            doubtful = {key(at) for at in variant.squares() if "OK" not in labels.get(at, ())}
            dx, dy = STEPS[step.facing]
            ahead = key((step.at[0] + dx, step.at[1] + dy))
            risky = step.action == "Forward" and ahead in doubtful
            assert step.unproved.get("square") == (ahead if risky else None)
            assert cases.keys() == doubtful
            worlds = [(at, world) for at, (world, _) in cases.items()]
            if risky:
                marked += 1
                is_certain = "!" in "".join(labels.get(square_of(ahead), ()))
                assert step.unproved.get("certain", False) == is_certain
                worlds += [] if is_certain else [(ahead, step.unproved["world"])]
            for case in step.gave_up.get("worlds", ()):
                worlds += [(at, case["world"]) for at in case["hazards"]]
            for at, world in worlds:
                assert square_of(at) in simulate(world, past, variant)
            if worlds and step.told:
                drawn += 1
                assert satisfies(worlds[-1][1], past, variant)
            if step.gave_up:
                visited = {tuple(earlier.at) for earlier in past}
                beside = {key(at) for at in {*variant.squares()} - visited if near(at, visited)}
                found = step.gave_up
                assert {*found.get("open", ()), *found.get("deadly", ())} == beside & doubtful
                assert {*found.get("safe", ())} == beside - doubtful
    assert (marked > 0) == (agent != "hybrid") and (drawn > 0 or agent is Drunkard)


@pytest.mark.parametrize(
    "options", [{"pit_probability": 0.05}, {"pits": 5, "wumpuses": 2}], ids=str
)
def test_a_large_replay_shares_a_few_worlds(options):
    world = WumpusWorld(size=10, seed=0, golds=9, **options)
    trace = run(world)
    steps = steps_of(trace)
    assert len(steps) > 50
    assert max(len(frame.get("worlds", ())) for frame in doubts(trace.events[0], steps)) < 20
    safe = set()
    for step, cases in zip(steps, shown(trace.events[0], steps)):
        safe |= {at for at, labels in step.labels.items() if "OK" in labels}
        assert len(cases) + len(safe) == 100
        for at, (letters, _) in cases.items() if step.step % 9 == 1 else ():
            assert square_of(at) in simulate(letters, steps[: step.step], world.variant)


def test_a_replay_past_its_limit_says_so(monkeypatch):
    monkeypatch.setattr("logicagent.limits.REPLAY_WORLDS", 1000)
    trace = run("wumpus")
    first, *_, last = shown(trace.events[0], steps_of(trace))
    assert first and not last
    assert "draws no more worlds" in str(doubts(trace.events[0], steps_of(trace)))


def test_a_trace_that_names_no_hazards_gets_its_worlds_too():
    kills = 0
    for seed in range(25):
        world = WumpusWorld(seed=seed, pit_probability=0.1, golds=3)
        trace = run(world, "gambler")
        steps = steps_of(trace)
        kills += any(step.percept[4] for step in steps)
        bare = [step._replace(hazards={}) for step in steps]
        for step, old, new in zip(steps, *(shown(trace.events[0], s) for s in (bare, steps))):
            assert old.keys() == new.keys()
            for at, (letters, words) in old.items():
                assert square_of(at) in simulate(letters, steps[: step.step], world.variant)
                assert ("is deadly" in words) == ("is deadly" in new[at][1])
    assert kills


def test_caves_that_feel_alike_are_explained_alike(tmp_path):
    explanations = []
    for rows in ". . W\n. . G\nA . P", "W P P\n. P G\nA . .":
        (tmp_path / "cave.txt").write_text(rows)
        trace = run("wumpus", Hasty, map=tmp_path / "cave.txt")
        steps = steps_of(trace)[:2]
        explanations.append([steps[1].unproved, doubts(trace.events[0], steps)])
    assert explanations[0] == explanations[1] and explanations[0][0]["world"]


@pytest.mark.parametrize("agent", ["cautious", "hybrid"])
@pytest.mark.parametrize(
    ("old", "new", "missed", "rule", "nearest"),
    [
        ("B[x,y] <=>", "B[x,y] =>", "P[2,1]", "[1,1] has a breeze", "B[1,1] ⇒ P[1,2] ∨ P[2,1]"),
        ("B[x,y] <=>", "Br[x,y] <=>", "P[2,1]", "[1,1] has a breeze", "Br[1,1] ⇔ P[1,2] ∨ P[2,1]"),
        ("S[x,y] <=>", "S[x,y] =>", "W[1,2]", "has a stench", "S[1,1] ⇒ W[1,1] ∨"),
    ],
)
def test_a_weak_axiom_is_named(cli, tmp_path, agent, old, new, missed, rule, nearest):
    path = tmp_path / "rules.txt"
    path.write_text(examples.text("cave").replace(old, new), encoding="utf-8")
    (tmp_path / "cave.txt").write_text(". . W G\n. . . .\n. . . .\nA . . P\n")
    options = ["--axioms", path, "--agent", agent, "--map", tmp_path / "cave.txt"]
    if missed[0] == "P":
        text = cli("run", "wumpus", *options).stdout.partition("Why not go on?")[2]
        assert "a world with P[1,2], P[2,1]" in text and "1  >    P    .    ." in text
        assert "too weak" in text and rule in text and nearest in text
    text = cli("play", "wumpus", *options, input=f"why {missed[2:5]}").stdout
    assert f"prove ¬{missed}" in text and rule in text and nearest in text


@pytest.mark.parametrize(
    ("old", "new", "square", "words"),
    [
        ("~P[1,1] & ~W[1,1]", "~W[1,1]", "1,1", "the start has no pit"),
        ("B[x,y] <=>", "B[x,y] =>", "2,1", "line 10 says B[1,1] ⇒ P[1,2] ∨ P[2,1]"),
        ("B[x,y] <=>", "Draft[x,y] <=>", "2,1", "None of your lines has B[1,1]"),
        ("P[", "Pt[", "2,1", "None of your lines has P[1,2], P[2,1]"),
    ],
)
def test_the_ending_and_a_chosen_square_name_the_fault(tmp_path, old, new, square, words):
    path = tmp_path / "rules.txt"
    path.write_text(examples.text("cave").replace(old, new), encoding="utf-8")
    trace = run("wumpus", axioms=path)
    assert words in str(trace).partition("too weak")[2]
    start, *steps, _ = tracefile.from_stream(saved(trace), "trace")
    cases = next(shown(start, steps))
    assert words in cases[square][1] and "too weak" not in cases["4,4"][1]


def test_a_template_is_told_in_brief_and_each_doubt_has_its_clause():
    text = str(run("wumpus", axioms=examples.path("cave")))
    assert text.count("and 15 more like it") == 2 and "S[1,1] ⇔ W[1,1]" in text
    assert "[2,4] P?  P[2,4] ∨ P[3,3], because" in text and "neither proved" not in text


def test_right_axioms_are_not_blamed_and_a_false_one_is_no_proof(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text(examples.text("cave"), encoding="utf-8")
    endings = [steps_of(run("wumpus", seed=seed, axioms=path))[-1].gave_up for seed in range(8)]
    assert any(endings) and not any("weak" in found for found in endings)
    path.write_text(examples.text("cave") + "~P[3,1]\n", encoding="utf-8")
    assert run("wumpus", axioms=path).steps[-1].unproved["hazards"] == ["P[3,1]"]


def test_a_hazard_that_only_the_true_rules_prove_names_its_rule_too(cli, tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text(examples.text("cave").replace("B[x,y] <=>", "B[x,y] | not"), encoding="utf-8")
    text = cli("play", "wumpus", "--axioms", path, input="f\ngo 1,2\nwhy P[3,1]").stdout
    assert "prove P[3,1]." in text and "[2,1] has a breeze exactly when" in text


Trap = Symbol("Trap")


class CorridorRules(Rules):
    """It has dangers, and neither an OK label nor a destination."""

    def initial_state(self):
        return 1, 1

    def update(self, state, action, percept):
        return action or state

    def axioms(self):
        return ["exactly(1, Trap[3,1], Trap[4,1])", "~Trap[2,1]"]

    def dangers(self, known):
        return {(x, 1): Trap[x, 1] for x in (2, 3, 4) if (x, 1) not in known.visited}

    def goals(self, known, percept):
        yield Plan("go on", [(2, 1)] * (known.state == (1, 1)))


class Corridor(World):
    rules, at = CorridorRules(), (1, 1)

    def percept(self):
        return None

    def execute(self, action):
        self.at, self.outcome = action, "dead" if action == (3, 1) else None

    def board(self):
        return Board(4, 1, {(3, 1): "T"}, legend={"T": "a trap"})


class Leaper:
    def act(self, percept):
        return 3, 1


def test_any_rules_with_dangers_are_explained():
    trace = run(Corridor())
    worlds = [case["world"] for case in steps_of(trace)[-1].gave_up["worlds"]]
    assert worlds == [{"3,1": "T"}, {"4,1": "T"}]
    *_, last = shown(trace.events[0], steps_of(trace))
    assert [world for world, _ in last.values()] == worlds
    assert "[3,1] is not proved safe, as Trap[3,1] is not ruled out" in str(run(Corridor(), Leaper))


def test_a_step_into_a_hole_is_marked_in_fog_and_in_plain_sight():
    class Down:
        def act(self, percept):
            return "Down"

    options = {"map": "&./#./.$", "seed": 0}
    assert "[1,2] is not proved safe, as H[1,2]" in str(run("lake", Down, fog=True, **options))
    assert run("lake", Down, **options).steps[0].unproved["certain"]


def test_an_open_quiz_on_the_site_draws_no_world(monkeypatch):
    monkeypatch.setattr("logicagent.render.html.page_of", lambda story, script: story)
    drawn = []
    for quizzed in "", "yes":
        story = cave.play(". . W\n. . G\nA . P", "", "cautious", "Forward", quizzed, "", "")["page"]
        cases = dict(case for frame in story["frames"] for case in frame.get("why_not", ()))
        drawn.append(any(cases.values()))
    assert drawn == [True, False]


class Hasty:
    def __init__(self):
        self.kb, self.x = KnowledgeBase("~P[1,1]"), 1

    def act(self, percept):
        self.kb.tell(f"{'' if percept.breeze else '~'}B[{self.x},1]")
        self.x += 1
        return None if self.kb.entails(f"P[{self.x},1]") else "Forward"


def test_an_own_agent_shows_its_sentences_its_questions_and_its_risk():
    methods = dict(vars(KnowledgeBase))
    trace = run("wumpus", Hasty)
    assert dict(vars(KnowledgeBase)) == methods
    assert [step.calls for step in trace.steps] == [
        [
            {"kb": 1, "told": ["¬P[1,1]", "¬B[1,1]"]},
            {"kb": 1, "ask": "entails", "query": "P[2,1]", "answer": "False"},
        ],
        [
            {"kb": 1, "told": ["B[2,1]"]},
            {"kb": 1, "ask": "entails", "query": "P[3,1]", "answer": "False"},
        ],
    ]
    assert "entails(P[3,1]) → False" in str(trace) and "[3,1] is not proved safe" in str(trace)
    assert "not proved safe" in latex.document(trace)


def test_the_calls_say_what_each_knowledge_base_held_when_it_was_asked():
    held = []

    class Juggler:
        def __init__(self):
            self.dice, self.facts, self.lasting = random.Random(1), [], KnowledgeBase("Z")

        def act(self, percept):
            self.facts.append(f"F{len(self.facts)}")
            self.lasting.tell(f"Z => G{len(self.facts)}")
            if len(self.facts) == 3:
                self.lasting.retract("Z")
            fresh, twin = KnowledgeBase(), self.lasting.copy()
            for fact in self.facts:
                fresh.tell(fact)
            twin.retract(f"Z => G{len(self.facts)}")
            twin.tell(f"~G{self.dice.randrange(5)}")
            for kb in self.dice.sample([fresh, twin, self.lasting], 3):
                kb.consistent()
                held.append({str(sentence.formula) for sentence in kb})
            return "TurnLeft" if len(self.facts) < 8 else None

    contents, rebuilt, told = {}, [], []
    for call in (call for step in steps_of(run("wumpus", Juggler)) for call in step.calls):
        before = contents.get(call.get("like", call["kb"]), set())
        contents[call["kb"]] = before - {*call.get("retracted", ())} | {*call.get("told", ())}
        told += call.get("told", ())
        rebuilt += [contents[call["kb"]]] if "ask" in call else []
    assert rebuilt == held
    assert told.count("F1") == 1  # though each new knowledge base is told it again


def test_a_question_to_another_method_is_shown():
    class Bookish:
        def act(self, percept):
            infer("dpll", "A; A => B", "B")

    assert "told   A\n         A ⇒ B\n  asked  infer(B) → entailed, by dpll\n" in str(
        run("wumpus", Bookish)
    )


def test_each_question_is_one_line_with_its_own_name_and_an_answer():
    class Curious:
        def act(self, percept):
            kb = KnowledgeBase("A; A => B; C")
            kb.read("A"), kb.steps("B"), kb.clash(), kb.retract("C")

    lines = ["asked  steps(B) → 2 steps", "asked  clash() → nothing", "erased C", "action"]
    assert "A ⇒ B\n  " + "\n  ".join(lines) in str(run("wumpus", Curious))


@pytest.mark.parametrize(("world", "cost"), [("wumpus", 1), ("grid", 44), ("lake", "")])
def test_the_cost_of_giving_up_is_told(world, cost):
    class Quitter:
        def act(self, percept):
            return None

    assert steps_of(run(world, Quitter))[-1].remark == (cost and f"giving up costs {cost}")


def test_a_risk_on_a_square_labelled_ok_says_whose_rules_it_is_by(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text(examples.text("cave") + "\n~P[3,1]", encoding="utf-8")
    text = " ".join(str(run("wumpus", axioms=path)).split())
    assert "The true rules do not give this OK. By them, [3,1] is not proved safe" in text
    frames = html.story(run("wumpus", axioms=path))["frames"]
    assert any("By them, [3,1] is not proved safe" in frame.get("risk", "") for frame in frames)


def test_an_answer_that_comes_of_a_contradiction_says_so():
    class Forgetful:
        kb = KnowledgeBase("Breeze <=> Pit")

        def act(self, percept):
            self.kb.tell("Breeze" if percept.breeze else "~Breeze")
            return "Forward" if self.kb.entails("~Pit") else None

    first, second = (step.calls[-1]["answer"] for step in run("wumpus", Forgetful).steps)
    assert first == "True" and "contradicts itself" in second


def test_a_subclass_of_the_knowledge_agent_shows_just_the_calls_that_it_adds():
    class Quiet(KnowledgeAgent):
        pass

    class Curious(KnowledgeAgent):
        def act(self, percept):
            action = super().act(percept)
            self.kb.verdict("P[3,1]")
            KnowledgeBase("A").entails("A")
            return action

    assert not any(step.calls for step in run("wumpus", Quiet).steps)
    trace = run("wumpus", Curious)
    asked = [[call["answer"] for call in step.calls if "ask" in call] for step in trace.steps]
    assert asked == [["unknown", "True"]] * 6 + [["entailed", "True"]] * 5
    assert [step.told for step in trace.steps] == [step.told for step in run("wumpus").steps]
    assert "B[1,1] ⇔ P[1,2] ∨ P[2,1]\n  [1,1] OK" in str(trace) and "told   A\n" in str(trace)


def test_an_action_that_is_not_the_plan_is_shown():
    class Stubborn(KnowledgeAgent):
        def act(self, percept):
            super().act(percept)
            return "Forward"

    with pytest.warns(InputWarning, match="known.action"):
        first, second = map(str, run("wumpus", Stubborn).steps)
    assert "action" not in first and "TurnLeft" in second and "action Forward" in second


def test_an_agent_that_raises_leaves_the_class_as_it_was():
    class Broken:
        def act(self, percept):
            KnowledgeBase("A").entails("A &")

    methods = dict(vars(KnowledgeBase))
    with pytest.raises(InputError):
        run("wumpus", Broken)
    assert dict(vars(KnowledgeBase)) == methods


def saved(events):
    return io.BytesIO("\n".join(tracefile.to_lines(events)).encode() + b"\n")


@pytest.mark.parametrize(("agent", "seed"), [(Hasty, None), (Drunkard, 3), ("cautious", 4)])
def test_a_saved_trace_explains_as_the_live_one(agent, seed):
    live = run("wumpus", agent, seed=seed)
    read = replace(live, events=list(tracefile.from_stream(saved(live), "trace")))
    assert str(read) == str(live)
    assert doubts(read.events[0], steps_of(read)) == doubts(live.events[0], steps_of(live))


@pytest.mark.parametrize(
    "fields",
    [
        {"unproved": {"square": "1,2"}},
        {"unproved": {"square": "1,2", "hazards": [], "world": {}}},
        {"gave_up": {"worlds": [{"hazards": []}]}},
        {"calls": [{"kb": "one"}]},
        {"hazards": {"1,2": "P"}},
        {"given": [1]},
        {"weak": {"1,2": {"missed": []}}},
    ],
    ids=str,
)
def test_a_malformed_explanation_is_refused(fields):
    start, first, *rest = run("wumpus")
    with pytest.raises(InputError, match=f'"{next(iter(fields))}" must be'):
        list(tracefile.from_stream(saved([start, first._replace(**fields), *rest]), "trace"))


@pytest.mark.parametrize(
    "options",
    [
        "wumpus --agent gambler --size 5x3 --pits 3 --no-own-stench --death-cost 0 --seed 2",
        "wumpus --agent dice:Dice --carry-out --wumpuses 2 --start 2,2",
        "wumpus --agent gambler --axioms cave.txt --set N=3 --size 3 --planner vi --death-cost 9",
        "lake --fog --agent dice:Skater",
        "grid",
    ],
)
def test_the_death_that_eval_names_is_replayed_by_its_command(cli, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cave.txt").write_text(examples.text("cave"), encoding="utf-8")
    agent = "class {}:\n    def act(self, percept):\n        return random.choice({!r})\n"
    moves = {"Dice": ["Forward", "TurnLeft"], "Skater": ["Up", "Down", "Left", "Right"]}
    source = "".join(agent.format(*pair) for pair in moves.items())
    (tmp_path / "dice.py").write_text(f"import random\n{source}")
    command = ["eval", *options.split(), "--episodes", 120]
    death = json.loads(cli(*command, "--format", "json").stdout)["first_death"]
    died, replay = cli(*command).stdout.partition("  died ")[2].splitlines()[:2]
    assert f"seed {death['seed']}," in died
    end = json.loads(cli(*replay.split()[2:], "--format", "jsonl").stdout.splitlines()[-1])
    assert [end["outcome"], end["score"], end["steps"]] == ["dead", death["score"], death["steps"]]
