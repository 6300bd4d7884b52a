"""Runs for the tests of the trace formats."""

from logicagent.trace.events import End, Start, Step

RUNS = {
    "cave": "wumpus",
    "asks": "wumpus --asks",
    "hybrid": "wumpus --agent hybrid --planner sat",
    "gambler": "wumpus --agent gambler --seed 7 --risk",
    "routes": "wumpus --size 5x3 --seed 2 --planner vi --no-why",
    "lake": "lake --seed 1 --map small",
    "grid": "grid --seed 1",
    "fog": "lake --fog --seed 1 --map small",
    "mapper": "sutton --size 5x4 --seed 1 --trials 2",
    "localizer": "sutton --agent localizer --trials 1",
    "amaze": "amaze --size 5 --seed 1 --practice 2",
    "circular": "circular --seed 1 --kappa 30 --gamma 0.5 --agent qmdp",
    "no map": "riddle:Riddle",
}

ODD = '</script><img src=x onerror="window.ran=1"> 5% $a_b$ & #1 \\input{x} }\x1b[31m é'


def odd_trace():
    """A trace with awkward characters in every field that holds text."""
    told, concluded = f'"{ODD}"', f'¬"{ODD}"'
    derived = [
        {"conclusion": told, "sentences": [0], "premises": []},
        {"conclusion": concluded, "sentences": [1], "premises": [told]},
    ]
    everywhere = {"1,1": ODD}, {"2,1": ODD}, {"1,1": 5}, {ODD: ODD}, {ODD: ODD}
    return [
        Start(1, ODD, ODD, ODD, [2, 2], [1, 1], *everywhere),
        Step(
            1,
            [1, 1],
            {ODD: [ODD]},
            {"1,2": [ODD], ODD: [ODD], "__proto__": ["constructor"]},
            ODD,
            facing=ODD,
            mark=ODD,
            told=[told, f"{told} ⇒ {concluded}"],
            notes=[ODD, ""],
            derived=derived,
            why={"1,2": {ODD: [concluded]}},
            plan={"reason": ODD, "actions": [ODD], "choices": [[ODD, 1.5]]},
            heat={ODD: {"1,1": 0.5, ODD: -2.0}},
            remark=ODD,
            clauses=[[told], [ODD, ODD]],
            asks=[
                {"query": ODD, "verdict": "refuted", "counter_model": [ODD], "model": None}
                | {"about": ["1,2"], "label": [ODD, ODD]}
            ],
        ),
        End(ODD, -1.5, 1, [1, 2], {ODD: ODD, "steps": 7}),
    ]
