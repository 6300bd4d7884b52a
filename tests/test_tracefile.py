import json
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from replays import odd_trace

from logicagent import InputError, limits, tracefile
from logicagent.render import html, latex
from logicagent.render.blocks import text
from logicagent.render.trace import layout
from logicagent.trace.checker import SHAPES
from logicagent.trace.events import End, Start, Step

# Written by the first release. Never write it again: it shows that stored traces still open.
STORED = Path(__file__).with_name("trace_version_1.jsonl")
LINES = STORED.read_text().splitlines()


def read(content):
    data = content if isinstance(content, bytes) else "\n".join(content).encode()
    return list(tracefile.from_stream(BytesIO(data), "t.jsonl"))


def refusal(content):
    with pytest.raises(InputError) as caught:
        read(content)
    assert caught.value.file == "t.jsonl"
    return caught.value.line, caught.value.cause


def changed(line, **fields):
    return [*LINES[: line - 1], json.dumps(json.loads(LINES[line - 1]) | fields), *LINES[line:]]


def test_a_trace_of_version_1_still_opens():
    events = list(tracefile.read(STORED))
    shown = text(layout.episode(events))
    assert "W[1,2], because there is exactly one wumpus" in shown
    assert events[-1].outcome == "home"
    assert [json.loads(each) for each in tracefile.to_lines(events)] == [*map(json.loads, LINES)]


def test_every_field_is_checked():
    assert {*Start._fields, *Step._fields, *End._fields} == SHAPES.keys()


def test_events_come_back_as_they_were():
    assert read(tracefile.to_lines(odd_trace())) == odd_trace()


def test_a_worlds_figures_stand_beside_the_score():
    (line,) = tracefile.to_lines([End("goal", 0, 0, None, {"trial_steps": [3]})])
    assert json.loads(line)["trial_steps"] == [3]


def test_a_trace_as_an_editor_saves_it():
    raw = [json.dumps(json.loads(each), ensure_ascii=False, sort_keys=True) for each in LINES]
    assert read(("\ufeff" + " \r\n\r\n".join(raw)).encode()) == read(LINES)


def test_an_unknown_field_is_passed_over():
    assert read(changed(2, colour="red")) == read(LINES)


def test_events_come_before_the_rest_is_read():
    stream = BytesIO((LINES[0] + "\n" * 100_000).encode())
    events = tracefile.from_stream(stream, "t.jsonl")
    assert next(events).world == "wumpus"
    assert stream.tell() < 50_000


def test_wherever_a_trace_is_cut_the_line_is_named():
    whole = "\n".join(LINES).encode()
    for length in range(9, len(whole), 37):
        line, cause = refusal(whole[:length])
        assert (line, "cut off" in cause) == (whole[:length].rstrip().count(b"\n") + 1, True)


def deduction(conclusion="A", sentences=(0,), premises=()):
    return [{"conclusion": conclusion, "sentences": sentences, "premises": premises}]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"", 1, "empty"),
        (b"\x89PNG\r\n", 1, "not UTF-8"),
        (["Wumpus world, 4x4", ""], 1, "not a trace"),
        (["{", '"event": "start"}'], 1, "not a trace"),
        (['{"event": "start", "user": 7}'], 1, "not a trace"),
        (['{"event": []}'], 1, "not a trace"),
        (['{"event": "start", "version": 2}'], 1, "version 2"),
        (['{"event": "start", "version": 1}'], 1, 'no "agent"'),
        ([LINES[0], "{'event': 'step'}", ""], 2, "not JSON"),
        ([LINES[0], "[" * 100_000, ""], 2, "nested too deeply"),
        (LINES[1:], 1, "beginning is cut off"),
        (LINES[:2] + LINES[3:], 3, "where step 2 should be"),
        (LINES[:2] + LINES, 3, "another run starts"),
        (LINES + LINES, len(LINES) + 1, "already ended"),
        ([*LINES[:2], LINES[-1]], 3, "the trace has 1"),
        (changed(1, size=[10**9, 10**9]), 1, "the limit is"),
        (changed(1, size=[0, 4]), 1, "no squares"),
        (changed(2, at=[9, 1]), 2, "not on the map"),
        (changed(2, labels={"1,1": "OK"}), 2, '"labels" must be'),
        (changed(2, heat={"risk": {"1,1": float("nan")}}), 2, '"heat" must be'),
        (changed(2, percept=json.loads("[" * 300 + "]" * 300)), 2, '"percept" must be'),
        (changed(2, told=[]), 2, 'more "notes"'),
        (changed(2, derived=deduction(sentences=[99])), 2, "sentence 99"),
        (changed(2, derived=deduction(sentences=[-1])), 2, "sentence -1"),
        (changed(2, derived=deduction(premises=["A"])), 2, "A is cited before"),
        (changed(2, derived=deduction(sentences=[])), 2, "from nothing"),
        (changed(2, derived=deduction() * 2), 2, "twice"),
        (changed(2, why={"1,1": {"OK": ["Z"]}}), 2, "Z is cited before"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(content, line, cause):
    found = refusal(content)
    assert found[0] == line
    assert cause in found[1]


@pytest.mark.parametrize("limit", ["FILE_BYTES", "TRACE_BYTES"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, len(LINES[0]) + 10)
    assert refusal(LINES)[0] == 2


def places(value):
    """Every (container, key) within a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


STRANGE = [None, True, -1, 0, 10**400, 1e299, float("inf"), "", " ", "1,1", [], {}, [[]], {"": {}}]


@given(st.integers(0, 10**6), st.sampled_from(STRANGE))
def test_a_damaged_trace_is_refused_or_drawn(where, strange):
    records = [json.loads(line) for line in tracefile.to_lines(odd_trace())]
    options = list(places(records))
    container, key = options[where % len(options)]
    container[key] = strange
    try:
        events = read(map(json.dumps, records))
    except InputError as error:
        assert error.line in (1, 2, 3)
    else:
        assert all([text(layout.episode(events, True)), html.page(events), latex.document(events)])
