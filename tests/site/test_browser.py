"""The site's three places, in a browser."""

import json
import random
import re
import zlib
from base64 import b64decode
from itertools import combinations
from threading import Event

import pytest

pytest.importorskip("playwright")

from click.testing import CliRunner
from playwright.sync_api import expect
from pysat.solvers import Solver
from sites import PATIENCE, enter, go, link, settled, visit

from logicagent.cli import cli


def replay(tab):
    return tab.frame_locator("main:not([hidden]) iframe:last-child")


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
    expect(replay(tab).locator("figure")).to_have_count(1)  # no true map
    assert "P?" not in replay(tab).locator("#boards").inner_text()
    tab.locator("fieldset", has_text="[2,2]").get_by_label("P?").check()
    tab.locator("fieldset", has_text="[3,1]").get_by_label("OK").check()
    tab.click("#quiz button")
    marks = settled(tab).locator("#game h4").all_inner_texts()
    assert marks == ["[2,2] Right: P?.", "[3,1] No, the answer is P?."]
    assert "P?" in replay(tab).locator("#boards").inner_text()
    tab.keyboard.press("w")
    assert "-1002" in settled(tab).inner_text("#game")
    expect(replay(tab).locator("figure")).to_have_count(2)


def test_proofs(tab):
    assert verdict(visit(tab, place="logic", task="check")) == "correct"
    enter(tab, "proof", "1. A => B  premise\n2. B  premise\n3. A  MP 1, 2")
    assert verdict(tab) == "wrong" and tab.evaluate("`${getSelection()}`") == "3. A  MP 1, 2"


def test_an_error_selects_its_place(tab):
    enter(visit(tab, place="logic"), "sentences", "A\nB & | C")
    expect(tab.locator(".error")).to_contain_text("Line 2, column 5")
    assert tab.evaluate("`${getSelection()}`") == "|"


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


def test_a_puzzle_is_one_click_away_and_can_be_undone(tab):
    visit(tab, place="logic", sentences="Mine")
    tab.get_by_role("button", name="zebra").click()
    assert "zebra" in settled(tab).locator("#evidence table").first.inner_text()
    tab.click("#undo")
    expect(tab.locator("[name=sentences]")).to_have_value("Mine")
    tab.check("[value=plan]")
    tab.get_by_role("button", name="hanoi").click()
    assert "Move[3,c,3]" in settled(tab).inner_text("#evidence")


def test_stop(tab):
    go(tab, link({"place": "logic", "sentences": written(pigeonholes(14)), "query": ""}))
    tab.click("#stop")
    expect(tab.locator(".error")).to_have_text("The search was stopped. Try again")
    assert verdict(enter(tab, "sentences", "A\nB")) == "consistent"


@pytest.fixture
def unloaded(context, server):
    """A new page, whose Python does not arrive."""
    server.hold, page = Event(), context.new_page()
    page.goto(server.url)
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    server.hold.set()
    server.hold = None


def test_the_opening_views_need_no_python(unloaded, server):
    tab = unloaded
    expect(replay(tab).locator("#why")).to_contain_text("OK", timeout=PATIENCE)
    assert tab.inner_text("#status") == "Loading Python" and tab.is_visible("#progress")
    tab.check("[value=planning]")
    expect(replay(tab).locator("#why")).to_contain_text("[", timeout=PATIENCE)
    tab.check("[value=logic]")
    assert verdict(settled(tab)) == "entailed"
    server.hold.set()
    expect(tab.locator("#status")).to_contain_text("stopped", timeout=PATIENCE)


def test_work_survives_a_reload_and_another_link(unloaded):
    tab = unloaded
    tab.wait_for_selector("iframe")
    tab.check("[value=logic]")
    tab.fill("[name=sentences]", "Mine ∧ Ünïcode")
    tab.reload()
    expect(tab.locator("[name=sentences]")).to_have_value("Mine ∧ Ünïcode", timeout=PATIENCE)
    tab.click("#share")
    mine = tab.input_value("#notice input")
    go(tab, link({"place": "logic", "sentences": "Theirs"}))
    tab.fill("[name=sentences]", "Theirs, changed")
    tab.click("text=Back to your own")
    expect(tab.locator("[name=sentences]")).to_have_value("Mine ∧ Ünïcode", timeout=PATIENCE)
    tab.fill("[name=sentences]", "")
    go(tab, mine[mine.index("#") :])
    expect(tab.locator("[name=sentences]")).to_have_value("Mine ∧ Ünïcode")
