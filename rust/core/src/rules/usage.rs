//! Which rule of the file a deduction uses. Compiled rules are merged and boards are turned, so a
//! deduction notes what it relied on, and the rule is looked up when the step is told.

use pawdoku_base::indices::{renumbered, transposed};
use pawdoku_base::roles::Relation;

use super::{Clause, Family, Kind, Origin, Rule, Rules, Side};
use crate::board::{Board, Cell, Cells, IndexSet, Offset, Piece};
use crate::sorting::sort;

/// A bound on how many of `sees` the piece `each` has at these offsets.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Usage {
    pub side: Side,
    pub each: Piece,
    pub sees: IndexSet,
    pub offsets: Vec<Offset>,
    pub blocked_by: IndexSet,
    /// The bound that would have excused the piece.
    pub unless: Option<Box<Usage>>,
    /// Given where it stands for a whole rule by its main clause, as all do that are not between pieces.
    keys: Option<Keys>,
}

/// What tells apart two rules that see the same: a region, a number, gaps and an exception.
type Keys = [bool; 4];

fn keys_of(relation: &Relation) -> Keys {
    [relation.in_region, relation.is_number, !relation.gaps.is_empty(), relation.unless.is_some()]
}

impl Usage {
    /// Of one `side` of a `part` of a relation.
    pub(super) fn of(whole: &Relation, part: &Relation, side: Side) -> Self {
        let keys = (!whole.is_between_pieces()).then(|| keys_of(whole));
        let &Relation { each, sees, ref offsets, blocked_by, .. } =
            if keys.is_some() { whole } else { part };
        Self { side, each, sees, offsets: offsets.clone(), blocked_by, unless: None, keys }
    }

    fn ban(each: Piece, seen: Piece, offset: Offset, blocked_by: IndexSet) -> Self {
        let (sees, offsets) = (IndexSet::of(seen), vec![offset]);
        Self { side: Side::Most, each, sees, offsets, blocked_by, unless: None, keys: None }
    }

    /// The same on a board that is turned, with its pieces numbered otherwise.
    pub fn restore(&mut self, pieces: &[Piece], turn: &dyn Fn(Offset) -> Offset) {
        let each = if turn((1, 0)).0 == 0 { transposed(self.each) } else { self.each };
        self.each = renumbered(each, pieces);
        for set in [&mut self.sees, &mut self.blocked_by] {
            *set = set.iter().map(|piece| renumbered(piece, pieces)).collect();
        }
        self.offsets.iter_mut().for_each(|offset| *offset = turn(*offset));
        sort(&mut self.offsets);
        self.unless.iter_mut().for_each(|unless| unless.restore(pieces, turn));
    }

    /// How much `clause` allows on this side; `None` if it has no such bound.
    fn slack_in(&self, clause: &Clause) -> Option<u32> {
        let is_like = (clause.sees, &clause.offsets, clause.blocked_by)
            == (self.sees, &self.offsets, self.blocked_by);
        let slack = match self.side {
            Side::Least => (clause.kind.least() > 0).then(|| u32::MAX - clause.kind.least()),
            _ => clause.kind.most(),
        };
        slack.filter(|_| is_like)
    }

    /// The clause of `rule` that it uses, and the one that failed to excuse the piece.
    fn clauses_in<'a>(&self, rule: &'a Rule) -> Option<(&'a Clause, Option<&'a Clause>)> {
        let (main, is_own) = (&rule.main, rule.each.contains(self.each));
        let written = Relation::of_rule(self.each, rule);
        if let Some(keys) = self.keys {
            let is_same =
                Self { unless: None, ..self.clone() } == Self::of(&written, &written, self.side);
            return (is_own && is_same && keys == keys_of(&written)).then_some((main, None));
        }
        match (&self.unless, &rule.unless, &self.offsets[..], self.sees.only()) {
            (None, None, &[(rows, columns)], Some(seen)) if main.kind == Kind::None => {
                let bans = |each, seen, offset| {
                    rule.each.contains(each)
                        && main.sees.contains(seen)
                        && main.offsets.contains(&offset)
                };
                let fits = bans(self.each, seen, (rows, columns))
                    || bans(seen, self.each, (-rows, -columns));
                (fits && self.side == Side::Most && main.blocked_by == self.blocked_by)
                    .then_some((main, None))
            }
            (None, None, ..) => self.slack_in(main).filter(|_| is_own).map(|_| (main, None)),
            (Some(failed), Some(unless), ..) if is_own => {
                [(main, unless), (unless, main)].into_iter().find_map(|(used, other)| {
                    self.slack_in(used).and(failed.slack_in(other)).map(|_| (used, Some(other)))
                })
            }
            _ => None,
        }
    }
}

/// A rule of the file, as a deduction uses it.
#[derive(Clone, Copy)]
pub(crate) struct Used<'a> {
    pub index: usize,
    pub clause: &'a Clause,
    /// The rule's other clause, which the piece cannot keep.
    pub failed: Option<&'a Clause>,
}

impl Family {
    pub(crate) fn usage(&self) -> Option<Usage> {
        let Origin::Rule(usage) = &self.origin else { return None };
        let unless = self
            .unless
            .as_ref()
            .filter(|_| self.is_between_pieces)
            .and_then(|unless| unless.usage());
        Some(Usage { unless: unless.map(Box::new), ..usage.clone() })
    }
}

impl Rules {
    /// An upper bound of one of two pieces on the other, for some of their cells.
    pub(crate) fn usage_between(
        &self,
        first: (Piece, Cells),
        second: (Piece, Cells),
        board: &Board,
    ) -> Option<Usage> {
        let offset = |from: Cell, to: Cell| {
            (to.row() as i8 - from.row() as i8, to.column() as i8 - from.column() as i8)
        };
        let mut bans = self.plan.bans[first.0].iter().filter(|ban| ban.counted() == second.0);
        let ban = bans.find_map(|ban| {
            let sight = ban.on(&self.grid, board);
            let mut pairs = first.1.into_iter().map(|from| (from, sight.around(from) & second.1));
            let offset = pairs.find_map(|(from, seen)| Some(offset(from, seen.first()?)))?;
            Some(Usage::ban(first.0, second.0, offset, ban.usage()?.blocked_by))
        });
        let binds = |cap: &Family, (holder, from): (Piece, Cells), (seen, to): (Piece, Cells)| {
            cap.guard.piece() == Some(holder)
                && cap.is_direct()
                && cap.sees().contains(seen)
                && (cap.on(&self.grid, board).seen_from(from) & to).any()
        };
        let mut caps = self.plan.caps.iter();
        ban.or_else(|| {
            caps.find(|cap| binds(cap, first, second) || binds(cap, second, first))?.usage()
        })
    }

    /// Of several, the strictest.
    pub(crate) fn rule_of(&self, usage: &Usage) -> Option<Used<'_>> {
        let used = self.file.rules.iter().enumerate().filter_map(|(index, rule)| {
            usage.clauses_in(rule).map(|(clause, failed)| Used { index, clause, failed })
        });
        let unbounded = if usage.keys.is_some() { u32::MAX } else { 0 };
        used.min_by_key(|used| usage.slack_in(used.clause).unwrap_or(unbounded))
    }

    /// Whether `rule` asks for partners, and two pieces that it is about could have one in common.
    pub(crate) fn allows_sharing(&self, rule: &Rule) -> bool {
        let Clause { sees, offsets, kind, .. } = &rule.main;
        let is_forbidden = |seen: Piece| {
            let caps = self.plan.caps.iter().filter(|cap| cap.count == 1);
            caps.filter_map(Family::usage).any(|cap| {
                let looks_back =
                    offsets.iter().all(|&(rows, columns)| cap.offsets.contains(&(-rows, -columns)));
                cap.each == seen
                    && cap.unless.is_none()
                    && rule.each.0 & !cap.sees.0 == 0
                    && looks_back
            })
        };
        let may_stand_apart = |(a, b): (&Offset, &Offset)| {
            let in_line = !self.holds_several() && (a.0 == b.0 || a.1 == b.1);
            let is_banned = |piece| {
                let usage = Usage::ban(piece, piece, (a.0 - b.0, a.1 - b.1), IndexSet::default());
                self.rule_of(&usage).is_some_and(|used| used.clause.kind == Kind::None)
            };
            a != b
                && rule
                    .each
                    .only()
                    .is_none_or(|piece| !(is_banned(piece) || (in_line && self.is_entity(piece))))
        };
        let mut pairs = offsets.iter().flat_map(|a| offsets.iter().map(move |b| (a, b)));
        let is_about_pieces =
            rule.each.iter().all(|each| Relation::of_rule(each, rule).is_between_pieces());
        is_about_pieces
            && !rule.own
            && kind.least() > 0
            && !sees.iter().all(is_forbidden)
            && pairs.any(may_stand_apart)
    }
}
