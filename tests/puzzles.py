"""Puzzles as sentences, made by loops."""

from itertools import combinations, product

from logicagent.kb import AtMost, Exactly, Or, Sentence, any_of, symbols

S, Q, In, On, Move = symbols("S Q In On Move")
Colour, Nation, Drink, Smoke, Pet = symbols("Colour Nation Drink Smoke Pet")
EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
HARDER = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"
CAGES = """let D = 1..3
forall r, c in D: exactly(1, K[r,c,d] for d in D)
forall r, d in D: exactly(1, K[r,c,d] for c in D)
forall c, d in D: exactly(1, K[r,c,d] for r in D)
exists a, b in D where a + b = 3: K[1,1,a] & K[2,1,b]
exists a, b in D where a * b = 6: K[1,2,a] & K[1,3,b]
exists a, b in D where a + b = 5: K[3,1,a] & K[3,2,b]
exists a, b, c in D where a + b + c = 5: K[2,2,a] & K[2,3,b] & K[3,3,c]
"""


def sudoku(givens, box=3):
    side = range(1, box * box + 1)
    sentences = []
    for i, j in product(side, side):
        top, left = (i - 1) // box * box, (i - 1) % box * box
        block = [S[top + r, left + c, j] for r in side[:box] for c in side[:box]]
        sentences += [
            Sentence(Exactly(1, *(S[i, j, d] for d in side)), "a cell has one digit"),
            Sentence(Exactly(1, *(S[i, c, j] for c in side)), "a row has each digit once"),
            Sentence(Exactly(1, *(S[r, i, j] for r in side)), "a column has each digit once"),
            Sentence(Exactly(1, *block), "a box has each digit once"),
        ]
    cells = zip(product(side, side), givens)
    return sentences + [Sentence(S[r, c, int(d)]) for (r, c), d in cells if d != "."]


def zebra():
    houses, sentences, at = range(1, 6), [], {}
    for family, names in {
        Colour: "red green ivory yellow blue",
        Nation: "English Spanish Ukrainian Norwegian Japanese",
        Drink: "coffee tea milk juice water",
        Smoke: "OldGold Kools Chesterfield LuckyStrike Parliament",
        Pet: "dog snails fox horse zebra",
    }.items():
        at |= {name: {h: family[h, name] for h in houses} for name in names.split()}
        sentences += [Exactly(1, *at[name].values()) for name in names.split()]
        sentences += [Exactly(1, *(at[name][h] for name in names.split())) for h in houses]
    together = "English red,Spanish dog,coffee green,Ukrainian tea,OldGold snails,Kools yellow"
    for a, b in map(str.split, f"{together},LuckyStrike juice,Japanese Parliament".split(",")):
        sentences += [at[a][h].iff(at[b][h]) for h in houses]
    for a, b, offsets in (
        ("green", "ivory", [-1]),
        ("Chesterfield", "fox", [-1, 1]),
        ("Kools", "horse", [-1, 1]),
        ("Norwegian", "blue", [-1, 1]),
    ):
        for h in houses:
            sentences.append(at[a][h] >> any_of(at[b][h + d] for d in offsets if h + d in houses))
    return [*sentences, at["milk"][3], at["Norwegian"][1]]


def queens(n):
    lines = {}
    for r, c in product(range(1, n + 1), repeat=2):
        for line in ("row", r), ("column", c), ("+", r + c), ("-", r - c):
            lines.setdefault(line, []).append(Q[r, c])
    return [(AtMost if kind in "+-" else Exactly)(1, *line) for (kind, _), line in lines.items()]


def pigeonholes(holes):
    pigeons, places = range(holes + 1), range(holes)
    apart = [~In[a, h] | ~In[b, h] for h in places for a, b in combinations(pigeons, 2)]
    return [Or(*(In[p, h] for h in places)) for p in pigeons] + apart


def hanoi(discs, steps=None):
    """Disc 1 is the smallest. By default there is just time to move all from peg a to peg c."""
    every, last = range(1, discs + 1), steps or 2**discs - 1
    sentences = [On[d, "a", 0] for d in every] + [On[d, "c", last] for d in every]
    for d, t in product(every, range(last + 1)):
        sentences.append(Exactly(1, *(On[d, peg, t] for peg in "abc")))
    for t in range(last):
        sentences.append(Exactly(1, *(Move[d, t] for d in every)))
        for d, peg in product(every, "abc"):
            now, then = On[d, peg, t], On[d, peg, t + 1]
            sentences += [now >> (Move[d, t] ^ then)]
            sentences += [(Move[d, t] & (now | then)) >> ~On[e, peg, t] for e in range(1, d)]
    return sentences
