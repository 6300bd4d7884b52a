"""Every limit on size and nesting, set above what courses use. Past one, input is refused."""

from logicagent.errors import LimitError

# Files
FILE_BYTES = 64 * 2**20
TRACE_BYTES = 512 * 2**20
ZIP_BYTES = 2**30  # of a class's submissions, unpacked, with the students' own zips
ZIP_ENTRIES = 100_000

# Logic
SENTENCES = 1_000_000  # lines and semicolons in one file of sentences
NESTING = 200  # brackets and operators within one another
EXPANSION = 2_000_000  # bindings that one file's templates try, and the symbols in their bodies
LETS = 1_000  # in one file
INDEX = 10**15  # a number in a template
INDEX_NESTING = 30  # brackets within one another in an index or condition; variables in a binder
VARIABLES = 1_000_000  # declared in a DIMACS header
CLAUSES = 200_000  # from distributing ∨ over ∧
LITERALS = 3_000_000  # in all of those clauses
WRITTEN_SIZE = 50_000  # symbols and connectives in one rewritten formula, or in a derivation
SYMPY_SIZE = 500_000  # the same, in a formula that is converted for sympy
DERIVATION_LINES = 150  # an explanation gives no derivation that is longer
DERIVATION_CLAUSES = 5_000  # that an explanation may try in search of one
DERIVATION_STEPS = 50_000  # formulas that it may look at
STEPS = 1_000  # that explain one verdict
STEPS_TRIED = 20_000  # in search of those, or to explain all that is entailed
STEP_SENTENCES = 20  # that one step may combine
STEP_EFFORT = 10_000_000  # literals looked at, in search of steps that combine sentences
ARGUMENT_LINES = 100  # of the argument for one such step
ARGUMENT_EFFORT = 20_000  # uses of a sentence, in search of it
ARGUMENTS_EFFORT = 200_000  # the same for a whole solution or run; then only easy ones are found
CORE_CONFLICTS = 5_000  # in one call of the solver, in search of the sentences behind a verdict
CORE_VISITS = 15_000_000  # variables that it may set, over all calls of that search
PARITY_LITERALS = 60_000  # in clauses among which a hard call looks for parity constraints
PARITY_EFFORT = 3_000_000  # variables in the sums of one Gaussian elimination
COUNTER_CELLS = 2_000_000  # operands × bound, in one "exactly", "at most" or "at least"
LISTED_VALUES = 2_000_000  # symbols × models; a list of models stops there
TRUTH_TABLE_SYMBOLS = 20
RESOLUTION_CLAUSES = 50_000
CLAUSE_VISITS = 1_500_000  # clauses that chaining or resolution looks at
BACKWARD_DEPTH = 2_000  # goals within one another, in backward chaining
DPLL_DEPTH = 750  # symbols with a value at once; each takes one of Python's 1,000 stack frames
DPLL_LITERALS = 40_000_000  # in the clauses of all its calls
WALKSAT_FLIPS = 1_000_000  # that may be asked for; each is kept, to be shown
WALKSAT_VISITS = 200_000_000  # clauses looked at, in one search
MINIMAL_FORM_SYMBOLS = 8  # sympy takes nine times as long for each one more
PROJECTED_MODELS = 50_000  # found one by one, where a projection leaves other variables open
COUNTING_STEPS = 2_000_000  # clauses met in counting models, and more for a large input
SWEEP_STATES = 20_000_000  # met in counting models variable by variable, before that is given up
GANAK_SECONDS = 60  # of CPU time for one component or projection, with the extra [ganak]
AXIOM_SQUARES = 32 * 32  # of a cave whose rules are checked
HELPER_SETTINGS = 500  # values of a student's own symbols that are tried, for one group of rules
EXERCISES = 1_000
ASSIGNMENT_CHARACTERS = 1_000_000  # and in a student's form
QUESTION_AMOUNT = 1_000_000  # points, seconds or episodes of one question in an assignment
QUESTION_SQUARES = 32 * 32  # of a cave to be labelled
QUESTION_TRANSITIONS = 10_000  # of a model whose values or policy are asked for
QUESTION_SWEEPS = 1_000
MUTANTS = 50_000  # in a report on coverage; beyond that, each sentence has a sample
MUTANT_CONFLICTS = 5_000  # in one call of the solver; beyond that, a mutant is left undecided

# Worlds
GRID_SQUARES = 1024 * 1024  # of a cave, or a maze that an agent explores
LAKE_TILES = 2000 * 2000
HORIZON = 1_000_000  # sweeps that are asked for by number
GRID_WORLD_SQUARES = 300 * 300
TRACED_VALUES = 32 * 32  # squares; a larger map's values are left out of a trace
REPLAY_WORLDS = 40_000_000  # symbols × calls to the solver, for the drawn worlds of one replay
EXACT_FORMULA_STATES = 100  # for a value as a formula in γ
OPTIMAL_CAVE_SQUARES = 16
MAZE_NAME = 10_000  # characters
VISION_PIXELS = 255  # across the image that an AMaze agent sees
POINTS = 10**9  # in one cost or reward of a cave or a grid
BELIEF_SETS = 200_000  # sets of places that a localizer plans over
POMDP_STATES = 100_000
POMDP_ACTIONS = 1_000
POMDP_PROBABILITIES = 6_000_000  # other than 0, in transitions and again in observations
POMDP_ENTRIES = 30_000_000  # numbers in a solver's plans, or in one of its tables
SATPLAN_MOVES = 1_000_000  # states × moves × times, in the sentences for one route
TRIALS = 100_000  # in one episode of Sutton's maze
PRACTICE_MAZES = 1_000
JOBS = 256  # local processes in one evaluation

# An agent in its own process
AGENT_SECONDS = 10  # to load, and for each step, unless it is given a time for all its episodes
AGENT_STARTS = 10  # of its process, if that keeps dying
AGENT_REPLY_BYTES = 100_000  # in one action
AGENT_PRINTED_BYTES = 10_000  # that are shown


def require(amount: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse an `amount` of `what` (a plural noun) that is past its limit."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**18 else "over 10^18"
        raise LimitError(f"{shown} {what}, and the limit is {limit:,}" + (advice and f"; {advice}"))


class Budget:
    """Counts work as it is done, and refuses to go past a limit."""

    def __init__(self, limit: int, what: str) -> None:
        self.limit, self.what, self.spent = limit, what, 0

    def spend(self, amount: int = 1) -> None:
        self.spent += amount
        if self.spent > self.limit:
            raise LimitError(f"more than {self.limit:,} {self.what}")
