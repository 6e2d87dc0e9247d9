//! Rules in a normal form, so that two ways of writing one game compare equal.
//!
//! Puzzle ids are hashes of this form: what it treats as equal must never change.

use std::collections::{BTreeMap, BTreeSet};

use super::Relation;
use crate::indices::{EMPTY, IndexSet, Offset, Piece};
use crate::rule_file::{Clause, Kind, Rule};

impl Relation {
    /// One clause as it is written.
    pub fn of(each: Piece, clause: &Clause) -> Self {
        let is_fixed = !clause.in_region && !clause.offsets.is_empty();
        let can_exceed = |&most: &u32| !is_fixed || (most as usize) < clause.offsets.len();
        Self {
            each,
            sees: clause.sees,
            offsets: clause.offsets.clone(),
            at_least: clause.kind.least(),
            at_most: clause.kind.most().filter(can_exceed),
            blocked_by: clause.blocked_by,
            unless: None,
            in_region: clause.in_region,
            gaps: clause.gaps.clone(),
            is_number: clause.kind == Kind::Number,
            own: IndexSet::default(),
        }
    }

    /// One rule as it is written, for one of its subjects.
    pub fn of_rule(each: Piece, rule: &Rule) -> Self {
        let unless = rule.unless.as_ref().map(|unless| Self::of(each, unless).into());
        Self {
            unless,
            own: if rule.own { rule.each } else { IndexSet::default() },
            ..Self::of(each, &rule.main)
        }
    }

    /// Whether it is about a piece in a cell, and bounds the pieces at some offsets by constants.
    pub fn is_between_pieces(&self) -> bool {
        self.parts().all(|part| {
            part.each < EMPTY
                && !part.sees.contains(EMPTY)
                && !part.offsets.is_empty()
                && !part.in_region
                && part.gaps.is_empty()
                && !part.is_number
        })
    }

    fn binds(&self) -> bool {
        self.at_least > 0 || self.at_most.is_some() || !self.gaps.is_empty() || self.is_number
    }
}

pub(super) fn normalise(rules: &[Rule]) -> Vec<Relation> {
    let mut forbidden: BTreeMap<(Piece, Piece, IndexSet), BTreeSet<Offset>> = BTreeMap::new();
    let mut counted: Vec<Relation> = Vec::new();
    for rule @ Rule { each, main, unless, .. } in rules {
        for each in each.iter() {
            let relation = Relation::of_rule(each, rule);
            if main.kind != Kind::None || unless.is_some() || !relation.is_between_pieces() {
                counted.push(relation);
                continue;
            }
            for seen in main.sees.iter() {
                let reversed = main.offsets.iter().map(|&(rows, columns)| (-rows, -columns));
                forbidden.entry((each, seen, main.blocked_by)).or_default().extend(&main.offsets);
                forbidden.entry((seen, each, main.blocked_by)).or_default().extend(reversed);
            }
        }
    }
    let forbidden = forbidden.into_iter().map(|((each, seen, blocked_by), offsets)| Relation {
        each,
        sees: IndexSet::of(seen),
        offsets: offsets.into_iter().collect(),
        at_least: 0,
        at_most: Some(0),
        blocked_by,
        ..Relation::default()
    });
    // A number keeps its place in puzzle text, even where an exception always holds.
    counted.retain(|relation| relation.is_number || relation.parts().all(Relation::binds));
    forbidden.chain(merged(counted)).collect()
}

/// Relations that differ only in their bounds become one.
fn merged(relations: Vec<Relation>) -> impl Iterator<Item = Relation> {
    let mut bounds: BTreeMap<Relation, (u32, Option<u32>)> = BTreeMap::new();
    for relation in relations {
        let (at_least, at_most) = (relation.at_least, relation.at_most);
        let known = bounds.entry(Relation { at_least: 0, at_most: None, ..relation }).or_default();
        *known = (known.0.max(at_least), known.1.into_iter().chain(at_most).min());
    }
    bounds.into_iter().map(|(rest, (at_least, at_most))| Relation { at_least, at_most, ..rest })
}
