//! One run of the simulated player.

use pawdoku_base::work::Meter;

use super::moves::{Attention, Move, Moves};
use super::refutations::Refutations;
use crate::board::Board;
use crate::random::Random;
use crate::rules::Rules;
use crate::solver::Position;

/// To drop a way is a short refutation: to assume it, to close what it fills, and to see what that breaks.
const ROUNDS_OF_A_WAY: f64 = 3.0;

pub(super) struct Simulation<'a, const N: usize> {
    start: Position<'a, N>,
    moves: Moves<'a, N>,
    refutations: Refutations<'a, N>,
}

impl<'a, const N: usize> Simulation<'a, N> {
    pub fn new(rules: &'a Rules, board: &'a Board, refutations: Refutations<'a, N>) -> Self {
        Self { start: Position::new(rules, board), moves: Moves::new(rules), refutations }
    }

    /// The work of one solve. Every turn of the loop removes a candidate.
    pub fn run(&mut self, random: &mut Random, meter: &mut Meter) -> f64 {
        let mut position = self.start;
        let (rules, grid, player) = (position.rules, position.grid(), &position.rules.file.player);
        let mut unwritten = grid.all - position.board.filled() - position.board.marked;
        let mut open_count = unwritten.len() as usize;
        self.moves.attention = Attention::default();
        for &unit in &grid.units {
            self.moves.attention.open_in[unit.slot()] =
                (grid.cells_of(unit) & unwritten).len() as u16;
        }
        let mut work = 0.0;
        while position.open().any() && !meter.is_stopped() {
            meter.work.passes += 1;
            let (closed, taken) = (unwritten - position.open(), position.taken());
            unwritten -= closed;
            for cell in closed {
                grid.units_of(cell)
                    .iter()
                    .for_each(|unit| self.moves.attention.open_in[unit.slot()] -= 1);
                open_count -= 1;
                work += f64::from(!taken.contains(cell)) * player.empty_mark;
            }
            let clutter = rules.curves.clutter[open_count];
            self.moves.list(&position);
            work += match self.moves.draw(random) {
                Some(chosen) => {
                    self.play(chosen, &mut position);
                    let refuting =
                        if self.moves.are_weighed { ROUNDS_OF_A_WAY * player.trial } else { 0.0 };
                    clutter / (self.moves.total_rate + player.persistence) + clutter * refuting
                }
                None => {
                    clutter
                        * player.trial
                        * f64::from(self.refutations.apply_shortest(&mut position, meter))
                }
            };
        }
        work
    }

    #[inline]
    fn play(&mut self, chosen: Move, position: &mut Position<N>) {
        for entity in chosen.entities.iter() {
            if chosen.places {
                position.place(entity, chosen.cells);
                position.apply_caps();
            } else {
                position.candidates[entity] -= chosen.cells;
            }
        }
        self.moves.attention.last_entities = chosen.entities;
        self.moves.attention.last_units = position.rules.units().holding(chosen.cells);
    }
}
