"""Generate, solve, grade and pack sparse sudoku variants. Only the names here are public."""

from pawdoku._engine import GENERATOR_VERSION, GRADER_VERSION
from pawdoku._engine import VERSION as __version__
from pawdoku.analysis.rule_check import check_rules
from pawdoku.analysis.summary import analyze
from pawdoku.corpus import generate_corpus, scan_corpus
from pawdoku.errors import GenerationError, InputError, PawdokuError, PuzzleError, RuleError
from pawdoku.files.grading import grade_file
from pawdoku.files.pack_file import pack_schema
from pawdoku.files.writing import write_table
from pawdoku.generation import generate, generate_batches
from pawdoku.grading import count_solutions, grade
from pawdoku.packs.assembly import pack
from pawdoku.packs.verification import Verification, verify
from pawdoku.playtests.calibration import calibrate
from pawdoku.playtests.dealing import playtest
from pawdoku.puzzle import Puzzle
from pawdoku.rules import Rules
from pawdoku.steps import Hint, Step

__all__ = [
    "GENERATOR_VERSION",
    "GRADER_VERSION",
    "GenerationError",
    "Hint",
    "InputError",
    "PawdokuError",
    "Puzzle",
    "PuzzleError",
    "RuleError",
    "Rules",
    "Step",
    "Verification",
    "__version__",
    "analyze",
    "calibrate",
    "check_rules",
    "count_solutions",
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
    "write_table",
]
