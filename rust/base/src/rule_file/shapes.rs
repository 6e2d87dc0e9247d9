//! How a mark is drawn and called, going by what it means.

use serde::Serialize;

use super::{Kind, Rule, RuleFile};
use crate::indices::Piece;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// It blocks sight.
    Bar,
    /// These two stand between two entities that fill the board.
    Equals,
    Cross,
    Symbol,
}

/// No two marks look the same.
pub(super) fn shape_of(file: &RuleFile, mark: Piece) -> Shape {
    let (entities, side) = (file.cast.entities(), file.layout.side);
    let is_either_or = entities.len() == 2
        && entities.filter_map(|one| file.quota(one, side)).sum::<u32>() as usize == side;
    let shape = |mark: Piece| {
        let blocks =
            file.rules.iter().flat_map(Rule::clauses).any(|one| one.blocked_by.contains(mark));
        let mut own = file.rules.iter().filter(|rule| is_either_or && rule.each.contains(mark));
        match own.next().map(|rule| (rule.main.kind, &rule.main.gaps[..])) {
            _ if blocks => Shape::Bar,
            Some((Kind::AtMost(2), [1])) => Shape::Equals,
            Some((Kind::Exactly(1), _)) => Shape::Cross,
            _ => Shape::Symbol,
        }
    };
    let is_taken = (file.cast.marks().start..mark).any(|earlier| shape(earlier) == shape(mark));
    if is_taken { Shape::Symbol } else { shape(mark) }
}
