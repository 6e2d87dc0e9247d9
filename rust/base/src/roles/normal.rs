//! Rules in a normal form, so that two ways of writing one game compare equal.
//!
//! Puzzle ids are hashes of this form: what it treats as equal must never change.

use std::collections::{BTreeMap, BTreeSet};

use super::Relation;
use crate::indices::{IndexSet, Offset, Piece};
use crate::rule_file::{Kind, Rule};

pub(super) fn normalise(rules: &[Rule]) -> Vec<Relation> {
    let mut forbidden: BTreeMap<(Piece, Piece), BTreeSet<Offset>> = BTreeMap::new();
    let mut counted: BTreeMap<(Piece, IndexSet, &[Offset]), (u32, u32)> = BTreeMap::new();
    for rule in rules {
        for each in rule.each.iter() {
            if rule.kind == Kind::None {
                for seen in rule.sees.iter() {
                    let reversed = rule.offsets.iter().map(|&(rows, columns)| (-rows, -columns));
                    forbidden.entry((each, seen)).or_default().extend(&rule.offsets);
                    forbidden.entry((seen, each)).or_default().extend(reversed);
                }
            } else {
                let bounds =
                    counted.entry((each, rule.sees, &rule.offsets)).or_insert((0, u32::MAX));
                *bounds = (
                    bounds.0.max(rule.kind.least()),
                    bounds.1.min(rule.kind.most().unwrap_or(u32::MAX)),
                );
            }
        }
    }
    let forbidden = forbidden.into_iter().map(|((each, seen), offsets)| Relation {
        each,
        sees: IndexSet::of(seen),
        offsets: offsets.into_iter().collect(),
        at_least: 0,
        at_most: Some(0),
    });
    let counted = counted.into_iter().filter_map(|((each, sees, offsets), (at_least, most))| {
        let at_most = ((most as usize) < offsets.len()).then_some(most);
        let binds = at_least > 0 || at_most.is_some();
        binds.then(|| Relation { each, sees, offsets: offsets.to_vec(), at_least, at_most })
    });
    forbidden.chain(counted).collect()
}
