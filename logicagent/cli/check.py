"""`check`: each kind of work is the `command` of the module check_KIND."""

from logicagent.cli import LazyGroup, command_in

KINDS = {
    "proof": "Verify a numbered proof, and explain its first wrong line.",
    "axioms": "Compare Wumpus rules, or a translation, with a reference.",
    "world": "Are a world's axioms, percept sentences and labels true of it?",
}

command = LazyGroup(
    KINDS,
    lambda name: command_in(f"{__name__}_{name}") if name in KINDS else None,
    help="Feedback on a student's proof, axioms or world.",
)
