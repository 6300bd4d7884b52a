"""The site's three places, in a browser."""

import json
import random
import re
import zlib
from base64 import b64decode
from itertools import combinations

import pytest

pytest.importorskip("playwright")

from click.testing import CliRunner
from playwright.sync_api import expect
from pysat.solvers import Solver
from sites import (
    LAPTOP,
    PATIENCE,
    PHONE,
    PROJECTOR,
    copied,
    enter,
    go,
    link,
    replay,
    settled,
    visit,
)

from logicagent.cli import cli
from logicagent.site import opening

SELECTED = "(({value, selectionStart: from, selectionEnd: to}) => value.slice(from, to))(document.activeElement)"  # noqa: E501
# What sticks out of the page or of its result, unless it says that it scrolls.
CUT_OFF = """() => [...document.querySelectorAll("main:not([hidden]) :is(table, .error, button)")]
    .filter(part => !part.closest(".wide, details:not([open])"))
    .filter(part => part.getBoundingClientRect().right > 1 +
        ((part.closest(".result") ?? document.body).getBoundingClientRect().right))
    .map(part => part.textContent)"""


def story(page):
    packed = re.search(r'id="story"[^>]*>([^<]*)', page)[1]
    return json.loads(zlib.decompress(b64decode(packed)))


def shown_story(tab):
    return story(tab.get_attribute("main:not([hidden]) iframe", "srcdoc"))


def verdict(tab, part="#evidence"):
    return tab.get_attribute(part, "data-verdict")


def command(*arguments):
    done = CliRunner().invoke(cli, list(map(str, arguments)))
    assert done.exit_code == 0, done.output
    return done.stdout


def pigeonholes(holes):
    numbers = [[pigeon * holes + n + 1 for n in range(holes)] for pigeon in range(holes + 1)]
    apart = [[-a, -b] for column in zip(*numbers) for a, b in combinations(column, 2)]
    return numbers + apart


def written(clauses):
    return "\n".join(" | ".join(f"{'~' * (n < 0)}X{abs(n)}" for n in each) for each in clauses)


def test_sizes_and_what_is_loaded(tab, server):
    expect(tab.locator("#status")).to_have_text("Ready", timeout=PATIENCE)
    sizes = {path.name: path.stat().st_size for path in server.folder.iterdir()}
    assert sum(size for name, size in sizes.items() if "numpy" not in name) <= 17e6
    assert sum(sizes.values()) <= 30e6
    visit(tab, place="logic", query="P22")
    visit(tab, place="cave", agent="gambler")
    assert not any("numpy" in path for path in server.asked)
    assert all(path.startswith("/my%20course/ai/") for path in server.asked)


@pytest.mark.parametrize("seed", range(6))
def test_episodes_equal_the_command_lines(tab, seed):
    agent, size = ["cautious", "gambler", "hybrid"][seed % 3], 4 + seed // 3
    visit(tab, place="cave", agent=agent, size=str(size))
    enter(tab, "seed", str(seed))
    options = "--seed", seed, "--size", size, "--agent", agent, "--format", "html"
    expected, shown = story(command("run", "wumpus", *options)), shown_story(settled(tab))
    assert shown["start"]["hidden"] == expected["start"]["hidden"]
    for frame in shown["frames"] + expected["frames"]:
        for drawn in "worlds", "why_not", "gave_up":  # builds of a solver find other models
            frame.pop(drawn, None)
    assert shown | {"start": None} == expected | {"start": None}


def test_answers_equal_the_command_lines(tab):
    rng, seen = random.Random(1), set()
    for number in range(20):
        clauses = [
            [rng.choice([n, -n]) for n in rng.sample(range(1, 5), 2)]
            for _ in range(2 + number // 2)
        ]
        text, query = written(clauses), written(clauses[:1]).split()[0]
        method = ["sat", "resolution", "dpll", "truth-table"][number % 4]
        asked = command("ask", "-t", text, "-q", query, "--method", method, "--format", "json")
        [expected] = json.loads(asked)["answers"]
        visit(tab, place="logic", sentences=text, query=query, method=method)
        assert verdict(tab) == expected["verdict"]
        if method == "sat":
            lines = tab.locator("#evidence td:nth-child(2)").all_inner_texts()
            assert lines == [each["formula"] for each in expected.get("proof", ())]
        seen.add(verdict(tab))
    assert seen == {"entailed", "refuted", "unknown", "inconsistent"}


@pytest.mark.parametrize("seed", range(4))
def test_sweeps_equal_the_command_lines(tab, seed):
    rng, method = random.Random(seed), ["vi", "pi"][seed % 2]
    rows = [" ".join(rng.choices([".", ".", ".", "#", "-1"], k=4)) for _ in range(2)] + ["S . . +2"]
    gamma, noise = str(rng.choice([0.8, 0.9])), str(rng.choice([0.1, 0.3]))
    visit(
        tab,
        place="planning",
        grid="\n".join(rows),
        gamma=gamma,
        noise=noise,
        solver=method,
        sweep="1",
    )
    options = "--map", "/".join(rows), "--gamma", gamma, "--noise", noise, "--method", method
    expected = story(command("solve", "grid", *options, "--format", "html"))["frames"]
    for shown, frame in zip(shown_story(tab)["frames"], expected, strict=True):
        assert shown["value"] == pytest.approx(frame["value"])
    replay(tab).locator(".cell").nth(9).click()
    expect(replay(tab).locator("#why")).to_contain_text("[2,1]")


def test_drawing_by_keyboard(tab):
    visit(tab, place="cave")
    tab.focus("#cave .board button")
    for key in "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter":
        tab.keyboard.press(key)
    assert shown_story(settled(tab))["start"]["hidden"]["2,1"] == "P"


def test_asking_follows_the_step_and_the_axioms(tab):
    assert (
        verdict(enter(visit(tab, place="cave", step="6"), "formula", "P31"), "#answer")
        == "entailed"
    )
    replay(tab).locator("#back").click()
    expect(tab.locator("#answer")).to_contain_text("At step 6, P[3,1] is unknown", timeout=PATIENCE)
    tab.evaluate("document.querySelector('#rules').open = true")
    enter(tab, "axioms", "~P11 & ~W11\nB11")
    assert "contradict" in str(shown_story(tab)["frames"][-1])


def test_playing_with_the_quiz(tab):
    visit(tab, place="cave", mode="play", quizzed="on", moves="Forward")
    expect(replay(tab).locator("#boards figure")).to_have_count(1)  # no true map
    assert "P?" not in replay(tab).locator("#boards").inner_text()
    tab.locator("fieldset", has_text="[2,2]").get_by_label("P?").check()
    tab.locator("fieldset", has_text="[3,1]").get_by_label("OK").check()
    tab.click("#quiz button")
    marks = settled(tab).locator("#game .headline")
    assert marks.all_inner_texts() == ["✓ [2,2] Right: P?.", "✗ [3,1] No, the answer is P?."]
    assert len(set(marks.evaluate_all("all => all.map(mark => getComputedStyle(mark).color)"))) == 2
    assert "P?" in replay(tab).locator("#boards").inner_text()
    assert "Forward" in replay(tab).locator("#keys").text_content()
    tab.keyboard.press("w")
    assert "-1002" in settled(tab).inner_text("#game")
    assert tab.inner_text("#total") == "1 of 2 right"
    expect(replay(tab).locator("#boards figure")).to_have_count(2)


def test_keys_pressed_after_a_death_are_no_moves(tab):
    visit(tab, place="cave", mode="play")
    tab.evaluate("for (let n = 0; n < 5; n++) document.querySelector('[value=Forward]').click()")
    assert settled(tab).inner_text("#score") == "Score -1002"
    tab.click("#back")
    assert settled(tab).inner_text("#score") == "Score -1"
    tab.click("#restart")
    tab.click("#undo")
    assert settled(tab).inner_text("#score") == "Score -1"


def test_a_finished_game_is_asked_at_the_step_on_show(tab):
    visit(tab, place="cave", mode="play", moves="Forward Forward", formula="B21")
    assert tab.inner_text("#answer .headline") == "At the end, B[2,1] is entailed."
    replay(tab).locator("#slider").fill("0")
    expect(tab.locator("#answer")).to_contain_text("At step 1, B[2,1] is unknown", timeout=PATIENCE)
    assert tab.locator("#answer table").count() == 2 and not tab.locator("#answer pre").count()


def test_a_link_brings_its_step_its_square_and_the_hidden_truth(tab):
    axioms = "~P11 & ~W11\nB11 <=> P12 | P21"
    visit(tab, place="cave", axioms=axioms, step="1")
    visit(tab, place="cave", axioms=axioms, step="0", formula="P12")
    assert tab.inner_text("#answer .headline") == "At step 1, P[1,2] is refuted."
    expect(replay(tab).locator("#now h2")).to_contain_text("Step 1")
    visit(tab, place="cave", step="6")
    replay(tab).locator("#reveal").click()
    replay(tab).locator('.known [data-square="3,1"]').click()
    expect(replay(tab).locator("#why")).to_contain_text("[3,1]")
    shared = copied(tab)
    visit(tab, place="cave")
    expect(replay(tab).locator("#boards figure")).to_have_count(2)
    settled(go(tab, shared))
    expect(replay(tab).locator("#now h2")).to_contain_text("Step 7")
    expect(replay(tab).locator("#why h2").first).to_contain_text("[3,1]")
    expect(replay(tab).locator("#boards figure")).to_have_count(1)
    expect(tab.locator("#cave .board")).to_be_hidden()  # which would show the truth
    replay(tab).locator("#reveal").click()
    expect(tab.locator("#cave .board")).to_be_visible()


@pytest.mark.parametrize(
    ("place", "field", "parts"),
    [("cave", "axioms", ["#cave .stage", "#answer"]), ("logic", "sentences", ["#evidence"])],
)
def test_a_verdict_is_dimmed_while_its_text_differs(tab, place, field, parts):
    visit(tab, place=place, **{field: "~P11"}, **({"formula": "P11"} if place == "cave" else {}))
    for text, count in ("P11", 1), ("~P11", 0):
        tab.fill(f"[name={field}]", text)
        assert [tab.locator(f"{part}.stale").count() for part in parts] == [count] * len(parts)


def test_a_proof_is_checked_as_it_is_typed(tab):
    assert verdict(visit(tab, place="logic", task="check")) == "correct"
    given = "Goal: B\n\n1. A => B  premise\n2. A  premise\n"
    for line, said in ("3. B &", "Line 3 cannot be read"), ("3. ~B  MP 1, 2", "Line 3 is wrong"):
        tab.fill("[name=proof]", given + line)
        assert settled(tab).inner_text("#evidence .headline").startswith(said)
        assert tab.text_content(".faulty") == line
    tab.press("[name=proof]", "Control+Enter")
    assert settled(tab).evaluate(SELECTED) == "3. ~B  MP 1, 2"
    tab.fill("[name=proof]", given + "3. B  MP 1, 2")
    assert verdict(settled(tab)) == "correct" and not tab.locator(".faulty").count()


def test_the_connectives_have_buttons(tab):
    visit(tab, place="logic", sentences="A", query="")
    tab.focus("[name=query]")
    for sign, letter in ("¬", "A"), ("∧", "B"):
        tab.locator("label:has([name=query]) button", has_text=sign).click()
        tab.keyboard.type(letter)
    tab.keyboard.press("Enter")
    assert settled(tab).inner_text("#evidence .headline") == "¬A ∧ B: refuted"


def test_a_new_answer_starts_at_its_top(tab):
    visit(tab, place="logic", **opening.EXAMPLES["puzzles"]["queens"])
    assert tab.evaluate("document.querySelector('#logic .sheet').scrollTop = 300")
    tab.select_option("[name=extra]", "more")
    assert settled(tab).locator("#evidence table").count() == 92
    assert tab.evaluate("document.querySelector('#logic .sheet').scrollTop") == 0


@pytest.mark.parametrize("screen", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_nothing_is_covered_or_cut_off(tab, screen):
    tab.set_viewport_size(screen)
    for field in "formula", "size", "seed":
        enter(visit(tab, place="cave"), field, "& " + "X" * 90)
        error, typed = (tab.locator(part).bounding_box() for part in (".error", f"[name={field}]"))
        assert error["y"] >= typed["y"] + typed["height"] and tab.evaluate(CUT_OFF) == []
    puzzles = opening.EXAMPLES["puzzles"]
    zebra = puzzles["zebra"] | {"extra": "entailed"}
    for work in zebra, puzzles["sudoku"], {"method": "truth-table"}, {"task": "plan"}:
        assert visit(tab, place="logic", **work).evaluate(CUT_OFF) == []
    frame = visit(tab, place="cave").locator("#cave iframe")
    assert frame.evaluate("it => it.getBoundingClientRect().bottom + scrollY") <= screen["height"]
    to_the_gold = "TurnLeft Forward TurnRight Forward TurnLeft Forward"
    visit(tab, place="cave", mode="play", moves=to_the_gold).evaluate("scrollTo(0, 0)")
    frame, grab = (tab.locator(part).bounding_box() for part in ("#cave iframe", "[value=Grab]"))
    assert grab["y"] + grab["height"] <= screen["height"]
    bottom = "part => part.getBoundingClientRect().bottom"
    assert replay(tab).locator("#now").get_by_text("Glitter").evaluate(bottom) <= frame["height"]
    tab.set_viewport_size(LAPTOP)


def test_an_error_selects_its_place(tab):
    enter(visit(tab, place="logic"), "sentences", "A\nB & | C")
    expect(tab.locator(".error:visible")).to_contain_text("Line 2, column 5")
    assert tab.evaluate(SELECTED) == "|"


def test_text_stays_text(tab):
    markup = "<img src=x onerror=alert(1)></script>"
    fields = tab.evaluate("[...document.querySelectorAll('main [name]')].map(each => each.name)")
    visit(tab, place="logic", sentences="A", query=markup)
    assert "<img src=x" in tab.inner_text(".error") and not tab.locator("img").count()
    visit(tab, place="cave", axioms=f"~P11  # {markup}", step="0")
    expect(replay(tab).locator("#kb")).to_contain_text(markup)
    for place in "cave", "logic":
        visit(tab, place=place, **dict.fromkeys(fields, markup))
        assert tab.locator(f"#{place} .error").count() and not tab.locator("img").count()


@pytest.mark.parametrize(
    ("hash", "message"),
    [
        (link({"query": "A | B"})[:-3], "cut off"),
        ("#1", "cut off"),
        (link({}, version=2), "another version"),
        (link({"sentences": "A" * 2_000_000}), "too large"),
        ("#1." + "A" * 40_000, "too large"),
    ],
    ids=["cut", "bare", "version", "inflated", "long"],
)
def test_a_bad_link_gets_a_message(tab, hash, message):
    go(tab, hash)
    assert message in tab.inner_text("#notice")


def test_more_than_2000_conflicts(tab):
    with Solver("minisat22", pigeonholes(7)) as solver:
        assert not solver.solve() and solver.accum_stats()["conflicts"] > 2000
    assert verdict(visit(tab, place="logic", sentences=written(pigeonholes(7)), query="")) == (
        "inconsistent"
    )


def test_a_puzzle_is_one_click_away(tab):
    visit(tab, place="logic")
    tab.get_by_role("button", name="zebra").click()
    assert "zebra" in settled(tab).locator("#evidence table").first.inner_text()
    tab.check("[value=plan]")
    tab.get_by_role("button", name="hanoi").click()
    assert "Move[3,c,3]" in settled(tab).inner_text("#evidence")


def test_a_hopeless_search_gives_way_and_does_not_start_again_unasked(tab):
    hopeless = written(pigeonholes(14))
    go(tab, link({"place": "logic", "sentences": hopeless, "query": ""}))
    tab.wait_for_selector("#stop")
    assert verdict(enter(tab, "sentences", "A\nB")) == "consistent"
    tab.fill("[name=sentences]", hopeless)
    tab.press("[name=sentences]", "Control+Enter")
    tab.click("#stop")
    expect(tab.locator(".error:visible")).to_contain_text("The search was stopped.")
    tab.reload()
    expect(tab.locator(".error:visible")).to_contain_text(
        "The search was stopped.", timeout=PATIENCE
    )
    tab.click("text=Try again")
    tab.wait_for_selector("#stop")
    tab.keyboard.press("Escape")
    assert not tab.is_visible("#stop")
