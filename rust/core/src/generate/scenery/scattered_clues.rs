//! Clues that have a density, such as trees and walls. They are no facts: a puzzle keeps them all.

use pawdoku_base::work::Meter;

use super::{Ground, MAPS, Scenery};
use crate::board::{Board, Cells, Piece};
use crate::generate::draft::CLUE_NODES;
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, Rules, sized};
use crate::search::{Leeway, plant};

/// From this map on, fewer are scattered, and planting may add those that a rule needs.
const FIRST_LOOSE_MAP: u32 = MAPS / 2;

/// How long to search for a solution around a clue that has moved.
const MOVE_NODES: u64 = 20;
/// One move slides so many clues, if so many draws find them.
const SLIDES: usize = 2;
const SLIDE_DRAWS: usize = 16;

pub(super) struct ScatteredClues {
    /// Each clue, and how many cells it should have.
    aims: Vec<(Piece, u32)>,
    leeway: Leeway,
    /// The pieces of a sketch, if the others may move. A move changes the solution, so they may not where
    /// that has shown facts.
    fixed: Option<Cells>,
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
        let fixed = plan.shows_only_scenery().then_some(kept.filled());
        (!aims.is_empty()).then_some(Self { aims, leeway: plan.leeway, fixed })
    }

    /// An orbit of cells that lies in `room`.
    fn pick(&self, room: Cells, random: &mut Random) -> Option<Cells> {
        let orbits = self.leeway.orbits;
        let cell = orbits.within(room - self.leeway.barred).random_cell(random)?;
        Some(orbits.through(Cells::of(cell)))
    }

    /// A kind of clue, and an orbit of its cells.
    fn any_clue(&self, full: &Board, random: &mut Random) -> Option<(Piece, Cells)> {
        let (clue, _) = self.aims[random.below(self.aims.len())];
        Some((clue, self.pick(full.cells_of(clue), random)?))
    }

    /// Moves a clue a little, if the solution bears that: to another side of a piece, where it stood beside one.
    fn slide(&self, rules: &Rules, full: &mut Board, random: &mut Random) -> Option<()> {
        let ((clue, from), vacant) = (self.any_clue(full, random)?, rules.grid.all - full.filled());
        let beside = from.neighbours() & full.cells_of_any(rules.entities().collect());
        let to =
            self.pick(if beside.any() { beside } else { from }.neighbours() & vacant, random)?;
        let shift = |full: &mut Board, from, to| {
            full.take(clue, from);
            full.put(clue, to);
        };
        shift(full, from, to);
        let is_kept = from.len() == to.len() && rules.keeps_rules(full);
        if !is_kept {
            shift(full, to, from);
        }
        is_kept.then_some(())
    }

    /// Moves a clue from anywhere to a cell `among` some, and plants anew the entities around both places.
    fn transplanted(
        &self,
        rules: &Rules,
        among: Cells,
        full: &Board,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Option<Board> {
        let ((clue, from), fixed) = (self.any_clue(full, random)?, self.fixed?);
        let to = self.pick(among - full.cells_of_any(rules.clues().collect()) - fixed, random)?;
        let mut start = Some(full.clone()).filter(|_| from.len() == to.len())?;
        let uproot = |start: &mut Board, cells: Cells| {
            for entity in rules.entities() {
                start.take(entity, start.cells_of(entity) & (cells - fixed));
            }
        };
        let rows = from | to | (from | to).beside();
        uproot(&mut start, rows | rows.above_or_below());
        start.take(clue, from);
        start.put(clue, to);
        for family in rules.families.of_rules.iter().filter(|one| one.guard.entity().is_some()) {
            let broken = family.broken_on(&rules.grid, &start);
            uproot(&mut start, broken);
        }
        sized!(rules, N => plant::<N>(rules, &start, &self.leeway, random, MOVE_NODES, meter)).ok()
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
        // A long search rarely ends well, and another map costs less.
        ground.nodes = ground.nodes * u64::from((tried + 2).min(MAPS)) / u64::from(MAPS);
        ground.is_bare = false;
        Some(())
    }

    fn patience(&self) -> usize {
        self.fixed.is_some().into()
    }

    /// With no place to mend, any change will do, and one that keeps the solution costs least.
    fn nudge(
        &self,
        rules: &mut Laid,
        among: Cells,
        full: &mut Board,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        if among == rules.grid.all {
            return (0..SLIDE_DRAWS)
                .filter_map(|_| self.slide(rules, full, random))
                .take(SLIDES)
                .count()
                > 0;
        }
        self.transplanted(rules, among, full, random, meter).map(|moved| *full = moved).is_some()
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
