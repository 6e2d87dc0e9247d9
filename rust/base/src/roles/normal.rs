//! Rules in a normal form, so that two ways of writing one game compare equal.
//!
//! Puzzle ids are hashes of this form: what it treats as equal must never change.

use std::collections::{BTreeMap, BTreeSet};

use super::Relation;
use crate::indices::{IndexSet, Offset, Piece};
use crate::rule_file::{Clause, Kind, Rule};

impl Relation {
    /// One clause as it is written.
    pub fn of(each: Piece, clause: &Clause) -> Self {
        Self {
            each,
            sees: clause.sees,
            offsets: clause.offsets.clone(),
            at_least: clause.kind.least(),
            at_most: clause.kind.most().filter(|&most| (most as usize) < clause.offsets.len()),
            blocked_by: clause.blocked_by,
            unless: None,
        }
    }

    fn binds(&self) -> bool {
        self.at_least > 0 || self.at_most.is_some()
    }
}

pub(super) fn normalise(rules: &[Rule]) -> Vec<Relation> {
    let mut forbidden: BTreeMap<(Piece, Piece, IndexSet), BTreeSet<Offset>> = BTreeMap::new();
    let mut counted: Vec<Relation> = Vec::new();
    for Rule { each, main, unless, .. } in rules {
        for each in each.iter() {
            if main.kind != Kind::None || unless.is_some() {
                let unless = unless.as_ref().map(|unless| Relation::of(each, unless).into());
                counted.push(Relation { unless, ..Relation::of(each, main) });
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
        unless: None,
    });
    counted.retain(|relation| relation.parts().all(Relation::binds));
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
