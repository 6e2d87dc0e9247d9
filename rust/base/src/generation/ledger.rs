//! Takes attempts in order: drops duplicates, counts rejections, and decides when to give up.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Attempt;
use crate::results::{Graded, PuzzleId};
use crate::sorting::sort_by_key;
use crate::work::Work;

/// By default the generator gives up after this many fruitless attempts in a row.
pub const PATIENCE: u64 = 20_000;
/// An attempt counts as one more for each this many search nodes and technique passes, so that
/// costly attempts do not keep the caller waiting for minutes.
const WORK_PER_ATTEMPT: u64 = 1_000;
/// Where an [`Obstacle`] has kept it from the first puzzle, it gives up after this much work for each
/// attempt that patience allows, by default or as asked.
const WORK_AT_AN_OBSTACLE: u64 = 100;
/// So many puzzles must have had the wrong structure before that counts as one.
const MISSES_FOR_AN_OBSTACLE: u64 = 50;

/// What attempts keep failing at, where a rule or a limit may be to blame.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Obstacle {
    NoBoard,
    Structure,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Rejection {
    Impossible,
    NothingPlanted,
    Stalled,
    TooEasy,
    OtherHardest,
    TooFewClues,
    TooManyClues,
    TooManyGivens,
    TooManyCases,
    TooManyNotes,
    UnneededRule,
    EarlyCrux,
    Duplicate,
}

/// Each rejection's name and its meaning, in the order of the enum.
const REJECTIONS: [(&str, &str); 13] = [
    ("impossible", "showed that no board obeys the rules"),
    ("nothing_planted", "found no board that obeys the rules within the search limit"),
    (
        "stalled",
        "could not be made solvable by the allowed techniques with the clues and givens available",
    ),
    ("too_easy", "came out easier than asked, or with nothing to solve"),
    ("other_hardest", "had another hardest technique than asked"),
    ("too_few_clues", "had room for fewer clues than asked"),
    ("too_many_clues", "needed more clues than asked"),
    ("too_many_givens", "needed more givens than allowed"),
    ("too_many_cases", "had a step of more cases than allowed"),
    ("too_many_notes", "needed more notes than allowed"),
    ("unneeded_rule", "did not need every rule"),
    ("early_crux", "had a lower crux than asked"),
    ("duplicate", "repeated a puzzle already found"),
];

type Tally = [u64; REJECTIONS.len()];

/// Why the latest attempts were rejected.
#[derive(Clone, Debug)]
pub struct GaveUp(Tally);

impl fmt::Display for GaveUp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0[Rejection::Impossible as usize] > 0 {
            return write!(
                out,
                "no board obeys these rules: an exhaustive search found no way to place the pieces"
            );
        }
        let mut reasons: Vec<_> =
            self.0.into_iter().zip(REJECTIONS).filter(|&(count, _)| count > 0).collect();
        sort_by_key(&mut reasons, |&(count, _)| std::cmp::Reverse(count));
        let reasons: Vec<_> =
            reasons.iter().map(|(count, (_, meaning))| format!("{count} {meaning}")).collect();
        write!(
            out,
            "gave up after {} fruitless attempts in a row: {}",
            self.0.iter().sum::<u64>(),
            reasons.join("; ")
        )
    }
}

#[derive(Clone, Debug)]
pub struct Ledger {
    /// A B-tree grows without the doubling that would make a hash table's peak three times its size.
    seen: BTreeSet<PuzzleId>,
    next_attempt: u64,
    patience: u64,
    rejected: Tally,
    rejected_in_a_row: Tally,
    patience_spent: u64,
    pub work: Work,
}

impl Ledger {
    pub fn new(patience: u64) -> Self {
        Self {
            seen: BTreeSet::new(),
            next_attempt: 0,
            patience: patience.max(1),
            rejected: Tally::default(),
            rejected_in_a_row: Tally::default(),
            patience_spent: 0,
            work: Work::default(),
        }
    }

    /// Continues a run that had come as far as `attempt`; its ids follow through [`Self::remember`].
    pub fn skip_to(&mut self, attempt: u64) {
        self.next_attempt = attempt;
    }

    pub fn remember(&mut self, id: PuzzleId) {
        self.seen.insert(id);
    }

    pub fn next_attempt(&self) -> u64 {
        self.next_attempt
    }

    /// How often each kind of rejection has happened.
    pub fn rejections(&self) -> impl Iterator<Item = (&'static str, u64)> {
        REJECTIONS.map(|(name, _)| name).into_iter().zip(self.rejected)
    }

    pub fn gave_up(&self) -> Option<GaveUp> {
        let tally = self.rejected_in_a_row;
        let most_work = self.patience.max(PATIENCE).saturating_mul(WORK_AT_AN_OBSTACLE);
        let is_over = tally[Rejection::Impossible as usize] > 0
            || self.patience_spent >= self.patience
            || self.seen.is_empty() && self.work.total() >= most_work && self.obstacle().is_some();
        is_over.then_some(GaveUp(tally))
    }

    pub(super) fn obstacle(&self) -> Option<Obstacle> {
        use Rejection::*;
        let count = |kinds: [Rejection; 2]| -> u64 {
            kinds.iter().map(|&kind| self.rejected_in_a_row[kind as usize]).sum()
        };
        if count([Impossible, NothingPlanted]) == self.next_attempt {
            return Some(Obstacle::NoBoard);
        }
        (count([UnneededRule, EarlyCrux]) >= MISSES_FOR_AN_OBSTACLE).then_some(Obstacle::Structure)
    }

    /// The new puzzles of the next attempts, until it gives up. Only the attempts drawn are counted.
    pub fn admit(
        &mut self,
        attempts: impl IntoIterator<Item = Attempt>,
    ) -> impl Iterator<Item = Graded> {
        let admit = |attempt| self.gave_up().is_none().then(|| self.admit_one(attempt));
        attempts.into_iter().map_while(admit).flatten()
    }

    fn admit_one(&mut self, attempt: Attempt) -> Option<Graded> {
        self.next_attempt += 1;
        self.work.nodes += attempt.work.nodes;
        self.work.passes += attempt.work.passes;
        let rejection = match attempt.outcome {
            Ok(row) if self.seen.insert(row.id) => {
                (self.rejected_in_a_row, self.patience_spent) = (Tally::default(), 0);
                return Some(row);
            }
            Ok(_) => Rejection::Duplicate,
            Err(rejection) => rejection,
        };
        self.patience_spent += 1 + attempt.work.total() / WORK_PER_ATTEMPT;
        self.rejected[rejection as usize] += 1;
        self.rejected_in_a_row[rejection as usize] += 1;
        None
    }
}
