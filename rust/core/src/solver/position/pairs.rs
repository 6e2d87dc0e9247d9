//! Who has paired off, under the rules that ask for a partner of one's own.

use super::{Basis, Count, Counts, Position, Site};
use crate::board::{Cell, Cells, IndexSet, Piece};
use crate::rules::{Family, Matching, Side, Suitor};

pub(crate) struct Pairs<'a>(Vec<Courtship<'a>>);

/// How one matching stands.
struct Courtship<'a> {
    matching: &'a Matching,
    /// The partners that stand, and all the cells that can hold one.
    standing: Cells,
    possible: Cells,
    /// The partners of the settled pairs.
    claimed: Cells,
    free: Vec<Suitor<'a>>,
    /// For each pair that this matching settled: its partner, and the cells that its subject had to choose from.
    settled: Vec<(Cell, Suitor<'a>)>,
}

impl<'a> Pairs<'a> {
    /// A pair is settled when a subject has one choice left, and a partner stands there.
    pub fn of<const N: usize>(position: &Position<'a, N>) -> Self {
        let outlook = &position.outlook();
        let start = |matching: &'a Matching| Courtship {
            matching,
            standing: outlook.seen(matching.first()),
            possible: outlook.available(matching.first()),
            claimed: Cells::NONE,
            free: matching.suitors(outlook),
            settled: Vec::new(),
        };
        let mut all = Vec::from_iter(position.rules.matchings().iter().map(start));
        // Each turn settles a pair.
        while let Some((index, (place, partner))) =
            (0..all.len()).find_map(|index| Some((index, all[index].next_pair()?)))
        {
            let suitor = all[index].free.remove(place);
            all[index].claimed |= Cells::of(partner);
            all[index].settled.push((partner, suitor));
            if let Some(mirror) = all[index].matching.mirror {
                all[mirror].claimed |= Cells::of(suitor.cell);
                all[mirror].free.retain(|other| other.cell != partner);
            }
        }
        Self(all)
    }

    /// The subjects that have no free partner yet. Each needs one of its open cells.
    pub fn for_each_lack(&self, mut visit: impl FnMut(Count<'a>)) {
        for one in self.0.iter().filter(|one| one.matching.first().empty_of.is_empty()) {
            for suitor in &one.free {
                let cells = one.choices(suitor.around);
                if cells.any() && (cells & one.standing).is_empty() {
                    visit(Count {
                        basis: Basis::FreeSubject,
                        ..Count::new(suitor.need, Site::Cell(suitor.cell), cells, 1)
                    });
                }
            }
        }
    }

    /// The candidates that would need a partner of their own, each with the cells that it could choose from.
    pub fn for_each_hopeful<const N: usize>(
        &self,
        position: &Position<N>,
        mut visit: impl FnMut(&'a Family, Piece, Cell, Cells),
    ) {
        for one in &self.0 {
            for ways in &one.matching.needs {
                let (need, binding) =
                    (&ways[0], ways.iter().map(|way| position.outlook().binding(way)));
                let Some(entity) = need.guard.entity() else { continue };
                for cell in position.candidates[entity] & binding.collect() {
                    visit(
                        need,
                        entity,
                        cell,
                        one.choices(need.on(position.grid(), position.board).around(cell)),
                    );
                }
            }
        }
    }

    pub(super) fn add_counts<const N: usize>(
        &self,
        position: &Position<N>,
        counts: &mut Counts<'a>,
    ) {
        // Where no pair is settled beside it, its family has the same count.
        self.for_each_lack(|lack| {
            let is_known = |known: &Count| {
                known.site == lack.site
                    && known.cells == lack.cells
                    && known.entities == lack.entities
            };
            if !counts.lacks.iter().any(is_known) {
                counts.add(Side::Least, lack);
            }
        });
        let mut rivals: Vec<Count> = Vec::new();
        self.for_each_hopeful(position, |need, entity, cell, choices| {
            let Some(partner) = choices.first().filter(|_| choices.is_single()) else { return };
            let is_for_it = |count: &&mut Count| {
                std::ptr::eq(count.family, need) && count.site == Site::Cell(partner)
            };
            match rivals.iter_mut().find(is_for_it) {
                Some(count) => count.cells |= Cells::of(cell),
                None => rivals.push(Count {
                    entities: IndexSet::of(entity),
                    basis: Basis::FreePartner,
                    ..Count::new(need, Site::Cell(partner), Cells::of(cell), 1)
                }),
            }
        });
        rivals.into_iter().for_each(|limit| counts.add(Side::Most, limit));
    }

    /// The subjects of the settled pairs that have a piece in `cells`, and of those that they rest on.
    pub fn behind(&self, mut cells: Cells) -> Vec<Suitor<'a>> {
        let (mut rest, mut found) =
            (Vec::from_iter(self.0.iter().flat_map(|one| &one.settled)), Vec::new());
        while let Some(index) = rest
            .iter()
            .position(|(partner, suitor)| cells.contains(*partner) || cells.contains(suitor.cell))
        {
            let &(_, suitor) = rest.swap_remove(index);
            cells |= suitor.around;
            found.push(suitor);
        }
        found
    }
}

impl Courtship<'_> {
    fn choices(&self, around: Cells) -> Cells {
        (around & self.possible) - self.claimed
    }

    fn next_pair(&self) -> Option<(usize, Cell)> {
        self.free.iter().enumerate().find_map(|(place, suitor)| {
            let choices = self.choices(suitor.around);
            Some((place, (choices & self.standing).first().filter(|_| choices.is_single())?))
        })
    }
}
