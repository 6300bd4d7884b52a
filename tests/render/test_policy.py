import pytest

from logicagent.display import layout
from logicagent.errors import InputError
from logicagent.planning.tabular import solve
from logicagent.render.blocks import html_writer, text
from logicagent.worlds.lake import Lake
from logicagent.worlds.mdp import MDP


def html(result):
    return html_writer.html(layout(result))


def test_html_has_a_cell_for_each_tile():
    page = html(solve(Lake.load("small"), 0.9))
    assert page.count("<td") == 16 and ">S↓<div><small>0.455</small>" in page


def test_a_large_lake_is_shown_around_its_start():
    page = html(Lake(["." * 40] * 39 + ["$" + "." * 38 + "&"]))
    assert page.count("<td") == 16 * 16 and ">S</td>" in page and ">G</td>" not in page


def test_a_model_with_no_map_is_a_table_of_its_names():
    found = solve(MDP.from_transitions([("<home>", "work", "done", 1, 5)]), 0.9)
    assert "&lt;home&gt;</td>" in html(found) and ">work</td>" in html(found)
    assert text(layout(found)).splitlines()[3].split() == ["<home>", "5", "work"]
    pytest.importorskip("matplotlib")
    from logicagent.render.heatmap import heatmap

    with pytest.raises(InputError, match="no map"):
        heatmap(found)
