"""A world with no map, whose actions have several words."""

from logicagent.kb import Symbol
from logicagent.worlds import Board, Plan, Question, Rules, World

Coin = Symbol("Coin")


class RiddleRules(Rules):
    def axioms(self):
        yield Coin[1] ^ Coin[2]

    def observe(self, known, percept):
        if percept == "empty":
            yield ~Coin[1]

    def questions(self, known, cup):
        yield Question("full", Coin[cup])

    def goals(self, known, percept):
        yield Plan("find the coin", [("take", "cup", 2) if percept else ("lift", "cup", 1)])


class Riddle(World):
    rules, actions = RiddleRules(), [("lift", "cup", 1), ("take", "cup", 1), ("take", "cup", 2)]

    def __init__(self, seed=0):
        self.seen = None

    def percept(self):
        return self.seen

    def execute(self, action):
        self.seen = "empty"
        if action[0] == "take":
            self.outcome = "goal" if action[2] == 2 else "missed"

    def board(self):
        return Board(0, 0, {})
