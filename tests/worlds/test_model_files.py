import pytest

from logicagent.errors import InputError, InputWarning
from logicagent.planning.tabular import solve
from logicagent.worlds.mdp import read_model

CSV = """state,action,next_state,probability,reward
new,run,new,0.75,2.5
new,run,worn,0.25,2.5
worn,run,scrap,1,1
worn,mend,new,1,-1
"""
CASSANDRA = """discount: 0.5
values: reward
states: new worn scrap
actions: run mend
T: * : * : scrap 1
T: run : new
0.75 0.25 0
T: mend : worn 1 0 0
R: run : new : * 2.5
R: run : worn : * : * 1
R: mend : worn : new -1
"""
# With γ = 1/2, running on gives V(new) = 2.5 + (0.75 V(new) + 0.25) / 2 = 4.2. Mending is better:
# V(worn) = -1 + V(new) / 2, and so V(new) = 38/9.
VALUES = {"new": 38 / 9, "worn": 10 / 9, "scrap": 0}


@pytest.fixture
def read(tmp_path):
    def read(text, name="machine.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_model(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace(",", ";").replace(".", ",").replace("\n", ";;\r\n"),
        "My machine, week 3\n\n" + CSV.replace("\nworn", "\n,,,,\nworn"),
        CSV.replace("0.75", "3/4").replace("0.25", "25 %").replace("2.5", '"2,5"'),
        CSV.replace("state,action,next_state", "State, ACTION, Next State").replace(",", "\t"),
        "\n".join(",".join(["note", *line.split(",")[::-1]]) for line in CSV.splitlines()),
    ],
)
def test_a_csv_as_spreadsheets_save_it(read, text):
    found = solve(read(text), 0.5)
    assert found.value_by_name == pytest.approx(VALUES)
    assert found.policy_by_name == {"new": "run", "worn": "mend"}


def test_a_misspelt_next_state_is_not_taken_silently_for_an_end(read):
    with pytest.warns(InputWarning, match="line 3: 'wron' has no row.* is it 'worn'"):
        read(CSV.replace("run,worn", "run,wron"))


@pytest.mark.parametrize("slip", ["WORN", "worn."])
def test_a_misspelt_state_does_not_take_an_action_from_the_one_meant(read, slip):
    with pytest.raises(InputError, match=f"no row leads to '{slip}'; is it 'worn'"):
        read(CSV.replace("\nworn,mend", f"\n{slip},mend"))


def test_an_mdp_file_gives_its_discount(read):
    mdp = read(CASSANDRA, "machine.MDP")
    assert solve(mdp, mdp.discount).value_by_name == pytest.approx(VALUES)
    assert read(CASSANDRA.replace("reward", "cost"), "m.mdp").r(0, 0, 0) == -2.5


@pytest.mark.parametrize(
    "old, new, line, message",
    [
        ("0.25", "0.2", 3, "of 'run' in 'new' sum to 0.95"),
        ("0.75", "0.7S", 2, "'0.7S' is not a number"),
        ("0.75", "3/0", 2, "not a number"),
        ("0.75", "0,75", 2, "6 cells"),
        ("scrap,1,1", "scrap,-1,1", 4, "not from 0 to 1"),
        ("scrap,1,1", 'scrap,1,"1,000"', 4, "1000 or 1.000"),
        ("mend,new", "mend,New", 5, "no state 'New'; is it 'new'"),
        (",-1", "", 5, "reward is missing"),
        ("reward", "prize", 1, "one column 'reward'"),
    ],
)
def test_a_mistake_in_a_csv_names_its_line(read, old, new, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(CSV.replace(old, new))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "old, new, line, message",
    [
        ("0.25", "0.2", 6, "sum to 0.95"),
        ("worn : new", "worn : old", 11, "no state 'old'"),
        ("2.5", "2.S", 9, "expected a number"),
        ("values", "observations: 2\nvalues", 2, "is a POMDP"),
        ("R: mend", "O: mend", 11, "no observations"),
    ],
)
def test_a_mistake_in_an_mdp_file_names_its_line(read, old, new, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(CASSANDRA.replace(old, new), "machine.mdp")
    assert caught.value.line == line


HEADER = "state,action,next_state,probability,reward"


@pytest.mark.parametrize(
    "text, values",
    [
        (f"{HEADER}\n7,on,8.00,1,2\n8,on,9.0,1,6", {"7": 5, "8": 6, "9.0": 0}),
        (f"{HEADER}\n1.1,on,1.10,1,2\n1.10,on,01,1,6\n1,on,1,1,1", {"1.1": 5, "1": 2}),
        (f"{HEADER}\n# a remark, in prose\n# 7,on,# 8,1,2\n# 8,on,out,1,6", {"# 7": 5}),
        (f"{HEADER}\nin,on,out,1,2\n# in,on,out,0.5,9", {"in": 2}),
        (f"{HEADER},Terminated\nend,on,end,1/2,4,1.0\nend,on,end,1/2,2,no", {"end": 4}),
        (f'{HEADER},note\nin,on,mid,1,2,"so,\n\nx,on,in,1,9"\nmid,on,out,1,6,', {"in": 5}),
        (f"{HEADER}\nin,on,in,1,3E-200", {"in": 6e-200}),
        (f"state_id,{HEADER}\n1,in,on,out,1,7", {"in": 7}),
        ("state_id,action_id,idStateTo,prob,r\n3,0,4,1,7", {"3": 7}),
    ],
)
def test_a_csv_means_what_its_author_wrote(read, text, values):
    found = solve(read(text), 0.5).value_by_name
    assert {state: found[state] for state in values} == pytest.approx(values, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "rows, message",
    [
        (',note\nin,on,out,1,2,"open\nin,off,out,1,9,"shut"', "is a quote open"),
        (',note\nin,on,out,1,2,"open\nin,off,out,1,9,', "is a quote open"),
        (",done\nin,on,in,1,2,perhaps", "true or false, not 'perhaps'"),
        ("\nin,on,in,1,1e999", "too large"),
    ],
)
def test_a_row_of_doubtful_meaning_is_refused(read, rows, message):
    with pytest.raises(InputError, match=message) as caught:
        read(HEADER + rows)
    assert caught.value.line == 2


def test_a_long_file_with_no_header_is_refused(read):
    with pytest.raises(InputError, match="no line is the header"):
        read("4;5\n" * 3_000_000)


@pytest.mark.parametrize("heading", ["Done?", "is_terminated", "episode_end", "done flag", "dones"])
def test_a_column_ends_the_episode_under_any_usual_heading(tmp_path, heading):
    rows = f"state,action,next_state,probability,reward,{heading}\nbar,tip,bar,1,3,TRUE\n"
    (tmp_path / "bar.csv").write_text(rows)
    assert solve(read_model(tmp_path / "bar.csv"), 0.9).value_by_name["bar"] == 3


def test_an_action_is_one_whether_or_not_its_number_has_a_point(tmp_path):
    rows = "state,action,next_state,probability,reward\n1,7,2,0.5,4\n1,7.0,3,0.5,8\n"
    (tmp_path / "frame.csv").write_text(rows)
    assert solve(read_model(tmp_path / "frame.csv"), 0.9).backup("1").q == {"7": 6}
