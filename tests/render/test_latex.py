import re
import shutil
import subprocess

import pytest
from replays import RUNS, odd_trace

from logicagent import KnowledgeBase, run
from logicagent.render import latex


def compiled(document, folder):
    """pdflatex's log."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    (folder / "trace.tex").write_text(document, encoding="ascii")
    command = "pdflatex", "-draftmode", "-halt-on-error", "-no-shell-escape", "trace.tex"
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1000:]
    return log


def test_every_world_compiles_and_fits_the_page(cli, tmp_path):
    preambles, bodies = [], []
    for arguments in RUNS.values():
        document = cli("run", *arguments.split(), "--format", "latex", "--reveal").stdout
        preamble, body, _ = re.split(r"\\(?:begin|end)\{document\}", document)
        preambles.append(preamble)
        bodies += body.split("\n% Step")[:3]  # two steps of each, as TikZ is slow
    whole = preambles[0] + "\n%".join([r"\begin{document}", *bodies, "\n\\end{document}"])
    assert "Overfull" not in compiled(whole, tmp_path)


def test_awkward_text_stays_text(tmp_path):
    document = latex.document(odd_trace(), reveal=True)
    assert r"\input" not in document
    assert r"5\% " in document
    assert "Missing character" not in compiled(document, tmp_path)


def test_each_derived_line_follows_from_those_it_cites():
    episode = run("wumpus")
    whole = next(each for each in episode.steps[0].told if each.startswith("exactly"))
    lines, derived = {}, 0
    item = r"\$R_\{(\d+)\}\$: (.*?)\\par"
    for number, line in re.findall(item, latex.document(episode), re.DOTALL):
        formula, _, reason = line.partition(r"\quad")
        formula = re.sub(r"\\ensuremath\{(\\\w+)\}", r"\1 ", formula).replace("$", "")
        lines[number] = whole if "exactly" in formula else formula
        if cited := re.findall(r"R_\{(\d+)\}", reason):
            assert KnowledgeBase(*(lines[each] for each in cited)).entails(lines[number])
            derived += 1
    assert derived > 10


def test_the_truth_is_drawn_only_when_asked_for():
    assert "{G}" not in latex.document(run("wumpus"))
    assert "at (1.5,2.5) {G}" in latex.document(run("wumpus"), reveal=True)
