"""All that `solve` found for a tabular model, as text, JSON, a LaTeX document or a replay."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from logicagent.errors import printable
from logicagent.planning.tabular import Solution, Sweep
from logicagent.planning.tabular.model import Floats
from logicagent.render import blocks, policy
from logicagent.render.latex_text import document, escape
from logicagent.render.solved import sweeps
from logicagent.render.solved.layout import LakeMap, Layout, Map
from logicagent.render.solved.why import Why


@dataclass(frozen=True)
class Report:
    title: str
    facts: Mapping[str, Any]  # of the model, for JSON
    layout: Layout
    found: Solution
    progress: sweeps.Progress
    chances: Floats | None = None  # π(a | s) for each pair, if a given policy was evaluated
    why: Why | None = None
    compared: Sequence[Solution] = ()
    formula: Any = None  # the start's value, from sympy

    def text(self) -> Iterator[str]:
        layout, progress = self.layout, self.progress
        yield from (*textwrap.wrap(printable(self.title), 80), "")
        if isinstance(layout, Map):
            for words, sweep in progress.lines(draw_all=self.found.horizon is not None):
                yield words
                yield from [*policy.grid(layout, sweep), ""] if sweep else []
        elif progress.rows:
            yield blocks.text(progress.table())
        yield ("\n" if progress.rows else "") + policy.text(self.found, layout)
        if extras := self._extras():
            yield from ("", blocks.text(extras))
        if self.formula is not None:
            yield from ("", "Under this policy, for any γ, the start is worth")
            formula = str(self.formula).replace("**", "^").replace("*", "·").replace("/", " / ")
            yield textwrap.fill(
                formula, 80, initial_indent="  ", subsequent_indent="    ", break_long_words=False
            )

    def latex(self) -> str:
        layout, progress = self.layout, self.progress
        parts = [blocks.latex([blocks.Heading(self.title)])]
        if isinstance(layout, Map):
            for words, sweep in progress.lines(draw_all=self.found.horizon is not None):
                drawn = "\\\\*\n" + policy.tikz(layout, sweep) if sweep else ""
                parts.append(escape(words) + drawn)
            parts.append(policy.tikz(layout, self.found))
        else:
            tables = [
                *(progress.table() if progress.rows else ()),
                *policy.table(layout, self.found),
            ]
            parts.append(blocks.latex(tables))
        parts.append(blocks.latex([policy.verdict(layout, self.found), *self._extras()]))
        if self.formula is not None:
            parts += [r"Under this policy, for any $\gamma$, the start is worth $N / D$, where"]
            parts += map(_polynomial, "ND", self.formula.as_numer_denom())
        return document("\n\n".join(parts), r"\usepackage{tikz}")

    def html(self) -> str:
        from logicagent.render.html import page_of

        story = sweeps.story(self.title, self.progress, self.found, self.chances)
        if self.why:
            story["start"]["first"] = self.layout.key(self.why.state)
        return page_of(story, "sweeps.js")

    def json(self) -> dict[str, Any]:
        found, progress = self.found, self.progress
        fields = {**self.facts, "gamma": found.gamma} | self._figures(found) | self._values(found)
        values = map(self._values, progress.kept)
        extras = {
            "sweeps": [row | next(values, {}) for row in progress.rows],
            "why": self.why and self.why.json(),
            "methods": list(map(self._figures, self.compared)),
            "formula": self.formula is not None and str(self.formula),
        }
        return fields | {name: extra for name, extra in extras.items() if extra}

    def _values(self, found: Solution | Sweep) -> dict[str, Any]:
        """By the states' names. A lake's are lists by number, as its course has them."""
        layout, value, chosen = self.layout, found.value.tolist(), found.policy.tolist()
        if isinstance(layout, LakeMap):
            return {"value": value, "policy": chosen}
        deciding = filter(layout.decides, layout.states)
        return {
            "value": {layout.key(state): value[state] for state in layout.states},
            "policy": {layout.key(state): layout.action(chosen[state]) for state in deciding},
        }

    def _figures(self, found: Solution) -> dict[str, Any]:
        start = self.layout.start
        return {
            "method": found.method,
            **({} if start is None else {"start_value": float(found.value[start])}),
            **({} if found.horizon is None else {"horizon": found.horizon}),
            "iterations": found.iterations,
            "converged": found.converged,
            "error_bound": found.error_bound if isfinite(found.error_bound) else None,
            "seconds": found.seconds,
            **({"warning": found.warning} if found.warning else {}),
        }

    def _extras(self) -> list[blocks.Block]:
        extras = self.why.blocks() if self.why else []
        if self.chances is not None and ((self.chances > 0) & (self.chances < 1)).any():
            extras.insert(
                0, "The policy is random, so the actions shown are greedy for its values."
            )
        return [*extras, self._comparison()] if self.compared else extras

    def _comparison(self) -> blocks.Columns:
        start = self.layout.start
        first = "first value" if start is None else "start value"
        rows = [["method", "iterations", "seconds", first, "error bound", "converged"]]
        for each in self.compared:
            value, done = each.value[start or 0], "yes" if each.converged else "no"
            figures = f"{each.seconds:.3g}", f"{value:.9g}", f"{each.error_bound:.2g}"
            rows.append([each.method, f"{each.iterations:,}", *figures, done])
        return policy.columns(rows)


def _polynomial(name: str, expression: Any) -> str:
    """Inline and ragged, so that TeX may break it at any sign."""
    from sympy import latex

    terms: str = latex(expression.expand()).replace("γ", r"\gamma").replace(" + ", "\n+ ")
    return "{\\raggedright $" + f"{name} = " + terms.replace(" - ", "\n- ") + "$\\par}"
