//! A few clues that stand before there is a solution. Solutions that fit around them are mostly those
//! with room for many more, which stall less. Afterwards they are facts like any other.

use super::{Ground, Scenery};
use crate::board::{Cells, IndexSet};
use crate::generate::draft::CLUE_NODES;
use crate::generate::facts::Limit;
use crate::generate::plan::Plan;
use crate::random::Random;

pub(super) struct LeadingClues {
    kinds: IndexSet,
    count: u32,
}

impl LeadingClues {
    pub fn choose(plan: &Plan) -> Option<Self> {
        let count = (plan.rules.grid.side as u32 * 2 / 3).min(plan.most(Limit::Clues));
        plan.leads_with_clues().then_some(Self { kinds: plan.banning_clues, count })
    }
}

impl Scenery for LeadingClues {
    /// One fewer each time.
    fn draw(&self, ground: &mut Ground, tried: u32, random: &mut Random) -> Option<()> {
        for _ in tried..self.count {
            let (clue, start) = (self.kinds.nth(random.below(self.kinds.len())), &mut ground.start);
            start.put(
                clue,
                Cells::of(ground.rules.room_for(clue, start, start).random_cell(random)?),
            );
            (ground.nodes, ground.is_bare) = (CLUE_NODES, false);
        }
        Some(())
    }
}
