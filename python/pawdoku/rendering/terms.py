"""The words that reports use, defined for a reader who has not seen the manual."""

from __future__ import annotations

from collections.abc import Iterable

from pawdoku.rules import Rules
from pawdoku.support.english import spoken

_TERMS = {
    "fair": "Has exactly one solution, which the techniques reach without guessing.",
    "needs_trial": "Has one solution, but the techniques stall before it.",
    "ambiguous": "Has several solutions.",
    "unsolvable": "Has no solution.",
    "invalid": "Could not be read as a puzzle.",
    "undecided": "The search reached its limit.",
    "tier": "Easy, medium or hard: by the hardest technique needed, or in a pack by time or choice.",
    "clues": "The pieces that a player never places, such as cats.",
    "givens": "The pieces to be placed that are on the board from the start.",
    "rounds": "How many times the solver applies a technique, wherever it fits, always the easiest.",
    "score": "The rounds, each counted with its technique's weight.",
    "opportunities": "How many conclusions a round offers, on average.",
    "bottlenecks": "The rounds that offer only one conclusion.",
    "cases": "The most cells or units that one step has to go through.",
    "trial_depth": "0 for a fair puzzle; 1 or 2 for how deep guesses have to go.",
    "side": "The cells in a row.",
    "effort": "The work of a simulated player who has to find each move. It has no unit.",
    "notes": "The most deductions that a player must keep in mind at once.",
    "empty_marks": "How many cells the simulated player has to cross out.",
    "needed_rules": "The rules without which a puzzle is no longer fair.",
    "crux": "The share of the pieces that stand at the last hardest step. Near 0, the rest is mopping up.",
    "rules_needed": "For each rule, the share of puzzles that are no longer fair without it.",
    "yield": "The share of the generator's attempts that give a puzzle which a pack would take.",
    "variety": "In effect, how many techniques are the hardest one of medium and hard puzzles.",
    "effort_range": "How many times the effort of a short puzzle a long one takes: p90 over p10.",
    "duplicates": "Rows that repeat an earlier puzzle, even turned or mirrored where there are ids.",
    "repeated solutions": "Rows whose placed pieces stand exactly as in an earlier row.",
    "p10 and p90": "A tenth of the values lie below p10, and a tenth above p90.",
    "Spearman": "How well two measures agree in order: 1 for the same order, 0 for none, -1 for the reverse.",
    "95% interval": "The range, from low to high, that the data leave plausible; n is the count behind it.",
    "corrected time": "The time of an average player with some practice.",
    "cross-validated": "Measured on puzzles that the fit did not see.",
    "weight": "How costly a technique is taken to be.",
    "stall": "A position where a player said that they were stuck, took a hint, or paused for long.",
    "reject": "A puzzle that felt like guessing, beat everyone, or took far longer than predicted.",
}


def definitions(names: Iterable[str], rules: Rules | None) -> dict[str, str]:
    """Those of `names` that are terms, or techniques of the game."""
    lessons = rules._game.about["lessons"] if rules else {}
    known = _TERMS | {name: lesson["text"] for name, lesson in lessons.items()}
    return {spoken(name): known[name] for name in names if name in known}
