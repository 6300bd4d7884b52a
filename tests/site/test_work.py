"""A student's work in a browser: undo, tabs, links and storage. Python is held back throughout."""

# ruff: noqa: E501

import json
from threading import Event

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect
from sites import PATIENCE, copied, go, link, replay, settled, unpacked, visitor

from logicagent.teaching.proof_check.rules import RULES, SWEEPING

# From "Copy link" on the site of the first release.
RELEASED = {
    "axioms": "#1.eJwtjjEPgjAQhf_KpYOTISkxDkRNdGHtxsJS4dQmpUVp0aDy270rpsv33Uve61v0VjcoCtHoEcVadL5le-rQ3Ejv0UwTtnRJ2YjDglaf0f754h9dtJpEyZx8CNiTbAn1FV1I5TEYHwdOzcQDG0ZMzZIwrRciA36qdhWUoCCr3XIhOHIAGZe-jO94e1ZSwgrmSsranYh3-wPQH-ADKpfi-wPFcDzT",
    "game": "#1.eJwljrsKAjEQRX8lpJbAilhsZ6NtOpttxs0ogTzWPHY14r87E0lzzr2QOx-5OJhRjnKGFeVO-mjYKH2TPattDQ0FMfRyxUxyjmmDZChxcEPHEfE9Jl8dkOhhT54LLiRHQnhgKH2kFhtr5tY2HjowYp8YCPsVo1SCn57CVVyEFmoK_4TgxIVQ_OnLRt-3vz9rtzjQ",
    "grid": "#1.eJwdi0EOQEAMRa8itUQzhAXXsLWZ0EwmoWQkLMTd_UoX_e-1_6Fj9bPQYFs1aqCSgt82D-W4B-keT_mpASW5fVqAlWPXQpz7ekmCuKJVU7QjZzZFPSlnOVKFNP6OrXKLHPjq6P0AJXYiNA",
    "logic": "#1.eJwljj0OwjAMha8SZUZIrGxcgYWFxU3dYjU_JXYEFWJm54icBCdZbH_Pfk9-2dWDQ3u0Ps3k7M4K8KJY684yRsHokFU5A8VrrNX8Pl9zQdGDe8G86bJTQLmlUZGhIj4lg5KOa06Dx9ABnFCKLTM9-jJNSoe9ORmzZgzE2PQ2cXctFGu0fgTkgzbVRpomcsVL_QGBN9ViCQPmGqcwF-Tmf_8Bol5KdA",
    "exercise": "#1.eJwtzjsOwjAMBuCrRJkREgMLG1dgYWFxU7dYzaPELrRCzOwckZPgNCyRv9-xk6cdPTi0B-tTT85urAAPSpwxO2LUhDEKRoes8QkoXmI5zff9MWcUvXCbMC_arAoo19QqGQpxlgwqLcecGo-hApxQiuvO9KjN1Kl2W3M0ZswY6uv_iuvUQLGsvoOnlmTRpKWuIzd5KT9A4JLFKTSY1XtFPyGv068f5eFLxg",
}  # fmt: skip
FIELDS = """() => Object.fromEntries([...document.querySelectorAll("body [name]")]
    .filter(field => field.type !== "radio" || field.checked)
    .map(field => [field.name, field.type === "checkbox" && !field.checked ? "" : field.value]))"""


@pytest.fixture
def opened(browser, server):
    """Opens a new tab of one student's browser."""

    def new_tab(hash=""):
        tab = profile.new_page()
        tab.goto(server.url + hash)
        return loaded(tab)

    server.hold = Event()
    with visitor(browser, server) as profile:
        new_tab.profile = profile
        yield new_tab
    server.hold.set()
    server.hold = server.cut = None


def loaded(tab):
    tab.wait_for_selector("body[aria-busy=false]")
    return tab


def reloaded(tab):
    tab.reload()
    return loaded(tab)


def work(tab):
    return unpacked(copied(tab))


def sentences(tab):
    return tab.input_value("[name=sentences]")


def test_a_first_visit_needs_no_python_no_click_and_no_manual(opened, server):
    tab = opened()
    assert "Press" in tab.inner_text("#cave .lead")
    expect(replay(tab).locator("#now h2")).to_contain_text("Step 1", timeout=PATIENCE)
    assert tab.inner_text("#status") == "Loading Python" and tab.is_visible("#progress")
    settled(tab)
    for key, step in ("ArrowRight", 2), ("PageDown", 7), ("Home", 1):
        tab.keyboard.press(key)
        expect(replay(tab).locator("#now h2")).to_contain_text(f"Step {step}")
    tab.click("[value=planning]")
    settled(tab).keyboard.press("ArrowRight")  # a tab that was clicked does not keep the arrows
    expect(replay(tab).locator("#why")).to_contain_text("backup of")
    tab.check("[value=logic]")
    assert settled(tab).get_attribute("#evidence", "data-verdict") == "entailed"
    assert tab.locator("#evidence >> text=P31: entailed").count() == 1
    tab.check("[value=check]")
    tab.click("#logic >> text=The rules of proof")
    listed = {name.split(" (")[0] for name in tab.locator("#logic .forms th").all_inner_texts()}
    assert listed == RULES.keys() - set(SWEEPING)
    assert opened.profile.faults == []


def test_the_keyboard_reaches_every_control(opened):
    tab = opened("#logic")
    settled(tab).focus("[value=logic]")
    reached = []
    while "extra" not in reached and len(reached) < 40:
        tab.keyboard.press("Tab")
        reached.append(
            tab.evaluate("document.activeElement.name || document.activeElement.innerText")
        )
    wanted = ["Copy link", "task", "zebra", "sentences", "query", "Ask", "method", "extra"]
    assert [name for name in reached if name in wanted] == wanted
    tab.focus("[value=logic]")
    tab.keyboard.press("ArrowLeft")
    assert tab.is_visible("#cave")


def test_undo_loses_nothing_and_outlives_a_reload(opened):
    tab = opened("#logic")
    tab.fill("[name=sentences]", "Mine ∧ Ünïcode")
    tab.get_by_role("button", name="zebra").click()
    tab.fill("[name=sentences]", "Newer")
    reloaded(tab).click("#undo")
    assert sentences(tab) == "Mine ∧ Ünïcode" and tab.input_value("[name=query]") == "P31"
    tab.get_by_role("button", name="knights").click()
    tab.close()
    tab = opened()
    tab.click("#undo")
    seen = {sentences(tab)}
    while tab.is_enabled("#redo"):
        tab.click("#redo")
        seen.add(sentences(tab))
    assert {"Mine ∧ Ünïcode", "Newer"} <= seen


@pytest.mark.parametrize(("place", "field"), [("cave", "cave"), ("planning", "grid")])
def test_a_smaller_drawing_loses_no_square(opened, place, field):
    tab = opened(f"#{place}")
    drawn = tab.input_value(f"[name={field}]").split()

    def resize(side, size):
        tab.locator(f"#{place}").get_by_label(side).focus()
        for key in "Control+a", str(size), "Enter":
            tab.keyboard.press(key)
        rows = tab.input_value(f"[name={field}]").split("\n")
        assert len(rows if side == "Rows" else rows[0].split()) == size

    for side, size in ("Rows", 2), ("Columns", 2), ("Rows", len(drawn) // 4), ("Columns", 4):
        resize(side, size)
    assert tab.input_value(f"[name={field}]").split() == drawn
    resize("Columns", 1)
    reloaded(tab).click("#undo")
    assert tab.input_value(f"[name={field}]").split() == drawn


def test_two_tabs_never_mix_and_both_are_there_next_time(opened):
    first, second = opened(), opened()
    first.bring_to_front()
    first.click("#cave .board button")
    cave = first.input_value("[name=cave]")
    second.bring_to_front()
    second.check("[value=play]")
    second.click("[value=Forward]")
    game = work(second)
    assert game["cave"] != cave and game["moves"] == "Forward"
    first.bring_to_front()
    assert work(reloaded(first)).items() >= {"cave": cave, "moves": "", "mode": "watch"}.items()
    first.check("[value=logic]")
    first.fill("[name=sentences]", "Mine")
    first.close()
    second.close()
    tab = opened()
    assert sentences(tab) == "Mine"
    tab.check("[value=cave]")
    assert work(tab) == game
    tab.click("text=Open it")
    assert work(tab).items() >= {"cave": cave, "moves": ""}.items()


def test_a_link_leaves_the_students_own_work_alone(opened):
    tab = opened("#logic")
    tab.fill("[name=sentences]", "Mine")
    go(tab, link({"place": "logic", "sentences": "Theirs"}))
    tab.fill("[name=sentences]", "Theirs, changed")
    older = link({"place": "logic", "sentences": "Theirs, as the address still has it"})
    tab.evaluate("hash => history.replaceState(null, '', hash)", older)
    assert sentences(reloaded(tab)) == "Theirs, changed"
    tab.fill("[name=sentences]", "Theirs, changed again")
    tab.close()
    tab = opened()
    assert sentences(tab) == "Mine"
    tab.click("text=Open it")
    assert sentences(tab) == "Theirs, changed again"
    tab.click("#redo")
    go(tab, link({"place": "logic", "sentences": "Theirs"})).click("text=Back to your own")
    assert sentences(tab) == sentences(reloaded(tab)) == "Mine"


def test_the_address_follows_a_links_work_but_not_each_key(opened):
    tab = opened(link({"place": "logic", "sentences": ""}))
    calls = tab.evaluate(
        """async () => {
            const [field, replace] = [document.querySelector("[name=sentences]"), history.replaceState];
            const times = [];
            history.replaceState = (...given) => times.push(Date.now()) && replace.apply(history, given);
            for (let key = 0; key < 120; key++) {
                field.value += "A";
                field.dispatchEvent(new Event("input", { bubbles: true }));
                await new Promise(done => setTimeout(done, 5));
            }
            const before = location.hash;
            field.value += "!";
            field.dispatchEvent(new Event("input", { bubbles: true }));
            while (location.hash === before) await new Promise(done => setTimeout(done, 50));
            await new Promise(done => setTimeout(done, 1000));
            return times;
        }"""
    )
    assert unpacked(tab.evaluate("location.hash"))["sentences"] == "A" * 120 + "!"
    assert len(calls) <= 2 + (calls[-1] - calls[0]) / 100  # Safari allows 100 in 10 seconds


def test_links_of_the_first_release_open_with_the_same_work(opened):
    tab = opened()
    for name, hash in RELEASED.items():
        given, shown = unpacked(hash), work(go(tab, hash))
        if name == "exercise":
            assert shown.items() >= {"place": "practice", "kind": "validity", "number": "5"}.items()
            assert tab.evaluate(FIELDS).items() >= {"sentences": given["sentences"]}.items()
        else:
            assert given.keys() - shown.keys() <= {"kind", "difficulty", "number", "guess"}
            assert all(shown[field] == given[field] for field in given.keys() & shown.keys())
            fields = tab.evaluate(FIELDS)
            assert all(fields[field] == given[field] for field in fields.keys() & shown.keys())


def test_work_that_the_first_release_stored_is_there(opened):
    stored = {"place": "logic", "task": "check", "proof": "1. A  premise", "gamma": "0.9"}
    stored |= {"mode": "play", "moves": "Forward", "sentences": "Rain\nRain ⇒ Wet"}
    tab = opened()
    tab.evaluate(
        """text => {
            localStorage.clear();
            localStorage.setItem(`logicagent 1 ${location.pathname}`, text);
        }""",
        json.dumps(stored),
    )
    tab.close()
    tab = opened()
    assert tab.evaluate(FIELDS).items() | {("moves", "Forward")} >= stored.items()
    tab.fill("[name=proof]", "Newer")
    tab.check("[value=cave]")
    assert work(tab)["moves"] == "Forward"
    assert opened().input_value("[name=proof]") == "Newer"


def test_a_browser_that_stores_nothing_says_so(opened):
    opened.profile.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    tab = opened("#logic")
    tab.fill("[name=sentences]", "Mine")
    assert tab.is_visible("#unsaved") and work(tab)["sentences"] == "Mine"


def test_a_notice_covers_nothing_and_goes(opened):
    tab = opened("#logic")
    copied(tab)
    notice, main = (tab.locator(part).bounding_box() for part in ("#notice", "#logic"))
    assert notice["y"] + notice["height"] <= main["y"] + 1
    tab.fill("[name=query]", "A")
    assert not tab.is_visible("#notice")


@pytest.mark.parametrize("file", [".wasm", "stdlib.zip", "site.json", "state.js"])
def test_a_download_that_breaks_off_is_reported(opened, server, file):
    held, server.hold, server.cut = server.hold, None, file
    tab = opened.profile.new_page()
    tab.goto(server.url + link({"place": "logic", "query": "B11"}))
    said = tab.locator(".error:visible, #unloaded:visible")
    expect(said).to_contain_text("did not arrive", timeout=PATIENCE)
    assert "Loading" not in tab.inner_text("#status") and not tab.is_visible("#unserved")
    server.hold = held
