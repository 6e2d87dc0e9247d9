//! Clues that have a density, such as trees and walls. They are no facts: a puzzle keeps them all.

use pawdoku_base::work::Meter;

use super::{Ground, MAPS, Scenery};
use crate::board::{Board, Cells, Piece};
use crate::generate::draft::CLUE_NODES;
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, sized};
use crate::search::{Leeway, plant};

/// From this map on, fewer are scattered, and planting may add those that a rule needs.
const FIRST_LOOSE_MAP: u32 = MAPS / 2;

pub(super) struct ScatteredClues {
    /// Each clue, and how many cells it should have.
    aims: Vec<(Piece, u32)>,
    leeway: Leeway,
}

impl ScatteredClues {
    /// A clue that the sketch has is left as that has it.
    pub fn choose(plan: &Plan) -> Option<Self> {
        let (rules, kept) = (&plan.rules, &plan.design.kept);
        let aim = |clue: Piece| {
            let share = rules.file.pieces[clue].density.unwrap_or_default();
            (clue, (share * rules.grid.cells.len() as f64).round() as u32)
        };
        let aims = Vec::from_iter(
            rules.scenery().iter().filter(|&clue| kept.cells_of(clue).is_empty()).map(aim),
        );
        (!aims.is_empty()).then_some(Self { aims, leeway: plan.leeway })
    }

    /// An orbit of cells that lies in `room`.
    fn pick(&self, room: Cells, random: &mut Random) -> Option<Cells> {
        let orbits = self.leeway.orbits;
        let cell = orbits.within(room - self.leeway.barred).random_cell(random)?;
        Some(orbits.through(Cells::of(cell)))
    }

    fn loosened(&self, leeway: Leeway) -> Leeway {
        Leeway {
            pieces: leeway.pieces | self.aims.iter().map(|&(clue, _)| clue).collect(),
            ..leeway
        }
    }
}

impl Scenery for ScatteredClues {
    fn draw(&self, ground: &mut Ground, tried: u32, random: &mut Random) -> Option<()> {
        let (rules, board) = (&**ground.rules, &mut ground.start);
        let maybe = rules.with_room_for(0..rules.cast.drawn().end, board);
        for &(clue, aim) in &self.aims {
            let count = (aim * (MAPS - tried).min(FIRST_LOOSE_MAP)).div_ceil(FIRST_LOOSE_MAP);
            while board.cells_of(clue).len() < count
                && let Some(cells) = self.pick(rules.room_for(clue, board, &maybe), random)
            {
                board.put(clue, cells);
            }
        }
        if tried >= FIRST_LOOSE_MAP {
            ground.leeway = self.loosened(ground.leeway);
        }
        ground.is_bare = false;
        Some(())
    }

    /// Makes up for a map that was thinned out, with whatever each further clue needs.
    fn settle(&self, rules: &mut Laid, full: &mut Board, random: &mut Random, meter: &mut Meter) {
        let leeway = self.loosened(Leeway { fills: false, ..self.leeway });
        for &(clue, aim) in &self.aims {
            let mut untried = rules.grid.all;
            while full.cells_of(clue).len() < aim
                && !meter.is_stopped()
                && let Some(cells) = self.pick(untried - full.filled(), random)
            {
                untried -= cells;
                let mut start = full.clone();
                start.put(clue, cells);
                if let Ok(more) = sized!(rules, N => plant::<N>(rules, &start, &leeway, random, CLUE_NODES, meter))
                {
                    *full = more;
                }
            }
        }
    }
}
