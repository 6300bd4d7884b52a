"""Practice, and a teacher's sheets, as a student does them in a browser."""

import json
import re

import pytest

pytest.importorskip("playwright")

from click.testing import CliRunner
from homework import write_homework
from playwright.sync_api import expect
from sites import PATIENCE, PHONE, copied, go, hosted, link, settled, unpacked, visit

from logicagent.cli import cli
from logicagent.grading import read_assignment

STUDENT = "Ann Lee"
SIGNS = "¬∧∨⇒⇔()"
KEEP_BLOBS = """() => {
    const create = URL.createObjectURL;
    window.blobs = {};
    URL.createObjectURL = (blob) => { const url = create(blob); blobs[url] = blob; return url; };
}"""
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("host")) as server:
        server.homework = write_homework(tmp_path_factory.mktemp("marked"))
        warm_up = write_homework(tmp_path_factory.mktemp("practice"), "Warm-up")
        options = "-o", server.folder, "--sheet", server.homework, "--practice", warm_up
        assert CliRunner().invoke(cli, ["site", *map(str, options)]).exit_code == 0
        yield server


def press(part, words):
    part.get_by_role("button", name=words, exact=True).click()


def choose(part, group, value):
    part.locator(f'[role=radiogroup][aria-label="{group}"] [value="{value}"]').check()


def put(part, kind, line):
    """Enter one line of a key, with whatever the page offers for it."""
    if kind in ("entailment", "validity"):
        choose(part, "Your answer", line)
    elif kind == "model":
        for literal in line.split(", "):
            choose(part, f"{literal.strip('~')} =", "false" if "~" in literal else "true")
    elif kind == "count":
        part.locator("input").fill(line)
    elif kind == "values":
        name, value = line.rsplit(" ", 1)
        part.locator(f'input[aria-label="{name}"]').fill(value)
    elif part.locator(".palette").count():
        square, *values = line.split()
        part.locator(f'[type=radio][aria-label^="{square}"]').check()
        for value in values:
            part.locator(f'.palette [value="{value}"]').click()
    else:
        choose(part, *line.rsplit(" ", 1))


def answer(part, kind, key):
    if kind == "translation":
        part.locator("input").click()
        for piece in key.split():
            press(part, piece) if piece in SIGNS else part.page.keyboard.type(piece)
    elif kind in ("cnf", "dnf", "proof", "axioms", "manual"):
        part.locator("textarea").fill(key)
    else:
        for line in key.split("\n"):
            put(part, kind, line)


def on_sheet(tab, name):
    return tab.locator(f'article section[aria-label="{name}"]')


def download(anchor, path):
    """Firefox's driver does not report a download, so there the file is read from the page."""
    assert anchor.get_attribute("download") == path.name
    path.parent.mkdir(exist_ok=True)
    if anchor.page.context.browser.browser_type.name == "firefox":
        path.write_text(anchor.evaluate("link => blobs[link.href].text()"), encoding="utf-8")
    else:
        with anchor.page.expect_download() as started:
            anchor.click()
        started.value.save_as(path)


def hint(part, words, title):
    press(part, words)
    box = part.locator(".hint:not(.earlier)", has_text=title)
    return box.inner_text()


def test_a_sheet_is_filled_in_over_a_reload_and_earns_full_marks(tab, server, tmp_path):
    items = read_assignment(server.homework).questions
    typed = [item for item in items if not item.sample.needs_file]
    go(tab, "#sheet")
    expect(on_sheet(tab, "q2")).to_contain_text("Give your id")
    expect(on_sheet(tab, "q15")).to_contain_text("Write the file agent.py yourself")
    tab.fill("[name=student]", STUDENT)
    tab.keyboard.press("Enter")
    for done, item in enumerate(typed):
        if done == 11:
            tab.reload()
        part = on_sheet(tab, item.name).locator(".question")
        part.wait_for()
        answer(part, item.sample.kind, item.exercise(STUDENT).key() or "It cannot see.")
    expect(on_sheet(tab, "q8").locator(".read-back")).to_contain_text("Lit ⇒ On")
    paper = tab.locator("article")
    assert not re.search("[✓✗]|Check|Hint", settled(tab).locator("#sheet").inner_text())

    tab.evaluate(KEEP_BLOBS)
    on_sheet(tab, "q8").locator("input").fill("Lit => On &")
    press(paper, "Save my answers")
    expect(paper.locator(".summary")).to_contain_text("q8 cannot be read")
    on_sheet(tab, "q8").locator("input").fill("Lit => On")
    expect(paper.locator(".summary a")).to_have_count(0)
    press(paper, "Save my answers")
    expect(paper.locator(".summary")).to_contain_text("alarm.txt, agent.py, and dpll.py")
    expect(paper.locator(".summary :is(.error, .warning)")).to_have_count(0)
    for name in "answers.txt", "alarm.txt":
        download(paper.get_by_role("link", name=f"Download {name}"), tmp_path / "ann" / name)

    options = "grade", server.homework, tmp_path / "ann", "--format", "json", "-o", tmp_path / "m"
    assert CliRunner().invoke(cli, list(map(str, options))).exit_code == 0
    (student,) = json.loads((tmp_path / "m").read_text("utf-8"))["students"]
    lost = {one["name"]: one["status"] for one in student["questions"] if one["status"] != "right"}
    assert lost == {"q14": "held", "q15": "missing", "q16": "missing"}


def test_a_sheet_for_practice_marks_at_once_and_keeps_a_tally(tab):
    visit(tab, place="sheet", assignment="Warm-up")
    part = on_sheet(tab, "q8")
    answer(part, "translation", "On ⇒ Lit")
    press(part, "Check")
    expect(part.locator(".verdict")).to_contain_text("reversed implication")
    part.locator("input").fill("Lit => On")
    expect(part.locator(".verdict")).to_be_empty()
    part.locator("input").press("Enter")
    expect(part.locator(".verdict")).to_contain_text("Right.")

    part = on_sheet(tab, "q18")  # whose model was in a file
    hint(part, "Hint", "Where to look"), hint(part, "Show next step", "The next step")
    worked = hint(part, "Show the answer", "The worked answer")
    answer(part, "values", "\n".join(re.findall(r"(?m)^(?:Cool|Very warm) [\d.]+$", worked)))
    press(part, "Check")
    expect(part.locator(".verdict")).to_contain_text("does not count")
    expect(tab.locator("article .tally")).to_have_text("1 of 2 right")


def test_a_link_to_a_sheet_has_no_answers_and_leads_to_the_students_own(tab):
    visit(tab, place="sheet", assignment="Logical agents")
    tab.fill("[name=student]", STUDENT)
    on_sheet(tab, "q8").locator("input").fill("On | Lit")
    shared = copied(tab)
    assert unpacked(shared) == {"place": "sheet", "assignment": "Logical agents"}
    tab.select_option("[name=assignment]", "Warm-up")
    settled(go(tab, shared))
    expect(on_sheet(tab, "q8").locator("input")).to_have_value("On | Lit")
    assert not tab.is_visible("#borrowed")


@pytest.mark.parametrize("kind", ["cnf", "proof", "labels", "policy"])
def test_hints_alone_solve_a_problem(tab, kind):
    part = visit(tab, place="practice", kind=kind, number="3").locator("#practice .question")
    for _ in range(12):
        press(part, "Hint")
        if "right as it stands" in part.locator(".hint:not(.earlier)").inner_text():
            break
        step = hint(part, "Show next step", "The next step")
        if found := re.search("For (.*), a right answer is (.*)", step):
            put(part, kind, " ".join(found.groups()))
        else:
            press(part, "Take this step")
    press(part, "Check")
    expect(part.locator(".verdict")).to_contain_text("Right.")
    expect(tab.locator("#practice .tally output")).to_have_text("1 of 1 right")


def test_working_is_checked_as_it_is_typed_and_is_kept(tab):
    part = visit(tab, place="practice", kind="cnf").locator("#practice .question")
    work = part.locator(".statement div div").inner_text() + "\nA & ~A"
    part.locator("textarea").fill(work)
    expect(part.locator(".tick:visible")).to_have_text(["✓", "✗"])
    press(tab.locator(".picking"), "Next problem")
    expect(part.locator("textarea")).to_have_value("")
    press(tab, "Previous")
    expect(part.locator("textarea")).to_have_value(work)
    press(part, "Clear")
    expect(part.locator("textarea")).to_have_value("")
    press(tab.locator(".picking"), "Next problem")
    expect(tab.locator("#practice h2")).to_contain_text("number 2")
    part.locator("textarea").fill("B")
    press(tab, "Undo")
    expect(part.locator("textarea")).to_have_value(work)
    press(tab.locator(".picking"), "Next problem")
    expect(part.locator("textarea")).to_have_value("B")  # Undo took back the one answer alone


def test_an_answer_is_never_marked_on_a_problem_that_was_not_shown(tab):
    part = visit(tab, place="practice").locator("#practice .question")
    choose(part, "Your answer", "entailed")
    tab.evaluate(
        """() => {
            const number = Object.assign(document.querySelector("[name=number]"), { value: "7" });
            number.dispatchEvent(new Event("input", { bubbles: true }));
            document.querySelector("#practice .question .main").click();
        }"""
    )
    expect(tab.locator("#practice h2")).to_contain_text("number 7")
    expect(part.locator(".verdict")).to_be_empty()
    assert not part.locator(":checked").count() and not tab.is_visible("#practice .tally")


def test_a_cave_is_labelled_by_keyboard_on_a_phone(tab):
    screen = tab.viewport_size
    tab.set_viewport_size(PHONE)
    part = visit(tab, place="practice", kind="labels").locator("#practice .question")
    tab.locator(".picking .next").focus()
    while not tab.evaluate("document.activeElement.matches('.squares *')"):
        tab.keyboard.press("Tab")
    for key in "ArrowDown", "Tab", "Tab", "Space", "Tab", "Tab", "Enter":
        tab.keyboard.press(key)
    expect(part.locator(".squares b").nth(1)).to_have_text("P! W!")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    tab.set_viewport_size(screen)


@pytest.mark.parametrize(("kind", "task"), [("dpll", "Use DPLL"), ("cnf", "to CNF")])
def test_a_released_link_to_an_exercise_opens_one_of_its_kind(tab, kind, task):
    work = {"place": "logic", "task": "exercise", "difficulty": "medium", "number": "4"}
    settled(go(tab, link(work | {"kind": kind, "guess": "entailed"})))
    expect(tab.locator("#practice .statement")).to_contain_text(task)
    expect(tab.locator("#practice .verdict")).to_be_empty()
    remark = tab.get_by_text("is not the same problem")
    expect(remark).to_be_visible()
    press(tab, "Next problem")
    expect(remark).to_be_hidden()
