"""Generate, solve, grade and pack logic puzzles from rule files. Only the names here are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pawdoku.analysis.exploration import explore_rules
    from pawdoku.analysis.rule_check import check_rules
    from pawdoku.analysis.rule_check.comparison import compare_rules
    from pawdoku.analysis.summary import analyze
    from pawdoku.embedding import write_engine
    from pawdoku.engine import GENERATOR_VERSION, GRADER_VERSION
    from pawdoku.engine import VERSION as __version__
    from pawdoku.errors import GenerationError, InputError, PawdokuError, PuzzleError, RuleError
    from pawdoku.files.pack_file import pack_schema
    from pawdoku.files.writing import write_table
    from pawdoku.generation.corpus import generate_corpus, scan_corpus
    from pawdoku.generation.run import generate, generate_batches
    from pawdoku.grading.batches import count_solutions, grade
    from pawdoku.grading.from_files import grade_file
    from pawdoku.packs.assembly import daily, pack
    from pawdoku.packs.verification import Verification, verify
    from pawdoku.playtests.calibration import calibrate
    from pawdoku.playtests.dealing import playtest
    from pawdoku.puzzle import Puzzle
    from pawdoku.rendering.editor import write_editor
    from pawdoku.rules import Rules
    from pawdoku.steps import BrokenRule, Hint, Repair, Step

# Each name is imported on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "engine": "GENERATOR_VERSION GRADER_VERSION __version__",
    "analysis.exploration": "explore_rules",
    "analysis.rule_check": "check_rules",
    "analysis.rule_check.comparison": "compare_rules",
    "analysis.summary": "analyze",
    "embedding": "write_engine",
    "generation.corpus": "generate_corpus scan_corpus",
    "errors": "GenerationError InputError PawdokuError PuzzleError RuleError",
    "grading.from_files": "grade_file",
    "files.pack_file": "pack_schema",
    "files.writing": "write_table",
    "generation.run": "generate generate_batches",
    "grading.batches": "count_solutions grade",
    "packs.assembly": "daily pack",
    "packs.verification": "Verification verify",
    "playtests.calibration": "calibrate",
    "playtests.dealing": "playtest",
    "puzzle": "Puzzle",
    "rendering.editor": "write_editor",
    "rules": "Rules",
    "steps": "BrokenRule Hint Repair Step",
}

__all__ = [
    "GENERATOR_VERSION",
    "GRADER_VERSION",
    "BrokenRule",
    "GenerationError",
    "Hint",
    "InputError",
    "PawdokuError",
    "Puzzle",
    "PuzzleError",
    "Repair",
    "RuleError",
    "Rules",
    "Step",
    "Verification",
    "__version__",
    "analyze",
    "calibrate",
    "check_rules",
    "compare_rules",
    "count_solutions",
    "daily",
    "explore_rules",
    "generate",
    "generate_batches",
    "generate_corpus",
    "grade",
    "grade_file",
    "pack",
    "pack_schema",
    "playtest",
    "scan_corpus",
    "verify",
    "write_editor",
    "write_engine",
    "write_table",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                module = import_module(f"{__name__}.{home}")
                return globals().setdefault(
                    name, getattr(module, {"__version__": "VERSION"}.get(name, name))
                )
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
