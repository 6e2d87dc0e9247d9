//! Numbers that a rule lets the generator hide. The others come and go with their places.

use super::{Fact, Facts, Kind, Want};
use crate::board::{Cells, Piece};
use crate::generate::draft::Draft;
use crate::random::Random;

pub(super) struct Numbers;

impl<const N: usize> Facts<N> for Numbers {
    fn pick(&self, draft: &Draft<N>, want: Want<N>, random: &mut Random) -> Option<Fact> {
        let (rules, board) = (draft.rules, &draft.board);
        let open = want.stall().map_or(rules.grid.all, |stall| draft.position_at(stall).open());
        let room = |layer: Piece| {
            let hidden = rules.numbered(board).filter(|one| one.can_hide && one.layer == layer);
            let telling =
                hidden.map(|one| one.places & one.family.on(&rules.grid, board).seeing(open));
            telling.collect::<Cells>() - board.cells_of(layer) - draft.refused.cells_of(layer)
        };
        draft.pick_among(Kind::Numbers, random, room)
    }

    fn scope(&self, draft: &Draft<N>, Fact { piece, cell }: Fact) -> Cells {
        let (rules, board) = (draft.rules, &draft.board);
        let own =
            rules.numbered(board).filter(|one| one.layer == piece && one.places.contains(cell));
        own.map(|one| one.family.on(&rules.grid, board).around(cell)).collect()
    }
}
