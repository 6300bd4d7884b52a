"""All that an agent can come to know in a small cave, and the moves between, as bit masks.

mask       a set of squares, with a bit for each
pose       4 × a square's bit number + a heading
lairs      the squares on which a live wumpus may be
knowledge  one integer: the visited squares, the breezy ones, the lairs, the arrow and the gold
state      knowledge × 64 + pose
move       walk over visited squares to a pose, and there step on a new square, shoot or climb

Pits, wumpus and gold are placed independently, so the chance of a percept is a product. The
methods take arrays, since the 4×4 cave has millions of states.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicagent import limits
from logicagent.errors import InputError
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus.actions import CLIMB, FORWARD, SHOOT, Known, Pose
from logicagent.worlds.wumpus.axioms import W
from logicagent.worlds.wumpus.variant import Variant

Array = NDArray[Any]

POSES = 64
# Moves are numbered: 0 to climb out, STEP + the pose to step from, SHOT + the pose to shoot from.
STEP, SHOT = 1, 1 + POSES
_FAR = 100  # more actions than any walk takes
_SIZE = np.array([mask.bit_count() for mask in range(1 << 16)])  # the squares in each mask


class Facts(NamedTuple):
    """Knowledge, unpacked. Each field is a number or an array."""

    visited: Any
    breezy: Any
    lairs: Any
    armed: Any
    laden: Any  # with gold that has yet to be carried out

    @classmethod
    def of(cls, packed: Any) -> "Facts":
        masks = packed >> 34, packed >> 18 & 0xFFFF, packed >> 2 & 0xFFFF
        return cls(*masks, packed >> 1 & 1, packed & 1)

    def packed(self) -> Any:
        masks = self.visited << 34 | self.breezy << 18 | self.lairs << 2
        return masks | self.armed << 1 | self.laden


class Effects(NamedTuple):
    """What the last action of each of some moves leads to."""

    reward: Array  # expected
    risk: Array  # of death
    prize: Array  # the chance of ending with the gold
    outcomes: list[tuple[Array, Array]]  # where the game goes on: a chance, and the next state


def require_modelled(variant: Variant) -> None:
    advice = "the gambler (--agent gambler) works in any cave"
    squares = variant.width * variant.height
    limits.require(squares, limits.OPTIMAL_CAVE_SQUARES, "squares for the optimal agent", advice)
    # The model takes all gold that it finds, which must therefore be worth the trouble.
    trouble = variant.action_cost * (2 * squares + 2 if variant.carry_out else 1)
    for what, present in {
        "several wumpuses": variant.wumpuses > 1,
        "several golds": variant.golds > 1,
        f"a gold reward below {trouble}, the cost of taking it": variant.gold_reward < trouble,
    }.items():
        if present:
            raise InputError(f"the optimal agent does not model {what}; {advice}")


class KnowledgeStates:
    def __init__(self, variant: Variant) -> None:
        require_modelled(variant)
        self.variant, self.squares = variant, list(variant.squares())
        self.number = {square: i for i, square in enumerate(self.squares)}
        poses = [(square, heading) for square in self.squares for heading in range(4)]
        # By pose: the mask of its square, of those beside it, and of those that an arrow passes.
        self._here = np.array([self.mask([square]) for square, _ in poses])
        self._beside = np.array([self.mask(variant.beside(square)) for square, _ in poses])
        self._line = np.array([self.mask(variant.line(*pose)) for pose in poses])
        ahead = [(grid.ahead(*pose), pose[1]) for pose in poses]
        self._ahead = np.array([self.pose(*to) if to[0] in self.number else -1 for to in ahead])
        self._patterns = cache(self._find_patterns)
        self._pits, self._breezes, self._weights = self._layouts()
        self._mirror_mask, self._mirror_pose = self._mirrors(poses)

    def mask(self, squares: Iterable[Square]) -> int:
        return sum(1 << self.number[square] for square in squares)

    def pose(self, square: Square, heading: int) -> int:
        return 4 * self.number[square] + heading

    def last_action(self, move: int) -> tuple[str, Pose | None]:
        """What a move ends with, and in which pose. Any heading will do for climbing."""
        if move < STEP:
            return CLIMB, None
        number, heading = divmod((move - STEP) % POSES, 4)
        return FORWARD if move < SHOT else SHOOT, (self.squares[number], heading)

    def lairs(self, known: Known) -> list[Square]:
        suspects = [square for square in self.squares if not known.rules_out(W[square])]
        return [] if known.state.killed else suspects

    def state_of(self, known: Known) -> int:
        now, breezy = known.state, [at for at, percept in known.visited.items() if percept.breeze]
        masks = map(self.mask, (known.visited, breezy, self.lairs(known)))
        facts = Facts._make([*masks, now.shot_from is None, now.golds])
        return int(facts.packed() * POSES + self.pose(now.square, now.heading))

    def canonical(self, state: Any) -> Any:
        """The lesser of a state and its mirror image in the diagonal, which is worth the same."""
        visited, breezy, lairs, armed, laden = Facts.of(state >> 6)
        image = self._mirror_mask
        facts = Facts(image[visited], image[breezy], image[lairs], armed, laden)
        return np.minimum(state, facts.packed() * POSES + self._mirror_pose[state & 63])

    def mirrored(self, move: int) -> int:
        pose = (move - STEP) % POSES
        return move and move - pose + int(self._mirror_pose[pose])

    def beginnings(self) -> list[tuple[Array, Array]]:
        """The chance and the state of each first percept: nothing, stench, breeze, and both."""
        start, everywhere = self.variant.start, self.mask(self.squares)
        lairs = (everywhere - self.mask([start])) * self.variant.wumpuses
        nothing = Facts.of(np.array([Facts(0, 0, lairs, 1, 0).packed()]))
        return list(self._arrivals(nothing, np.array([self.pose(start, 0)])))

    def moves(self, knowledge: Array) -> tuple[Array, Array]:
        """Each move that is open to some of `knowledge`: which of them, and the move's number.

        Nothing else is worth doing: other actions cost, and teach nothing.
        """
        visited, _, lairs, armed, _ = Facts.of(knowledge)
        allowed = np.zeros((SHOT + POSES, len(knowledge)), bool)
        allowed[0] = True
        for pose in np.flatnonzero(self._ahead >= 0):
            there = visited & self._here[pose] != 0
            allowed[STEP + pose] = there & (visited & self._here[self._ahead[pose]] == 0)
            allowed[SHOT + pose] = there & (armed * lairs & self._line[pose] != 0)
        which, move = np.nonzero(allowed.T)
        return which, move

    def walks(self, visited: Array) -> Array:
        """The fewest actions before a move's last, indexed [which of `visited`, pose, move]."""
        poses = np.arange(len(self._here))
        far = np.full((POSES, len(visited), POSES), _FAR, np.uint8)  # [to, visited, from]
        far[poses, :, poses] = 0
        barred = ((visited & self._here[:, None] == 0) * _FAR).astype(np.uint8)[:, :, None]
        before = far + 1
        while not np.array_equal(before, far):  # Bellman and Ford, on every map at once
            before = far.copy()
            for pose, ahead in enumerate(self._ahead):
                for turned in pose & ~3 | (pose + 1) % 4, pose & ~3 | (pose - 1) % 4:
                    np.minimum(far[turned], far[pose] + 1, out=far[turned])
                if ahead >= 0:
                    np.minimum(far[ahead], far[pose] + 1 + barred[ahead], out=far[ahead])
        start = self.pose(self.variant.start, 0)
        home = far[start : start + 4].min(axis=0, keepdims=True)
        return np.concatenate((home, far, far)).transpose(1, 2, 0).copy()

    def climb(self, facts: Facts) -> Effects:
        reward = facts.laden * float(self.variant.gold_reward) - self.variant.action_cost
        return Effects(reward, 0 * reward, facts.laden, [])

    def shoot(self, facts: Facts, pose: Array) -> Effects:
        missed = facts.lairs & ~self._line[pose]
        miss = _SIZE[missed] / _SIZE[facts.lairs]
        outcomes = [
            (chance, facts._replace(lairs=lairs, armed=0).packed() * POSES + pose)
            for chance, lairs in ((miss, missed), (1 - miss, 0))
        ]
        never = np.zeros(len(pose))
        cost = self.variant.action_cost + self.variant.arrow_cost
        return Effects(never - cost, never, never, outcomes)

    def step(self, facts: Facts, pose: Array) -> Effects:
        variant, arrivals = self.variant, list(self._arrivals(facts, self._ahead[pose]))
        alive = np.minimum(sum(chance for chance, _ in arrivals), 1)
        glitter = (variant.golds - facts.laden) / (len(self.squares) - _SIZE[facts.visited])
        outcomes = [(chance * (1 - glitter), state) for chance, state in arrivals]
        if variant.carry_out:
            laden = Facts(0, 0, 0, 0, laden=1).packed() * POSES
            outcomes += [(chance * glitter, state | laden) for chance, state in arrivals]
        prize = alive * glitter * (not variant.carry_out)
        actions = 1 + alive * glitter  # Forward, and perhaps Grab
        reward = prize * variant.gold_reward - actions * variant.action_cost
        return Effects(reward - (1 - alive) * variant.death_cost, 1 - alive, prize, outcomes)

    def _arrivals(self, facts: Facts, pose: Array) -> Iterator[tuple[Array, Array]]:
        """The chance to live and feel each pair of breeze and stench in a pose, and the state.

        A live agent is never on a live wumpus, so the stench on its own square plays no part.
        """
        here, beside, lairs = self._here[pose], self._beside[pose], facts.lairs
        visited, suspects = facts.visited | here, _SIZE[lairs]
        smelt, odourless = lairs & beside, lairs & ~(beside | here)
        smells = [
            (np.where(lairs, _SIZE[odourless] / np.maximum(suspects, 1), 1), odourless),
            (_SIZE[smelt] / np.maximum(suspects, 1), smelt),
        ]
        before = self._likelihood(facts.visited, facts.breezy)
        for breezy in facts.breezy, facts.breezy | here:
            felt = self._likelihood(visited, breezy) / before
            for share, left in smells:
                after = Facts(visited, breezy, left, facts.armed, facts.laden)
                yield felt * share, after.packed() * POSES + pose

    def _likelihood(self, visited: Array, breezy: Array) -> Array:
        """The weight of the layouts with no pit on `visited`, of which just `breezy` are breezy."""
        tables = [self._patterns(int(mask)) for mask in np.flatnonzero(np.bincount(visited))]
        tables.append((np.array([1 << 32]), np.zeros(1)))  # so that every search ends on an entry
        patterns, weights = map(np.concatenate, zip(*tables))
        wanted = visited << 16 | breezy
        at = np.searchsorted(patterns, wanted)
        return np.where(patterns[at] == wanted, weights[at], 0)

    def _find_patterns(self, visited: int) -> tuple[Array, Array]:
        """Each pattern of breezes that these squares can have, and its weight."""
        fits = np.flatnonzero(self._pits & visited == 0)
        breezy, which = np.unique(self._breezes[fits] & visited, return_inverse=True)
        return visited << 16 | breezy, np.bincount(which, self._weights[fits])

    def _mirrors(self, poses: list[Pose]) -> tuple[Array, Array]:
        """The mirror image of every mask and every pose. With no symmetry, each is its own."""
        variant, masks = self.variant, np.arange(1 << len(self.squares))
        if variant.width == variant.height and variant.start[0] == variant.start[1]:
            poses = [((y, x), heading ^ 1) for (x, y), heading in poses]  # east and north swap
        image = np.array([self.pose(*pose) for pose in poses])
        mirrored = sum((masks >> i & 1) << to // 4 for i, to in enumerate(image[::4]))
        return np.asarray(mirrored), image

    def _layouts(self) -> tuple[Array, Array, Array]:
        """Every mask of pits, with its mask of breezes and a weight in proportion to its chance."""
        variant, pits = self.variant, np.arange(1 << len(self.squares))
        pits = pits[pits & self.mask([variant.start]) == 0]
        squares = zip(self._here[::4], self._beside[::4])
        breezes = sum(here * (pits & beside != 0) for here, beside in squares)
        count, p = _SIZE[pits], float(variant.pit_probability)
        independent = p**count * (1 - p) ** (len(self.squares) - 1 - count)
        weights = independent if variant.pits is None else 1.0 * (count == variant.pits)
        return pits.astype(np.uint16), np.asarray(breezes), weights
