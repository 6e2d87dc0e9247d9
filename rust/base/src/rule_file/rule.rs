//! One `[[rules]]` entry: **each** such piece **sees** so many of those **within** a reach.

use super::ReachName;
use crate::indices::{EMPTY, IndexSet, Offset};
use crate::roles::Turn;

#[derive(Clone, Debug)]
pub struct Rule {
    pub each: IndexSet,
    pub main: Clause,
    /// A piece for which this holds is excused from `main`.
    pub unless: Option<Clause>,
    /// Whether all its pieces can be given different partners.
    pub own: bool,
    /// Whether the generator hides the numbers that are not needed.
    pub hide: bool,
    pub text: Option<String>,
}

/// How many of some pieces one must see, and where.
#[derive(Clone, Debug)]
pub struct Clause {
    pub sees: IndexSet,
    /// Sorted and distinct. None for a subject that sees its own cells.
    pub offsets: Vec<Offset>,
    /// None where only the offsets tell.
    pub reaches: Vec<ReachName>,
    pub in_region: bool,
    /// The clues and marks at which its sight ends.
    pub blocked_by: IndexSet,
    pub kind: Kind,
    /// The counts between its bounds that are not allowed, in order.
    pub gaps: Vec<u32>,
}

/// How many pieces a rule lets one see. No upper bound but that of `None` is zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    None,
    AtLeast(u32),
    AtMost(u32),
    Exactly(u32),
    Between(u32, u32),
    /// As many as the puzzle shows there.
    Number,
}

impl Kind {
    pub(super) fn of(least: u32, most: Option<u32>) -> Self {
        match (least, most) {
            (_, None) => Self::AtLeast(least),
            (_, Some(0)) => Self::None,
            (0, Some(most)) => Self::AtMost(most),
            (_, Some(most)) if most == least => Self::Exactly(most),
            (_, Some(most)) => Self::Between(least, most),
        }
    }

    pub fn least(self) -> u32 {
        match self {
            Self::None | Self::AtMost(_) | Self::Number => 0,
            Self::AtLeast(least) | Self::Exactly(least) | Self::Between(least, _) => least,
        }
    }

    pub fn most(self) -> Option<u32> {
        match self {
            Self::None => Some(0),
            Self::AtLeast(_) | Self::Number => None,
            Self::AtMost(most) | Self::Exactly(most) | Self::Between(_, most) => Some(most),
        }
    }
}

impl Rule {
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        [&self.main].into_iter().chain(&self.unless)
    }

    /// The same rule for pieces that are numbered otherwise.
    pub(super) fn renumbered(&self, moved: impl Fn(IndexSet) -> IndexSet) -> Self {
        let clause = |clause: &Clause| Clause {
            sees: moved(clause.sees),
            blocked_by: moved(clause.blocked_by),
            ..clause.clone()
        };
        let (main, unless) = (clause(&self.main), self.unless.as_ref().map(clause));
        Self { each: moved(self.each), main, unless, text: self.text.clone(), ..*self }
    }

    /// What it asks of a turned board. Its reaches keep their names, so it is not for telling.
    pub(super) fn turned(&self, turn: Turn) -> Self {
        let mut turned = self.renumbered(|subjects| turn.of_subjects(subjects));
        for clause in [&mut turned.main].into_iter().chain(&mut turned.unless) {
            turn.offsets(&mut clause.offsets);
        }
        turned
    }

    /// Whether it needs no key or name that the first format of rule files lacks.
    pub(super) fn is_of_first_format(&self) -> bool {
        let is_piece = |pieces: IndexSet| pieces.iter().all(|piece| piece < EMPTY);
        let is_old = |clause: &Clause| {
            is_piece(clause.sees)
                && !clause.in_region
                && clause.kind != Kind::Number
                && clause.gaps.is_empty()
        };
        !self.own && is_piece(self.each) && self.clauses().all(is_old)
    }
}

impl Clause {
    /// The counts that a list in `exactly` allows.
    pub fn allowed(&self) -> impl Iterator<Item = u32> {
        (self.kind.least()..=self.kind.most().unwrap_or(0))
            .filter(|count| !self.gaps.contains(count))
    }
}
