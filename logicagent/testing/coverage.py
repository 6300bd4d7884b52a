"""The report of `pytest --kb-coverage`. As text it is Python, so that it can be pasted whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import Any
from zlib import crc32

from logicagent.errors import printable
from logicagent.kb.edits import Edit
from logicagent.testing.mutation import Check, Coverage, Rules, mutate
from logicagent.testing.recording import UNNAMED, Record, quoted
from logicagent.wording import counted, listing

_TESTS = 6  # that are printed for one line, unless it has a forall
_WIDTH = 80  # of a formula in a comment


class CoverageReport:
    def __init__(self, records: Sequence[Record]) -> None:
        # In one order, however the tests were shared out among processes.
        records = sorted(records, key=lambda record: record.test)
        self._first: dict[Rules, Record] = {}  # to use each knowledge base, by name if possible
        for record in sorted(records, key=lambda record: record.name == UNNAMED):
            self._first.setdefault(record.checks[0].rules, record)
        self.sentences = list(mutate(check for record in records for check in record.checks))
        self.vacuous = list(
            dict.fromkeys((r.test, r.vacuous) for r in records if r.vacuous is not None)
        )
        self.mutants = sum(sentence.mutants for sentence in self.sentences)
        self.killed = self.mutants - sum(len(sentence.survivors) for sentence in self.sentences)
        self.undecided = sum(sentence.undecided for sentence in self.sentences)
        self.sampled = any(sentence.sampled for sentence in self.sentences)

    @property
    def score(self) -> float:
        """The percentage of mutants that are killed. To test nothing scores 0."""
        return 100 * self.killed / self.mutants if self.mutants else 100.0 * bool(self.sentences)

    def as_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "sampled": self.sampled,
            "undecided": self.undecided,
            "sentences": list(map(_sentence_json, self.sentences)),
            "vacuous": [{"test": test, "query": str(query)} for test, query in self.vacuous],
        }

    def lines(self, every_test: bool = False) -> Iterator[str]:
        by_line: dict[object, list[Coverage]] = defaultdict(list)
        for sentence in self.sentences:
            rule = sentence.rule
            by_line[(rule.file, rule.line) if rule.file else rule].append(sentence)
        body = [row for group in by_line.values() for row in self._line(group, every_test)]
        if any("KnowledgeBase" in row for row in body):
            yield "from logicagent import KnowledgeBase"
        if self.killed < self.mutants:
            yield "from logicagent.testing import assert_consistent, assert_inconsistent"
        yield from body
        for test, query in self.vacuous:
            yield _comment(f"{test} is vacuous: the antecedent of {_short(query)} cannot hold.")
        yield from map(_comment, self._summary())

    def _line(self, group: Sequence[Coverage], every_test: bool) -> Iterator[str]:
        """What is found in the sentences of one line, and tests to kill its survivors."""
        rule, survivors = group[0].rule, [pair for found in group for pair in found.survivors]
        mutants = counted(sum(found.mutants for found in group), "mutant")
        findings = [
            _which([found for found in group if not found.needed], group, "needed by no test"),
            _which([found for found in group if found.redundant], group, "redundant"),
            f"{len(survivors):,} of {mutants} alive" if survivors else "",
        ]
        if not any(findings):
            return
        place = f"{rule.file}, line {rule.line}: " if rule.file else ""
        what = _short(rule.formula) if len(group) == 1 else counted(len(group), "sentence")
        yield _comment(f"{place}{what}: {'; '.join(filter(None, findings))}")
        tests: dict[Check, Edit] = {}
        for edit, check in survivors:
            tests.setdefault(check, edit)
        most = len(tests) if every_test else 1 if rule.binding else _TESTS
        yield from self._tests(list(tests.items())[:most])
        if len(tests) > most:
            yield f"    # -vv prints {counted(len(tests) - most, 'more assertion')}"

    def _tests(self, tests: Sequence[tuple[Check, Edit]]) -> Iterator[str]:
        """One function for each file of tests, as a name means nothing outside its own."""
        by_file: dict[str, list[tuple[Check, Edit]]] = defaultdict(list)
        for check, edit in tests:
            by_file[self._first[check.rules].test.partition("::")[0]].append((check, edit))
        for file, its_tests in by_file.items():
            rows, fixtures = [], set[str]()
            for check, edit in its_tests:
                name = self._first[check.rules].name
                fixtures.update(name.fixtures)
                given = f", given=[{', '.join(map(quoted, check.assumed))}]" * bool(check.assumed)
                call = f"assert_{_expected(check)}({name.code}{given})"
                rows.append(f"    {call}  {_comment(f'kills {_mutant_in_words(edit)}')}")
            # The number keeps a test from hiding one that was pasted before.
            number = crc32("".join(rows).encode(errors="replace"))
            yield f"def test_{number:08x}({', '.join(sorted(fixtures))}):  {_comment(f'in {file}')}"
            yield from rows

    def _summary(self) -> Iterator[str]:
        if not self.sentences:
            yield "No passing assertion was given a sentence."
        if self.sampled:
            yield "The mutants are a seeded sample, as there are too many to try."
        if self.undecided:
            yield f"Left out as too hard to decide: {counted(self.undecided, 'mutant')}."
        percent = int(self.score * 10) / 10  # rounded down, so that 100 means all
        yield (
            f"Score {percent:g}%: the tests kill {self.killed:,} of "
            f"{counted(self.mutants, 'mutant')} of {counted(len(self.sentences), 'sentence')}."
        )


def _sentence_json(found: Coverage) -> dict[str, Any]:
    return {
        "sentence": str(found.rule.formula),
        "file": found.rule.file,
        "line": found.rule.line,
        "needed": found.needed,
        "redundant": found.redundant,
        "mutants": found.mutants,
        "survivors": [
            {
                "mutant": str(edit.result),
                "given": list(map(str, check.assumed)),
                "expect": _expected(check),
            }
            for edit, check in found.survivors
        ],
    }


def _expected(check: Check) -> str:
    return "consistent" if check.satisfiable else "inconsistent"


def _which(some: Sequence[Coverage], group: Sequence[Coverage], finding: str) -> str:
    if len(some) == len(group):
        return finding
    named = listing([_short(found.rule.formula) for found in some], 1)
    return named and f"{named} {finding}"


def _mutant_in_words(edit: Edit) -> str:
    """The mutant or, if it is long, the part of it that is changed."""
    if len(text := str(edit.result)) <= _WIDTH or edit.after is edit.result:
        return _short(text)
    return f"{_short(edit.after)} in place of {_short(edit.before)}"


def _short(formula: object) -> str:
    return shorten(str(formula), _WIDTH, placeholder=" …")


def _comment(text: str) -> str:
    return "# " + printable(text).replace("\n", " ")
