"""The replay, in Chromium and Firefox."""

from html import escape
from itertools import product
from math import dist
from pathlib import Path

import pytest

pytest.importorskip("playwright")

from browsers import browser  # noqa: F401
from playwright.sync_api import expect
from replays import ODD, RUNS, odd_trace

from logicagent import run, tracefile
from logicagent.render import html
from logicagent.render.blocks import text
from logicagent.render.trace import Scene, layout
from logicagent.trace.events import End, Step

PROJECTOR, PHONE = {"width": 1024, "height": 768}, {"width": 390, "height": 844}
LAPTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def tab(browser):  # noqa: F811
    return browser.new_page()


@pytest.fixture
def chromium_only(tab):
    """For what Firefox cannot emulate, and for long tests of what no browser does its own way."""
    if tab.context.browser.browser_type.name != "chromium":
        pytest.skip("once is enough")


@pytest.fixture
def replay(tab, tmp_path):
    """Open a run's page. A script error, or a request for anything else, fails the test."""
    faults, path = [], tmp_path / "replay.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda each: each.url.startswith(path.as_uri()) or faults.append(each.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def load(events, step=1, screen=LAPTOP):
        path.write_text(events if isinstance(events, str) else html.page(events), encoding="utf-8")
        tab.set_viewport_size(screen)
        tab.set_default_timeout(15_000)
        tab.goto("about:blank")  # or a second page at the same address would not be loaded
        tab.goto(f"{path.as_uri()}#{step}")
        tab.wait_for_selector("#now h2")
        return tab

    yield load
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def square(page, name, panel="known"):
    return page.locator(f'.{panel} [data-square="{name}"]')


def texts(page, panel):
    pairs = "cells => cells.map(cell => [cell.dataset.square, cell.textContent])"
    return {at: text for at, text in page.locator(f".{panel} .cell").evaluate_all(pairs) if text}


def test_keys_buttons_and_slider(replay):
    page = replay(run("wumpus"))
    for key, counter in [
        ("ArrowLeft", "1 of 11"),
        ("ArrowRight", "2 of 11"),
        ("PageDown", "7 of 11"),
        ("ArrowLeft", "6 of 11"),
        ("PageUp", "2 of 11"),
        ("End", "the end"),
    ]:
        page.keyboard.press(key)
        assert page.inner_text("#counter") == counter
    assert "Score 989 after 11 actions" in page.inner_text("#now")
    page.fill("#slider", "6")
    page.keyboard.press("ArrowRight")  # once, though the slider has the focus
    assert page.inner_text("#counter") == "8 of 11"
    page.click("#later")
    page.keyboard.press(" ")
    expect(page.locator("#counter")).to_have_text("the end")


def test_knowledge_grows_beside_the_truth(replay):
    page = replay(run("wumpus"), step=7)
    assert texts(page, "known") == {"1,3": "W!", "1,2": "S", "2,2": "OK", "2,1": "B", "3,1": "P!"}
    assert texts(page, "truth")["2,3"] == "G"
    assert page.locator("#kb li").count() == 15
    page.keyboard.press("PageUp")
    assert texts(page, "known") == {"1,2": "OK", "2,2": "P?", "2,1": "B", "3,1": "P?"}
    assert page.locator("#kb li").count() == 11
    page.keyboard.press("t")
    assert texts(page, "truth") == {}
    assert "gold" not in page.inner_text("#legend")


def test_a_click_gives_the_reason_in_words_and_as_a_graph(replay):
    page = replay(run("wumpus"), step=9)
    square(page, "3,1").click()
    assert "¬P[2,2], since there is no breeze at [1,2]" in page.inner_text("#why .reasons")
    assert page.locator(".derived").all_inner_texts() == ["¬P[2,2]", "P[3,1]"]
    assert page.locator(".told").count() == 5
    square(page, "2,3").click()
    page.locator(".earlier", has_text="¬W[2,2]").click()
    assert page.locator(".derived").all_inner_texts() == ["¬W[2,2]"]
    page.keyboard.press("Shift+ArrowUp")
    assert page.inner_text("#why h2") == "[2,4]"
    assert "P[2,4] is not ruled out" in page.inner_text("#why")


def test_a_trace_without_reasons_says_how_to_get_them(replay):
    assert "--why" in replay(run("wumpus", why=False)).inner_text("#why")


def faults_of_layout(page):
    """What is cut off at the side, scrolls the window, is too small to read, or is empty."""
    return page.evaluate("""() => {
        const all = (selector) => [...document.querySelectorAll(selector)]
            .filter((each) => each.checkVisibility());
        const size = (each) => parseFloat(getComputedStyle(each).fontSize);
        return [
            ...all("html, main, section, .graph")
                .filter((each) => each.scrollWidth > each.clientWidth + 1),
            ...all("html").filter((each) => each.scrollHeight > innerHeight),
            ...all("section *, #legend *").filter((each) => each.innerText && size(each) < 10.5),
            ...all("section, figure").filter((each) => !each.querySelector(
                each.matches("section") ? "p, li, .blocks, .labelled" : ".cell *, .level")),
        ].map((each) => each.outerHTML.slice(0, 80));
    }""")


def in_view(page, selector):
    """Is all of it on the screen, with nothing on top?"""
    return page.locator(selector).last.evaluate("""element => {
        const {left, top, bottom} = element.getBoundingClientRect();
        const there = (y) => element.contains(document.elementFromPoint(left + 4, y));
        return there(top + 2) && there(bottom - 2);
    }""")


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.usefixtures("chromium_only")
def test_every_world_on_a_projector_and_a_phone(cli, replay, tmp_path, name):
    cli("run", *RUNS[name].split(), "-o", tmp_path / "trace.jsonl")
    events = list(tracefile.read(tmp_path / "trace.jsonl"))
    scene, steps = Scene(events[0]), [each for each in events if isinstance(each, Step)][:6]
    for step in steps:
        scene.apply(step)
    page = replay(events, step=len(steps), screen=PROJECTOR)
    known = texts(page, "known")
    for at in page.locator(".known .cell").evaluate_all("all => all.map(c => c.dataset.square)"):
        for label in scene.labels.get(at, ()):
            assert label in known.get(at, "") or (label == "OK" and at in scene.marks)
    assert page.locator(".level").count() == sum(map(len, scene.heat.values()))
    assert faults_of_layout(page) == []
    assert faults_of_layout(replay(events, step=len(steps), screen=PHONE)) == []


def test_a_world_with_no_map_lists_its_labels(replay):
    page = replay(run("riddle:Riddle"), step=2)
    assert page.locator(".cell").count() == 0 and page.is_hidden("#reveal")
    assert page.inner_text("#boards dl").split() == ["full", "2"]
    page.click("#boards .chip")
    assert "Coin[2], because" in page.inner_text("#why")


@pytest.mark.usefixtures("chromium_only")
def test_only_the_truth_shows_an_agent_that_is_lost(replay):
    page = replay(run("sutton", "localizer", trials=1))
    assert [page.locator(f".{each} .agent").count() for each in ("known", "truth")] == [0, 1]
    assert "at [1,4]" in page.inner_text("#now h2")
    page.keyboard.press("t")
    assert "at [1,4]" not in page.inner_text("#now h2")


def test_awkward_text_stays_text(replay):
    page = replay(odd_trace())
    assert page.title().startswith(ODD[:50])
    for part in "#now", "#why", "#kb", "#legend", ".known", ".truth", ".heat":
        assert ODD in page.text_content(part)
    page.click('.chip:has-text("__proto__")')
    page.keyboard.press("End")
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_run_of_no_steps(replay):
    start, *_ = run("wumpus")
    assert "gives up" in replay([start, End("stuck", 0, 0)]).inner_text("#now")


def test_a_long_conclusion_is_not_repeated_for_each_square_that_it_labels():
    story = html.story(run("sutton", "localizer", map="sutton"))
    assert any("…" in each["formula"] for each in story["deductions"])
    assert "Start[1,2] ∨ Start[1,3]" not in str(story["frames"])


@pytest.mark.usefixtures("chromium_only")
def test_a_large_cave_is_small_and_a_step_touches_few_squares(replay):
    episode = run("wumpus", size=32, seed=5, golds=0, pit_probability=0.02)
    assert episode.end.steps > 1000
    assert len(html.page(episode).encode()) < 2_000_000
    page = replay(episode, step=900)
    assert page.locator(".known .agent").count() == 1  # the view follows it
    page.keyboard.press("z")
    assert page.locator(".known .cell").count() == 32 * 32
    touched = page.evaluate("""() => {
        const watcher = new MutationObserver(() => {});
        watcher.observe(document.getElementById("boards"), {subtree: true, attributes: true});
        dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
        return new Set(watcher.takeRecords().map(record => record.target)).size;
    }""")
    assert 0 < touched < 30


def test_choosing_a_square_shows_its_backup(replay):
    page = replay(run("grid"))
    expect(page.locator("#why")).to_contain_text("North is best, so [1,1] is worth 0.7053.")
    assert texts(page, "heat")["1,1"] == ".71"  # and not .70, by way of .705
    square(page, "3,1", "heat").click()
    expect(page.locator("#why")).to_contain_text("West is best, so [3,1] is worth 0.6114.")


def test_sweeps_change_values_and_arrows_on_the_map(replay, cli):
    page = replay(
        cli("solve", "grid", "--step-reward", 0, "--gamma", 0.9, "--format", "html").stdout
    )
    square(page, "3,3", "heat").click()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert texts(page, "heat")["2,3"] == "→0.518"
    expect(page.locator("#why")).to_contain_text("East is best, so [3,3] is worth 0.7848.")
    page.keyboard.press("End")
    assert texts(page, "heat")["1,1"] == "S↑0.491"


def test_rounds_of_a_model_with_no_map(replay, cli, tmp_path):
    path = tmp_path / "day.csv"
    path.write_text("state,action,next_state,probability,reward\n<b>,nap,<b>,1,1\n<b>,go,z,1,5\n")
    page = replay(cli("solve", path, "--gamma", 0.5, "--method", "pi", "--format", "html").stdout)
    words = "The policy takes nap, so <b> is worth 2. For these values, go is best."
    expect(page.locator("#why")).to_contain_text(words)
    page.keyboard.press("End")
    expect(page.locator(".states .changed")).to_have_text("go")


def contrast(element):
    """The ratio of WCAG 2, between an element's text and its own background."""
    return element.evaluate("""element => {
        const style = getComputedStyle(element);
        const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        const light = [style.color, style.backgroundColor].map((colour) => {
            const pen = new OffscreenCanvas(1, 1).getContext("2d");
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
            const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => linear(c / 255));
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        });
        return Math.max(...light) / Math.min(...light);
    }""")


@pytest.mark.usefixtures("chromium_only")
def test_both_colour_schemes_are_legible(replay, cli):
    papers = set()
    for shown in run("wumpus"), cli("solve", "grid", "--format", "html").stdout:
        page = replay(shown, step=7)
        for scheme in "dark", "light":
            page.emulate_media(color_scheme=scheme)
            papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert min(map(contrast, page.locator("body, .cell:has(b)").all())) >= 4.5
    assert len(papers) == 2


def test_both_replays_work_in_a_sandboxed_frame(replay, cli):
    page = replay(run("wumpus"))
    for inner in html.page(run("wumpus")), cli("solve", "grid", "--format", "html").stdout:
        size = 'width="1200" height="700"'
        page.goto("about:blank")
        page.set_content(f'<iframe sandbox="allow-scripts" {size} srcdoc="{escape(inner)}">')
        frame = page.frame_locator("iframe")
        square(frame, "1,2", "cells").first.click()
        page.keyboard.press("ArrowRight")
        expect(frame.locator("#slider")).to_have_value("1")


@pytest.mark.usefixtures("chromium_only")
def test_the_localizer_shows_what_it_knows_now(replay):
    episode = run("sutton", "localizer", map="sutton", trials=2)
    assert [step.lost for step in episode.steps] == [True] * 3 + [False] * (episode.end.steps - 3)
    proved = text(layout.episode(episode)).split("Step 4 ")[1]
    assert "cannot tell" not in proved
    assert "  value" not in proved
    page = replay(episode, step=3)
    assert texts(page, "heat")
    page.keyboard.press("ArrowRight")
    assert texts(page, "heat") == {}
    assert page.inner_text("#now h2 small") == "at [2,2]"
    assert square(page, "2,2").locator(".agent").count() == 1


@pytest.mark.usefixtures("chromium_only")
def test_a_value_is_rounded_once_and_a_hole_is_named(replay):
    page = replay(run("lake", map="small", seed=1))
    assert texts(page, "heat")["1,4"] == ".45"  # 0.454743
    square(page, "2,3").click()
    assert "On this square: a hole." in page.inner_text("#why")


@pytest.mark.usefixtures("chromium_only")
def test_a_sign_is_named_only_with_the_truth(replay):
    episode = run("amaze", seed=7, practice=0)
    at, sign = next(each for each in episode.events[0].hidden.items() if each[1][0] == "T")
    page = replay(episode)
    square(page, at).click()
    assert f"The hidden truth: trap ({sign})." in page.inner_text("#why")
    page.keyboard.press("t")
    assert "trap" not in page.inner_text("#why")


@pytest.fixture(scope="module")
def large_cave():
    return html.page(run("wumpus", size=32, seed=5, golds=0, pit_probability=0.02, why=False))


@pytest.mark.usefixtures("chromium_only")
def test_showing_the_truth_keeps_the_agent_in_view(replay, large_cave):
    page = replay(large_cave, step="1-hidden")
    for step in 60, 200, 400:
        page.fill("#slider", str(step))
        page.keyboard.press("t")
        assert page.locator(".cell .agent").count() == 2
        page.keyboard.press("t")


def test_zooming_keeps_the_chosen_square_and_a_drag_moves_the_map(replay, large_cave):
    page = replay(large_cave)
    page.keyboard.press("z")
    lines = page.wait_for_selector(".tiny .cell").evaluate("c => getComputedStyle(c).boxShadow")
    assert "-1px -1px" in lines
    square(page, "25,20").click()
    page.keyboard.press("z")
    box = square(page, "25,20").bounding_box()
    x, y, side = box["x"] + 5, box["y"] + 5, box["width"]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 3 * side, y + side, steps=3)
    page.mouse.up()
    assert square(page, "22,21").bounding_box() == box
    assert page.get_attribute(".known .chosen", "data-square") == "25,20"


@pytest.mark.usefixtures("chromium_only")
def test_a_gamble_shows_whole_and_so_does_its_end(replay):
    page = replay(run("wumpus", "gambler", risk=True, seed=150), step=22)
    assert texts(page, "truth")["1,4"] == "PW"
    page.keyboard.press("ArrowRight")
    assert page.locator("#now").evaluate("now => now.scrollHeight <= now.clientHeight")
    assert page.locator("#now .labelled", has_text="weigh").locator(".labelled").count() > 1
    assert texts(page, "truth")["1,4"] == "PX"
    page.keyboard.press("ArrowRight")
    assert "(made at step 23)" in page.inner_text("#now")
    page.keyboard.press("End")
    assert "a dead wumpus" in page.inner_text("#legend")
    assert "a pit is on [1,4]" in page.inner_text("#now")


def test_the_true_map_changes_in_text_and_in_a_saved_trace(cli, tmp_path):
    cli("run", "wumpus", "--agent", "gambler", "--seed", 150, "-o", tmp_path / "run.jsonl")
    before, after = cli("render", tmp_path / "run.jsonl", "--reveal").stdout.split("Step 23 ")
    after = after.split("Step 31 ")[0]  # which draws a possible world too
    assert ("PW" in before, "PX" in before) == (True, False)
    assert ("PW" in after, "PX" in after) == (False, True)


@pytest.mark.usefixtures("chromium_only")
def test_an_agent_that_gives_up_has_no_plan(replay):
    page = replay(run("lake", fog=True, map="small", seed=1), step=4)
    assert "plan" in page.locator("#now .labelled > b").all_inner_texts()
    page.keyboard.press("ArrowRight")
    assert "gives up" in page.inner_text("#now")
    assert "plan" not in page.locator("#now .labelled > b").all_inner_texts()
    assert texts(page, "heat") == {}


def test_a_reload_keeps_the_step_and_the_truth_hidden(replay):
    page = replay(run("wumpus"), step=6)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("t")
    square(page, "3,1").click()
    page.wait_for_url(lambda url: url.endswith("#7-hidden@3,1"))
    page.reload()
    expect(page.locator("#counter")).to_have_text("7 of 11")
    assert page.locator(".truth").count() == 0
    assert page.get_attribute(".chosen", "data-square") == "3,1"


def test_the_keyboard_keeps_its_place(replay):
    page = replay(run("wumpus"), step=7)
    page.locator(".chip").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator('.chip[aria-pressed="true"]', has_text="[3,1]")).to_be_focused()
    page.click("#keys summary")
    expect(page.locator("#keys dl")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#keys dl")).to_be_hidden()


def framed(page, inner):
    """A replay in a page that keeps its messages in `heard`, and can `say` its own."""
    page.goto("about:blank")
    page.set_content(f"""<script>
        var heard = [], say = (message) => frames[0].postMessage(message, "*");
        onmessage = ({{data}}) => heard.push(data);
        </script><iframe sandbox="allow-scripts" width=1200 height=700 srcdoc="{escape(inner)}">""")
    page.wait_for_function("heard[0]?.ready")
    return page.frame_locator("iframe")


def answer(page, act):
    page.evaluate("heard.length = 0")
    act()
    page.wait_for_function("heard.length")
    return page.evaluate("heard[0]")


def test_a_page_sets_the_view_and_hears_of_changes(tab):
    frame = framed(tab, html.page(run("wumpus")))
    view = {"step": 6, "square": "3,1", "truth": False}
    assert answer(tab, lambda: tab.evaluate("say", {"view": view})) == {"view": view, "echo": True}
    assert frame.locator(".truth").count() == 0
    assert frame.locator("#why h2").inner_text().startswith("Why [3,1] is")
    pressed = answer(tab, lambda: tab.evaluate("say", {"key": "Home"}))
    assert pressed == {"view": {"step": 0, "square": "", "truth": False}, "echo": False}
    assert answer(tab, square(frame, "4,4").click)["view"]["square"] == "4,4"
    assert answer(tab, lambda: tab.keyboard.press("q")) == {"key": "q", "shiftKey": False}


def test_a_blind_replay_leaves_the_keys_to_the_game(tab):
    frame = framed(tab, html.page(run("wumpus")))
    view = {"step": 3, "truth": True, "blind": True, "keys": [["G", "grab"]]}
    assert not answer(tab, lambda: tab.evaluate("say", {"view": view}))["view"]["truth"]
    frame.locator("#keys summary").click()
    listed = frame.locator("#keys dl").inner_text()
    assert "grab" in listed and "one step" not in listed and "truth" not in listed
    for key in "t", "ArrowRight", "ArrowUp", "End":
        assert answer(tab, lambda key=key: tab.keyboard.press(key))["key"] == key
    assert frame.locator("#now h2").inner_text().startswith("Step 4")
    assert frame.locator(".truth, footer:visible, #reveal:visible").count() == 0


def test_nothing_names_a_hidden_thing_while_the_truth_is_hidden(replay):
    episode = run("wumpus", "gambler", seed=150)
    page = replay(episode, step="31-hidden@1,4")
    for _ in "the last move", "the end":
        assert not any(words in page.text_content("main") for words in ("is on [1,4]", "truth"))
        page.keyboard.press("ArrowRight")
    page.keyboard.press("t")
    assert "a pit is on [1,4]" in page.inner_text("#now")


@pytest.mark.usefixtures("chromium_only")
def test_the_choice_does_not_start_from_a_hidden_agent(replay):
    episode = run("circular", seed=1, kappa=30, gamma=0.5, agent="qmdp")
    step = next(step for step in episode.steps if tuple(step.at) != (1, 1))
    page = replay(episode, step=f"{step.step}-hidden")
    page.keyboard.press("Shift+ArrowRight")
    assert page.get_attribute(".chosen", "data-square") == "2,1"


@pytest.mark.parametrize("step", ["7", "7-hidden"])
@pytest.mark.parametrize("screen", [PHONE, {"width": 390, "height": 600}, PROJECTOR])
def test_the_map_and_the_step_are_in_view_together(replay, screen, step):
    page = replay(run("wumpus"), step, screen)
    for part in ".known .cells", "#now h2", "#now .labelled", "#forward":
        assert in_view(page, part), part
    square(page, "3,1").click()
    assert in_view(page, ".known .cells") and in_view(page, "#why h2")
    page.keyboard.press("ArrowRight")
    assert in_view(page, "#now h2")


def test_panels_scroll_by_keyboard_and_start_afresh(replay):
    page = replay(run("sutton", "localizer"), step=2, screen={"width": 800, "height": 480})
    for panel in "kb", "why":
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == panel:
                break
        page.keyboard.press("ArrowDown")
        page.wait_for_function("() => document.activeElement.scrollTop >= 30")
    page.keyboard.press("PageUp")
    assert page.inner_text("#counter").startswith("1 of")
    page.wait_for_function("() => kb.scrollTop + why.scrollTop < 20")


def test_a_world_has_only_the_parts_that_it_fills(replay):
    page = replay(run("circular", seed=1, kappa=30, gamma=0.5, agent="qmdp"))
    assert page.locator("figcaption b").all_text_contents() == ["The hidden truth", "belief"]
    assert page.is_hidden("#kb") and "label" not in page.inner_text("#why")
    page = replay(run("grid"))
    assert page.locator("figcaption b").all_text_contents() == ["The map", "value"]
    assert page.is_hidden("#reveal")


@pytest.mark.parametrize("screen", [PHONE, PROJECTOR])
def test_a_backup_reads_the_map_of_the_last_sweep(replay, cli, screen):
    solved = cli("solve", "grid", "--step-reward", 0, "--gamma", 0.9, "--format", "html")
    page = replay(solved.stdout, "4@3,3", screen)
    assert page.locator("figcaption b").all_inner_texts() == ["Sweep 2", "Sweep 3"]
    assert (texts(page, "before")["3,3"], texts(page, "heat")["3,3"]) == ("0.720", "→0.785")
    assert "0.1 × (0 + 0.9 × 0.72)" in page.inner_text("#why")
    read = page.locator(".before .evidence").evaluate_all("all => all.map(c => c.dataset.square)")
    assert sorted(read) == ["2,3", "3,2", "4,3"]
    assert in_view(page, ".before .cells") and in_view(page, ".heat .cells")
    assert faults_of_layout(page) == []


def test_a_table_has_the_last_sweep_too(replay, cli, tmp_path):
    path = tmp_path / "nap.csv"
    path.write_text("state,action,next_state,probability,reward\nbed,nap,bed,1,1\n")
    page = replay(cli("solve", path, "--gamma", 0.5, "--format", "html").stdout, step=4)
    assert page.locator(".states td").all_inner_texts() == ["bed", "1.5", "1.75", "nap"]


def possible_world(page):
    """The pits and the wumpuses of the world that is drawn for the chosen square."""
    cells = {tuple(map(int, at.split(","))): text for at, text in texts(page, "possible").items()}
    return [{at for at, text in cells.items() if sign in text} for sign in "PW"]


@pytest.mark.usefixtures("chromium_only")
def test_each_square_in_doubt_has_a_world_that_fits_the_percepts(replay):
    episode = run("wumpus")
    page = replay(episode, step="2-hidden")
    for x, y in product(range(1, 5), repeat=2):
        square(page, f"{x},{y}").click()
        pits, wumpuses = possible_world(page)
        if (x, y) in [(1, 1), (2, 1), (1, 2)]:
            assert page.locator(".possible").count() == 0
            continue
        assert f"[{x},{y}] is not proved safe" in page.inner_text("#why")
        assert (x, y) in pits | wumpuses and len(wumpuses) == 1
        for step in episode.steps[:2]:
            beside = [any(dist(step.at, at) <= 1 for at in kind) for kind in (wumpuses, pits)]
            assert beside == list(map(bool, step.percept[:2]))


def test_an_own_agent_shows_its_calls_and_its_risk(replay, cli, tmp_path, monkeypatch):
    (tmp_path / "rash.py").write_text(
        "from logicagent import KnowledgeBase\n"
        "class Rash:\n"
        "    def act(self, percept):\n"
        "        KnowledgeBase('Sunny').entails('Lucky')\n"
        "        return 'Forward'\n"
    )
    monkeypatch.chdir(tmp_path)
    shown = cli("run", "wumpus", "--agent", "rash:Rash", "--format", "html").stdout
    page = replay(shown, "2-hidden", PHONE)
    for words in "entails(Lucky) → False", "[3,1] is not proved safe":
        assert words in page.inner_text("#now")
    assert page.get_attribute(".known .unproved", "data-square") == "3,1"
    assert (3, 1) in possible_world(page)[0]
    assert faults_of_layout(page) == []


def test_the_end_says_why_the_agent_went_no_further(replay):
    page = replay(run("wumpus", seed=4), step=99)
    assert "Not proved safe: [1,2], [2,1]" in page.inner_text("#now")
    assert in_view(page, "#now table")


@pytest.mark.usefixtures("chromium_only")
def test_a_hard_step_is_argued(replay):
    episode = run("wumpus", size=8, seed=3)
    step, at = next(
        (step.step, at)
        for step in episode.steps
        for deduction in step.derived
        for at, why in step.why.items()
        if deduction.get("argument") and any(deduction["conclusion"] in x for x in why.values())
    )
    reasons = replay(episode, f"{step}@{at}").inner_text("#why .reasons")
    assert "Suppose" in reasons and "impossible" in reasons


@pytest.mark.usefixtures("chromium_only")
def test_a_target_for_exploring_has_no_false_backup(replay):
    page = replay(run("lake", fog=True), "3@2,3")
    assert "a target for exploring" in page.inner_text("#why")
    assert page.locator(".backup").count() == 0
    square(page, "1,2").click()
    assert page.locator(".backup").count() == 1


def test_a_trace_of_the_first_version_can_be_stepped_through(replay):
    events = list(tracefile.read(Path(__file__).parents[1] / "trace_version_1.jsonl"))
    page = replay(events)
    for step in events[1:-1]:
        assert page.inner_text("#now h2").startswith(f"Step {step.step}")
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#counter") == "the end"


def test_a_proved_hazard_has_its_world_on_request(replay):
    page = replay(run("wumpus"), "7@1,3")
    assert page.locator(".possible").count() == 0
    page.click("#why >> text=Draw a possible world")
    assert possible_world(page)[1] == {(1, 3)}
