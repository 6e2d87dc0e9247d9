//! Which clues are worth drawing.

use crate::board::{Cells, Piece};
use crate::solver::Position;

/// The cells where `clue` would close a candidate directly.
#[inline]
pub(super) fn closing<const N: usize>(clue: Piece, position: &Position<N>) -> Cells {
    let bans = position.rules.entity_bans[clue].iter();
    bans.map(|ban| ban.reach.seeing(position.candidates[ban.piece], position.board))
        .collect::<Cells>()
        | position.open()
}

/// The cells where `clue` could tell the player something that `position` lacks.
pub(super) fn informative<const N: usize>(clue: Piece, position: &Position<N>) -> Cells {
    let (rules, board) = (position.rules, position.board);
    let mut cells = closing(clue, position);
    for bound in rules.bounds().filter(|bound| bound.each == clue) {
        cells |= bound.reach.seeing(position.spots(bound), board);
    }
    let tightened = rules.caps.iter().filter(|cap| cap.drawn.contains(clue));
    let cut_short = rules.needs.iter().filter(|need| need.reach.blocked_by.contains(clue));
    for bound in tightened.chain(cut_short) {
        let mut subjects = Cells::NONE;
        if rules.is_entity(bound.each) {
            subjects = position.candidates[bound.each];
        }
        // Only then does it bear on the partners of a piece that is on the board.
        if bound.parts().any(|part| !part.entities.is_empty()) {
            subjects |= position.subjects(bound);
        }
        cells |= bound.reach.seen_from(subjects, board);
    }
    cells
}
