//! Numbers the pieces of a rule set by their roles alone, whatever their names and order.
//!
//! This is graph canonisation by individualisation and refinement. Ids depend on which numbering
//! it picks, so its order of choices must never change.

use super::Relation;
use crate::indices::{IndexSet, Piece, renumbered};
use crate::sorting::sort;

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
    let relabel = |relation: &mut Relation| {
        relation.each = renumbered(relation.each, labels);
        for set in [&mut relation.sees, &mut relation.blocked_by, &mut relation.own] {
            *set = set.iter().map(|piece| renumbered(piece, labels)).collect();
        }
    };
    let mut relabelled: Vec<_> = relations.iter().map(|one| one.changed(relabel)).collect();
    sort(&mut relabelled);
    relabelled
}

/// For each piece, the pieces that it can swap with while all others stay (classic's nine digits).
pub(super) fn twins(relations: &[Relation], classes: &[usize]) -> Vec<IndexSet> {
    let pieces = classes.len();
    let unchanged: Labels = (0..pieces).collect();
    let original = relabel(relations, &unchanged);
    let swappable = |a: Piece, b: Piece| {
        let mut swapped = unchanged.clone();
        swapped.swap(a, b);
        classes[a] == classes[b] && relabel(relations, &swapped) == original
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
    classes: &'a [usize],
    twins: &'a [IndexSet],
    work: usize,
}

impl<'a> Labeller<'a> {
    pub fn new(classes: &'a [usize], twins: &'a [IndexSet]) -> Self {
        Self { classes, twins, work: 0 }
    }

    /// Every numbering that the roles allow, up to swaps of twins. Each class keeps its numbers.
    pub fn candidates(&mut self, relations: &[Relation]) -> Result<Vec<Labels>, TooSymmetric> {
        // Who is seen is the business of the colours.
        let shapes = relations.iter().map(|relation| {
            relation.changed(|part| {
                (part.each, part.sees, part.blocked_by) = Default::default();
                part.own = IndexSet(part.own.len() as u64);
            })
        });
        let shapes: Vec<_> = shapes.collect();
        let shapes = ranks(&shapes);
        let pieces = 0..self.twins.len();
        let mut pending = vec![ranks(self.classes)];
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
                let named = || relation.parts().flat_map(|part| [part.sees, part.blocked_by]);
                let mut seen = [IndexSet::default(); 4];
                for (set, seen) in named().zip(&mut seen) {
                    *seen = set.iter().map(|piece| renumbered(piece, &colours)).collect();
                }
                let role = |place: usize| (place, shape, renumbered(relation.each, &colours), seen);
                for (set, place) in
                    [IndexSet::of(relation.each)].into_iter().chain(named()).zip(0..)
                {
                    let pieces = set.iter().filter(|&piece| piece < colours.len());
                    pieces.for_each(|piece| roles[piece].1.push(role(place)));
                }
            }
            roles.iter_mut().for_each(|(_, parts)| sort(parts));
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
    sort(&mut sorted);
    values.iter().map(|value| sorted.partition_point(|&other| other < value)).collect()
}
