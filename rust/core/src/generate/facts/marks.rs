//! Marks: signs on the edges between cells, put wherever the solution bears them out.

use pawdoku_base::work::Meter;

use super::{Fact, Facts, Kind, Want};
use crate::board::{Cells, Piece};
use crate::generate::draft::Draft;
use crate::random::Random;

pub(super) struct Marks;

impl<const N: usize> Facts<N> for Marks {
    /// Those that the solution was planted with.
    fn open(&self, draft: &mut Draft<N>, _: &mut Random, _: &mut Meter) -> bool {
        draft.show_marks();
        true
    }

    fn pick(&self, draft: &Draft<N>, want: Want<N>, random: &mut Random) -> Option<Fact> {
        let (rules, full) = (draft.rules, &draft.full);
        let open = want.stall().map_or(rules.grid.all, |stall| draft.position_at(stall).open());
        let room = |layer: Piece| {
            let beside =
                |&cell: &_| rules.across(layer, cell).is_some_and(|other| open.contains(other));
            let fitting = rules.room_for(layer, full, full) - draft.refused.cells_of(layer);
            (fitting & open) | fitting.into_iter().filter(beside).collect::<Cells>()
        };
        draft.pick_among(Kind::Marks, random, room)
    }
}
