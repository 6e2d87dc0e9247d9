//! Numbers the pieces of a rule set by their roles alone, whatever their names and order.
//!
//! This is graph canonisation by individualisation and refinement. Ids depend on which numbering
//! it picks, so its order of choices must never change.

use super::Relation;
use crate::indices::{IndexSet, Piece};

/// Relations and pieces looked at, over all turns of the board. Enough for six groups of pieces
/// that can trade places only as whole groups.
const WORK_LIMIT: usize = 3_000_000;

#[derive(Debug, thiserror::Error)]
#[error(
    "the pieces can trade places in too many ways to identify puzzles; use fewer look-alike groups of pieces"
)]
pub(crate) struct TooSymmetric;

/// A number for each piece.
pub(super) type Labels = Vec<usize>;

/// The relations with each piece replaced by its label, in order.
pub(super) fn relabel(relations: &[Relation], labels: &[usize]) -> Vec<Relation> {
    let relabelled = relations.iter().map(|relation| Relation {
        each: labels[relation.each],
        sees: relation.sees.iter().map(|piece| labels[piece]).collect(),
        ..relation.clone()
    });
    let mut relabelled: Vec<_> = relabelled.collect();
    relabelled.sort_unstable();
    relabelled
}

/// For each piece, the pieces that it can swap with while all others stay (classic's nine digits).
pub(super) fn twins(relations: &[Relation], entities: usize, pieces: usize) -> Vec<IndexSet> {
    let unchanged: Labels = (0..pieces).collect();
    let original = relabel(relations, &unchanged);
    let swappable = |a: Piece, b: Piece| {
        let mut swapped = unchanged.clone();
        swapped.swap(a, b);
        (a < entities) == (b < entities) && relabel(relations, &swapped) == original
    };
    let mut leaders: Vec<Piece> = Vec::new();
    for piece in 0..pieces {
        let leader = (0..piece).find(|&other| leaders[other] == other && swappable(other, piece));
        leaders.push(leader.unwrap_or(piece));
    }
    let class = |leader: &Piece| (0..pieces).filter(|&piece| leaders[piece] == *leader).collect();
    leaders.iter().map(class).collect()
}

pub(super) struct Labeller<'a> {
    entities: usize,
    twins: &'a [IndexSet],
    work: usize,
}

impl<'a> Labeller<'a> {
    pub fn new(entities: usize, twins: &'a [IndexSet]) -> Self {
        Self { entities, twins, work: 0 }
    }

    /// Every numbering that the roles allow, up to swaps of twins. Entities come first.
    pub fn candidates(&mut self, relations: &[Relation]) -> Result<Vec<Labels>, TooSymmetric> {
        let shapes: Vec<_> = relations
            .iter()
            .map(|relation| (&relation.offsets, relation.at_least, relation.at_most))
            .collect();
        let shapes = ranks(&shapes);
        let pieces = 0..self.twins.len();
        let mut pending =
            vec![ranks(&pieces.clone().map(|piece| piece >= self.entities).collect::<Vec<_>>())];
        let mut found = Vec::new();
        while let Some(colours) = pending.pop() {
            let colours = self.refine(relations, &shapes, colours)?;
            let shared =
                |colour: &usize| colours.iter().filter(|&other| other == colour).count() > 1;
            let Some(tied) = pieces.clone().find(shared) else {
                found.push(colours);
                continue;
            };
            let mut tried = IndexSet::default();
            for first in pieces.clone().filter(|&piece| colours[piece] == tied) {
                if !tried.contains(first) {
                    tried.0 |= self.twins[first].0;
                    let behind =
                        |piece: Piece| usize::from(colours[piece] == tied && piece != first);
                    pending
                        .push(pieces.clone().map(|piece| colours[piece] + behind(piece)).collect());
                }
            }
        }
        Ok(found)
    }

    /// Splits pieces of one colour by the relations they are part of, until nothing splits.
    fn refine(
        &mut self,
        relations: &[Relation],
        shapes: &[usize],
        mut colours: Labels,
    ) -> Result<Labels, TooSymmetric> {
        loop {
            self.work += relations.len() + colours.len();
            if self.work > WORK_LIMIT {
                return Err(TooSymmetric);
            }
            let mut roles: Vec<_> = colours.iter().map(|&colour| (colour, Vec::new())).collect();
            for (relation, &shape) in relations.iter().zip(shapes) {
                let seen: IndexSet = relation.sees.iter().map(|piece| colours[piece]).collect();
                let role = |is_seen: bool| (is_seen, shape, colours[relation.each], seen);
                roles[relation.each].1.push(role(false));
                relation.sees.iter().for_each(|piece| roles[piece].1.push(role(true)));
            }
            roles.iter_mut().for_each(|(_, parts)| parts.sort_unstable());
            let refined = ranks(&roles);
            if refined == colours {
                return Ok(colours);
            }
            colours = refined;
        }
    }
}

/// For each value, how many are less than it.
fn ranks<T: Ord>(values: &[T]) -> Vec<usize> {
    let mut sorted: Vec<&T> = values.iter().collect();
    sorted.sort_unstable();
    values.iter().map(|value| sorted.partition_point(|&other| other < value)).collect()
}
