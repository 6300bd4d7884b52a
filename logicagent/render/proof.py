"""A proof as JSON, LaTeX or a Graphviz drawing. Its text is `str(proof)`."""

import textwrap
from typing import Any

from logicagent.errors import printable
from logicagent.kb.proofs.proof import Proof
from logicagent.render.blocks import latex_writer
from logicagent.render.json_values import json_value


def as_json(proof: Proof) -> list[dict[str, Any]]:
    """For each line: its `number`, `formula`, `rule`, the numbers that it `cites`, and a `note`."""
    return [json_value(step) for step in proof]


def latex(proof: Proof) -> str:
    """A table, for the body of `latex_text.document`."""
    return latex_writer.latex([proof])


def dot(*proofs: Proof) -> str:
    """One drawing for `dot`, with an arrow from each cited line. What is given is shaded."""
    lines = ["digraph proof {", '  node [shape=box, style=rounded, fontname="sans-serif"];']
    for index, proof in enumerate(proofs, 1):
        for step in proof:
            label = r"\n".join(map(_dot_text, [f"{step.number}. {step.formula}", str(step.rule)]))
            shade = "" if step.cites else ', style="rounded,filled", fillcolor=gray92'
            lines.append(f'  p{index}_{step.number} [label="{label}"{shade}];')
            lines += [f"  p{index}_{cited} -> p{index}_{step.number};" for cited in step.cites]
    return "\n".join([*lines, "}"])


def _dot_text(text: str) -> str:
    """Graphviz reads backslashes and HTML entities in a label, and limits its length."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    rows = textwrap.wrap(printable(text), 60, max_lines=20, placeholder=" …")
    return r"\n".join(row.translate(escapes) for row in rows)
