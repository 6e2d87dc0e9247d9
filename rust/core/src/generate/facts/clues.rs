//! Clues: pieces that the player never places, put wherever the solution has room for them.

use pawdoku_base::work::Meter;

use super::{Fact, Facts, Kind, Limit, Want};
use crate::board::{Cells, Piece};
use crate::generate::draft::Draft;
use crate::random::Random;
use crate::rules::{Family, Guard};
use crate::search::Rival;
use crate::solver::{Knowledge, Position};

/// Where clues lead, a new attempt mostly costs less than another solution. One stall in so many gets one.
const FORCED_IF_LED: usize = 8;

pub(super) struct Clues;

impl<const N: usize> Facts<N> for Clues {
    /// The sketch, and the clues that the solution was planted with or needs.
    fn open(&self, draft: &mut Draft<N>, random: &mut Random, meter: &mut Meter) -> bool {
        if draft.plan.counts_clues {
            return draft.show_completed(&draft.full.clone(), &draft.plan.leeway, random, meter);
        }
        draft.show_all(draft.full.cells_of_any(draft.plan.layers[Kind::Clues as usize]));
        true
    }

    fn pick(&self, draft: &Draft<N>, want: Want<N>, random: &mut Random) -> Option<Fact> {
        if draft.plan.most(Limit::Clues) == 0 {
            return None;
        }
        let (rules, full) = (draft.rules, &draft.full);
        let wanted = |clue| match want {
            Want::Any => rules.grid.all,
            Want::Progress(stall) => informative(clue, &draft.position_at(stall)),
            Want::ProgressSparing(stall, &spared) => {
                let position = draft.position_at(stall);
                informative(clue, &position)
                    - closing(clue, &Position { candidates: spared, ..position })
            }
        };
        let widened =
            draft.plan.counts_clues.then(|| Box::new(rules.with_room_for(rules.clues(), full)));
        let room = |clue| rules.room_for(clue, full, widened.as_deref().unwrap_or(full));
        let showable = draft.showable(room, Cells::NONE);
        draft.pick_among(Kind::Clues, random, |clue| {
            (room(clue) & wanted(clue) & showable) - draft.refused.cells_of(clue)
        })
    }

    fn force(
        &self,
        draft: &mut Draft<N>,
        stall: &Knowledge<N>,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        if draft.plan.leads_with_clues() && !draft.has_forced() && random.below(FORCED_IF_LED) > 0 {
            return false;
        }
        let (rules, board) = (draft.rules, draft.board.clone());
        let position = &Position::resume(rules, &board, stall);
        let sure = &position.to_board();
        let maybe = rules.with_room_for(rules.cast.standing(), sure);
        let fits = |clue| rules.room_for(clue, sure, &maybe);
        let showable = draft.showable(fits, Cells::NONE);
        let room = |clue| fits(clue) & informative(clue, position) & showable;
        draft.replant(Kind::Clues, sure, draft.plan.leeway, &room, random, meter)
    }

    /// It uses a cell that they closed, if that is all that they told.
    fn rival(&self, draft: &Draft<N>, hidden: &[Fact]) -> Option<Rival<N>> {
        let (rules, mut closed) = (draft.rules, [Cells::NONE; N]);
        for &Fact { piece, cell } in hidden {
            if !draft.plan.banning_clues.contains(piece) {
                return Some(Rival::Any);
            }
            closed.iter_mut().for_each(|cells| *cells |= Cells::of(cell));
            for ban in &rules.plan.bans[piece] {
                closed[ban.counted()] |= ban.on(&rules.grid, &draft.board).around(cell);
            }
        }
        Some(Rival::Using(closed))
    }
}

/// The cells where `clue` would close a candidate directly.
#[inline]
fn closing<const N: usize>(clue: Piece, position: &Position<N>) -> Cells {
    let bans = position.rules.plan.bans[clue].iter();
    let closing: Cells =
        bans.map(|ban| position.sight(ban).seeing(position.candidates[ban.counted()])).collect();
    closing | position.open()
}

/// The cells where `clue` could tell the player something that `position` lacks.
fn informative<const N: usize>(clue: Piece, position: &Position<N>) -> Cells {
    let (plan, mut cells) = (&position.rules.plan, closing(clue, position));
    for family in
        plan.needs.iter().chain(&*plan.caps).filter(|family| family.guard == Guard::Drawn(clue))
    {
        cells |= position.sight(family).seeing(position.spots(family));
    }
    let is_its_own =
        |family: &&Family| family.guard == Guard::Drawn(clue) || family.drawn.contains(clue);
    for family in position.rules.by_count().iter().filter(is_its_own) {
        let sight = position.sight(family);
        cells |= match family.guard == Guard::Drawn(clue) {
            true => sight.seeing(position.open()),
            false => {
                sight.seen_from(sight.seeing(position.open())).only_if(family.numbers.is_none())
            }
        };
    }
    let tightened = plan.caps.iter().filter(|cap| cap.drawn.contains(clue));
    let cut_short = plan.needs.iter().filter(|need| need.scope.blocked_by.contains(clue));
    for family in tightened.chain(cut_short) {
        let mut subjects =
            family.guard.entity().map_or(Cells::NONE, |entity| position.candidates[entity]);
        // Only then does it bear on the partners of a piece that is on the board.
        if family.parts().any(|part| !part.entities.is_empty()) {
            subjects |= position.subjects(family);
        }
        cells |= position.sight(family).seen_from(subjects);
    }
    cells
}
