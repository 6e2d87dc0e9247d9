//! Which rule of the file a deduction uses. Compiled rules are merged and boards are turned, so a
//! deduction notes what it relied on, and the rule is looked up when the step is told.

use super::{Bound, Kind, Rule, Rules};
use crate::board::{Cell, Cells, IndexSet, Offset, Piece};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Side {
    Least,
    Most,
}

/// A bound on how many of `sees` the piece `each` has at these offsets.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Usage {
    pub side: Side,
    pub each: Piece,
    pub sees: IndexSet,
    pub offsets: Vec<Offset>,
}

impl Bound {
    pub(crate) fn usage(&self, side: Side) -> Usage {
        Usage { side, each: self.each, sees: self.sees(), offsets: self.offsets.clone() }
    }
}

impl Rules {
    /// An upper bound of one of two pieces on the other, for some of their cells.
    pub(crate) fn usage_between(
        &self,
        first: (Piece, Cells),
        second: (Piece, Cells),
    ) -> Option<Usage> {
        let offset = |from: Cell, to: Cell| {
            (to.row() as i8 - from.row() as i8, to.column() as i8 - from.column() as i8)
        };
        let ban =
            self.entity_bans[first.0].iter().filter(|ban| ban.piece == second.0).find_map(|ban| {
                let offset = first.1.into_iter().find_map(|from| {
                    Some(offset(from, (ban.reach.around(from) & second.1).first()?))
                })?;
                Some(Usage {
                    side: Side::Most,
                    each: first.0,
                    sees: IndexSet::of(second.0),
                    offsets: vec![offset],
                })
            });
        let binds = |cap: &Bound, (holder, from): (Piece, Cells), (seen, to): (Piece, Cells)| {
            cap.each == holder
                && cap.sees().contains(seen)
                && (cap.reach.seen_from(from) & to).any()
        };
        let cap =
            || self.caps.iter().find(|cap| binds(cap, first, second) || binds(cap, second, first));
        ban.or_else(|| Some(cap()?.usage(Side::Most)))
    }

    /// Its index in the rule file; of several, the strictest.
    pub(crate) fn rule_of(&self, usage: &Usage) -> Option<usize> {
        let fits = |rule: &Rule| match (rule.kind, &usage.offsets[..], usage.sees.only()) {
            (Kind::None, &[(rows, columns)], Some(seen)) if usage.side == Side::Most => {
                let bans = |each, seen, offset| {
                    rule.each.contains(each)
                        && rule.sees.contains(seen)
                        && rule.offsets.contains(&offset)
                };
                bans(usage.each, seen, (rows, columns)) || bans(seen, usage.each, (-rows, -columns))
            }
            _ => {
                rule.each.contains(usage.each)
                    && rule.sees == usage.sees
                    && rule.offsets == usage.offsets
            }
        };
        let slack = |rule: &Rule| match usage.side {
            Side::Least => u32::MAX - rule.kind.least(),
            Side::Most => rule.kind.most().unwrap_or(u32::MAX),
        };
        let rules = self.file.rules.iter().enumerate();
        rules
            .filter(|(_, rule)| fits(rule))
            .min_by_key(|(_, rule)| slack(rule))
            .map(|(index, _)| index)
    }

    /// Whether `rule` asks for partners, and two pieces that it is about could have one in common.
    pub(crate) fn allows_sharing(&self, rule: &Rule) -> bool {
        let is_forbidden = |seen: Piece| {
            self.caps.iter().any(|cap| {
                let looks_back = rule
                    .offsets
                    .iter()
                    .all(|&(rows, columns)| cap.offsets.contains(&(-rows, -columns)));
                cap.each == seen && cap.count == 1 && rule.each.0 & !cap.sees().0 == 0 && looks_back
            })
        };
        let may_stand_apart = |(a, b): (&Offset, &Offset)| {
            let in_line = self.grid.quota() == 1 && (a.0 == b.0 || a.1 == b.1);
            let is_banned = |piece| {
                let usage = Usage {
                    side: Side::Most,
                    each: piece,
                    sees: IndexSet::of(piece),
                    offsets: vec![(a.0 - b.0, a.1 - b.1)],
                };
                self.rule_of(&usage).is_some_and(|index| self.file.rules[index].kind == Kind::None)
            };
            a != b
                && rule
                    .each
                    .only()
                    .is_none_or(|piece| !(is_banned(piece) || (in_line && self.is_entity(piece))))
        };
        let mut pairs = rule.offsets.iter().flat_map(|a| rule.offsets.iter().map(move |b| (a, b)));
        rule.kind.least() > 0 && !rule.sees.iter().all(is_forbidden) && pairs.any(may_stand_apart)
    }
}
