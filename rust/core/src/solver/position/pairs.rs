//! Who has paired off, under the rules that ask for a partner of one's own.

use smallvec::SmallVec;

use super::{Basis, Count, Counts, Position, Site};
use crate::board::{Board, Cells, Grid, IndexSet, Piece};
use crate::rules::{Family, Matching, Side, Suitor};

pub(crate) struct Pairs<'a> {
    grid: &'a Grid,
    board: &'a Board,
    all: SmallVec<[Courtship<'a>; 2]>,
}

/// How one matching stands.
struct Courtship<'a> {
    matching: &'a Matching,
    /// The partners that stand.
    standing: Cells,
    /// The cells that can hold one, less those of the settled pairs.
    choices: Cells,
    /// For each of its needs, the subjects that are in no settled pair.
    free: SmallVec<[Cells; 1]>,
}

impl<'a> Pairs<'a> {
    #[inline]
    pub fn of<const N: usize>(position: &Position<'a, N>) -> Self {
        Self::settled(position, |_, _, _| {})
    }

    /// A pair is settled when a subject has one choice left, and a partner stands there. `visit` gets a
    /// need, some of its subjects that settle, and their partners.
    fn settled<const N: usize>(
        position: &Position<'a, N>,
        mut visit: impl FnMut(&'a Family, Cells, Cells),
    ) -> Self {
        let (outlook, mut all) = (&position.outlook(), SmallVec::<[Courtship; 2]>::new());
        for matching in position.rules.matchings() {
            let mut free = SmallVec::new();
            for ways in &matching.needs {
                free.push(ways.iter().map(|way| outlook.holders(way)).collect());
            }
            let need = matching.first();
            let (standing, choices) = (outlook.seen(need), outlook.available(need));
            all.push(Courtship { matching, standing, choices, free });
        }
        // Each turn but the last settles a pair.
        let (courtships, mut has_settled) = (&mut all[..], true);
        while std::mem::take(&mut has_settled) {
            for index in 0..courtships.len() {
                let matching = courtships[index].matching;
                for (place, need) in matching.needs.iter().map(|ways| &ways[0]).enumerate() {
                    let (one, sight) = (&mut courtships[index], position.sight(need));
                    let courted = one.free[place] & sight.seeing(one.choices & one.standing);
                    if courted.is_empty() {
                        continue;
                    }
                    let subjects = courted - sight.seeing_at_least(2, one.choices);
                    let partners = sight.seen_from(subjects) & one.choices;
                    one.free[place] -= subjects;
                    one.choices -= partners;
                    if let Some(mirror) = matching.mirror {
                        courtships[mirror].choices -= subjects;
                        courtships[mirror].free.iter_mut().for_each(|free| *free -= partners);
                    }
                    has_settled |= subjects.any();
                    visit(need, subjects, partners);
                }
            }
        }
        Self { grid: position.grid(), board: position.board, all }
    }

    /// The subjects that have no free partner yet. Each needs one of its open cells. With `only_tight`, just
    /// those that have one.
    #[inline]
    pub fn for_each_lack(&self, only_tight: bool, mut visit: impl FnMut(Count<'a>)) {
        for one in self.all.iter().filter(|one| one.matching.first().empty_of.is_empty()) {
            for (ways, &free) in one.matching.needs.iter().zip(&one.free) {
                let (need, sight) = (&ways[0], ways[0].on(self.grid, self.board));
                let mut lacking =
                    (free & sight.seeing(one.choices)) - sight.seeing(one.choices & one.standing);
                if only_tight && lacking.any() {
                    lacking -= sight.seeing_at_least(2, one.choices);
                }
                for cell in lacking {
                    let count =
                        Count::new(need, Site::Cell(cell), sight.around(cell) & one.choices, 1);
                    visit(Count { basis: Basis::FreeSubject, ..count });
                }
            }
        }
    }

    /// For each need of an entity: the candidates that would have it, and the cells that they could choose from.
    #[inline]
    pub fn for_each_hopeful<const N: usize>(
        &self,
        position: &Position<N>,
        mut visit: impl FnMut(&'a Family, Piece, Cells, Cells),
    ) {
        for one in &self.all {
            for ways in &one.matching.needs {
                let Some(entity) = ways[0].guard.entity() else { continue };
                let binding = ways.iter().map(|way| position.outlook().binding(way));
                visit(
                    &ways[0],
                    entity,
                    position.candidates[entity] & binding.collect(),
                    one.choices,
                );
            }
        }
    }

    pub(super) fn add_counts<const N: usize>(
        &self,
        position: &Position<N>,
        counts: &mut Counts<'a>,
    ) {
        // Where no pair is settled beside it, its family has the same count.
        self.for_each_lack(false, |lack| {
            let is_known = |known: &Count| {
                known.site == lack.site
                    && known.cells == lack.cells
                    && known.entities == lack.entities
            };
            if !counts.lacks.iter().any(is_known) {
                counts.add(Side::Least, lack);
            }
        });
        self.for_each_hopeful(position, |need, entity, hopefuls, choices| {
            let sight = need.on(self.grid, self.board);
            let rivals = hopefuls - sight.seeing_at_least(2, choices);
            for partner in choices & sight.seen_twice_from(rivals) {
                let count =
                    Count::new(need, Site::Cell(partner), sight.around_back(partner) & rivals, 1);
                let (entities, basis) = (IndexSet::of(entity), Basis::FreePartner);
                counts.add(Side::Most, Count { entities, basis, ..count });
            }
        });
    }

    /// The subjects of the settled pairs that have a piece in `cells`, and of those that they rest on.
    pub fn behind<const N: usize>(position: &Position<'a, N>, mut cells: Cells) -> Vec<Suitor<'a>> {
        let (mut rest, mut found) = (Vec::new(), Vec::new());
        Self::settled(position, |need, subjects, partners| {
            rest.extend(subjects.into_iter().map(|cell| {
                let around = position.sight(need).around(cell);
                (around & partners | Cells::of(cell), Suitor { need, cell, around })
            }));
        });
        while let Some(index) = rest.iter().position(|&(pair, _)| (cells & pair).any()) {
            let (_, suitor) = rest.swap_remove(index);
            cells |= suitor.around;
            found.push(suitor);
        }
        found
    }
}
