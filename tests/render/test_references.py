"""Every reference in a printed trace is true, and looks back. The checker reads only the print."""

import re
from html import unescape

import pytest

from logicagent import run
from logicagent.render import html, latex
from logicagent.worlds.registry import world_class

LITERAL = r"¬?[A-Z]\w*(?:\[[^\]]*\])?"
CLAIM = rf"{LITERAL}(?: ∨ (?:…|{LITERAL}))*"
CLAIMS = rf"{CLAIM}(?:(?:, | and ){CLAIM})*"
PHRASE = re.compile(
    rf"(?:Suppose|Then|So|Either way,) (?P<supposed>{CLAIMS})"
    rf"|and still (?P<still>{CLAIMS})"
    rf"|(?P<claims>{CLAIMS})(?: and \d+ more)?(?: \(no short argument was found\))?, "
    r"(?P<how>because|by|shown at step \d+|shown above|as above|from above)"
)
REFERENCE = re.compile(r"\bshown (?:at|earlier)|\babove\b|\bbelow\b")


def checked(printed):
    """How many references there are. A claim is shown where it is concluded, not where it is
    cited, and what an argument supposes counts only inside that argument."""
    _, *parts = re.split(r"(?m)^Steps? (\d+)", printed)
    shown, count = {}, 0
    for number, part in zip(map(int, parts[::2]), parts[1::2]):
        text, here, supposed = " ".join(part.split()), shown.setdefault(number, set()), set()
        references = 0
        for found in PHRASE.finditer(text):
            claims = set(re.findall(CLAIM, found["supposed"] or found["still"] or found["claims"]))
            how = found["how"] or ""
            if found["supposed"]:
                supposed |= claims
            elif how in ("", "because", "by"):
                here |= claims
                supposed = set()
            else:
                references += 1
                if how.startswith("shown at"):
                    earlier = int(how.split()[-1])
                    there = shown.get(earlier, set()) if earlier < number else set()
                else:
                    there = supposed if how == "from above" else here
                assert claims <= there, f"step {number}: {found[0]}"
        assert references == len(REFERENCE.findall(text)), f"step {number} has one that is not read"
        count += references
    return count


WORLDS = "wumpus", "lake", "sutton", "amaze", "circular", "grid"
BARE = [(world, agent) for world in WORLDS for agent in world_class(world).agents]
DRAWN = [
    ("wumpus", {"size": 6, "pit_probability": 0.1}),
    ("wumpus", {"size": 5, "pit_probability": 0.1, "agent": "hybrid"}),
    ("wumpus", {"size": 5, "agent": "gambler"}),
    ("wumpus", {"size": 3, "agent": "optimal"}),
    ("wumpus", {"size": 6, "pit_probability": 0.05, "wumpuses": 2, "inference": "incremental"}),
    ("lake", {"size": 6, "fog": True}),
    ("sutton", {"size": 5, "trials": 2, "agent": "localizer"}),
    ("amaze", {"size": 7, "practice": 1}),
]


@pytest.mark.parametrize(("world", "agent"), BARE)
def test_each_agent_of_each_world(world, agent):
    options = {"size": 3, "seed": 4} if agent == "optimal" else {}
    options |= {"fog": True} if (world, agent) == ("lake", "cautious") else {}
    count = checked(str(run(world, agent, **options)))
    assert count > 10 or agent != "hybrid"


@pytest.mark.parametrize(("world", "options"), DRAWN)
def test_drawn_worlds(world, options):
    count = sum(checked(str(run(world, seed=seed, **options))) for seed in range(12))
    assert count > 0 or world in ("amaze", "sutton")  # whose grounds may all be repeated in place


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("L[2,1,1], shown at step 2", "L[2,1,1], shown at step 3"),
        ("¬W[1,2], shown at step 1", "¬W[1,2], shown at step 7"),
        ("L[1,2,6], shown above", "L[1,1,5], shown above"),
        ("¬S[2,1], shown above", "¬P[2,2], shown above"),  # which is concluded further down
        ("¬W[2,2], as above", "¬W[3,3], as above"),
        ("¬W[2,2], as above", "¬W[2,2], see above"),
    ],
)
def test_the_checker_finds_a_false_one(true, false):
    printed = str(run("wumpus", "hybrid"))
    with pytest.raises(AssertionError, match="step 7"):
        checked(printed.replace(true, false))


def test_a_step_on_its_own_refers_as_the_whole_run_does():
    whole = run("wumpus", "hybrid")
    assert all(str(step) in str(whole) for step in whole.steps)


@pytest.mark.parametrize(("world", "options"), DRAWN)
def test_each_line_in_latex_cites_earlier_ones(world, options):
    lines = re.findall(r"\$R_\{(\d+)\}\$: (.*)", latex.document(run(world, seed=1, **options)))
    assert [int(number) for number, _ in lines] == list(range(1, len(lines) + 1)) != []
    for number, rest in lines:
        assert all(int(cited) < int(number) for cited in re.findall(r"R_\{(\d+)\}", rest))


@pytest.mark.parametrize(("world", "options"), DRAWN)
def test_the_replay(world, options):
    """A step shows its work, and the reasons for a new label when its subject is chosen."""
    story, printed = html.story(run(world, seed=2, **options)), ""
    for number, frame in enumerate(story["frames"], 1):
        printed += f"\nStep {number} {frame.get('work', '')}"
        for _, labels in frame.get("labels", ()):
            for ground in (ground for _, grounds in labels for ground in grounds):
                printed += "".join(story["deductions"][ground]["words"])
    inline = re.sub(r"</?(span|code)[^>]*>", "", printed)
    count = checked(unescape(re.sub(r"<[^>]*>", " ", inline)))
    assert count > 0 or options.get("agent") != "hybrid"


def test_an_argument_that_differs_only_in_its_subject_is_given_once():
    spared = 0
    for seed in range(25):
        for step in run("wumpus", pits=3, seed=seed).steps:
            printed = str(step)
            arguments = {found["conclusion"]: found.get("argument") for found in step.derived}
            for claim, like in re.findall(r"¬(\S+), by the same argument as ¬(\S+)", printed):
                assert printed.index(f"Suppose {like}") < printed.index(f"¬{claim}, by the same")
                assert str(arguments[f"¬{like}"]).replace(like, claim) == str(
                    arguments[f"¬{claim}"]
                )
                spared += 1
    assert spared > 3
