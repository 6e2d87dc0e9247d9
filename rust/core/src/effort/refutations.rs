//! What the simulated player does when the techniques stall: the shortest trials.

use pawdoku_base::work::Meter;

use crate::board::{Board, Cell, Cells, Piece};
use crate::rules::Rules;
use crate::solver::{Position, round};

/// The wrong candidates with the shortest refutations in one stalled position.
struct Shortest<const N: usize> {
    stalled: [Cells; N],
    refuted: [Cells; N],
    rounds: u32,
}

pub(super) struct Refutations<'a, const N: usize> {
    rules: &'a Rules,
    solution: &'a Board,
    /// Runs differ in their order of moves but stall in the same positions.
    known: Vec<Shortest<N>>,
}

impl<'a, const N: usize> Refutations<'a, N> {
    pub fn new(rules: &'a Rules, solution: &'a Board) -> Self {
        Self { rules, solution, known: Vec::new() }
    }

    /// Removes at least one candidate, and returns the rounds that it took to refute.
    pub fn apply_shortest(&mut self, position: &mut Position<N>, meter: &mut Meter) -> u32 {
        let index = match self.known.iter().position(|known| known.stalled == position.candidates) {
            Some(index) => index,
            None => {
                self.known.push(self.find(position, meter));
                self.known.len() - 1
            }
        };
        let Shortest { refuted, rounds, .. } = self.known[index];
        position.entities().for_each(|entity| position.candidates[entity] -= refuted[entity]);
        if refuted.iter().all(|cells| cells.is_empty()) {
            // With nothing wrong left, it stalls only where the singles are off or an entity has no quota.
            position
                .entities()
                .for_each(|entity| position.place(entity, self.solution.cells_of(entity)));
        }
        rounds
    }

    fn find(&self, position: &Position<N>, meter: &mut Meter) -> Shortest<N> {
        // Where one assumption refutes nothing, trials nest: that counts as a round for each open cell.
        let nested = position.open().len();
        let mut shortest =
            Shortest { stalled: position.candidates, refuted: [Cells::NONE; N], rounds: nested };
        let wrong = |entity: Piece| position.candidates[entity] - self.solution.cells_of(entity);
        for entity in position.entities() {
            for cell in wrong(entity) {
                if let Some(rounds) =
                    self.rounds_to_refute(*position, entity, cell, shortest.rounds, meter)
                {
                    if rounds < shortest.rounds {
                        (shortest.refuted, shortest.rounds) = ([Cells::NONE; N], rounds);
                    }
                    shortest.refuted[entity] |= Cells::of(cell);
                }
            }
        }
        if shortest.refuted.iter().all(|cells| cells.is_empty()) {
            let in_unit = |entity| {
                self.rules
                    .grid
                    .units
                    .iter()
                    .map(move |&unit| (entity, wrong(entity) & self.rules.grid.cells_of(unit)))
            };
            let choices = position.entities().flat_map(in_unit).filter(|(_, cells)| cells.any());
            if let Some((entity, cells)) = choices.min_by_key(|(_, cells)| cells.len()) {
                shortest.refuted[entity] = cells;
            }
        }
        shortest
    }

    /// The assumption itself counts as the first round.
    fn rounds_to_refute(
        &self,
        mut trial: Position<N>,
        entity: Piece,
        cell: Cell,
        most: u32,
        meter: &mut Meter,
    ) -> Option<u32> {
        trial.place(entity, Cells::of(cell));
        trial.apply_caps();
        for rounds in 1..=most {
            if trial.is_contradictory() {
                return Some(rounds);
            }
            round(&mut trial, self.rules.techniques(), meter)?;
        }
        None
    }
}
