//! Which clues may be drawn on a planted solution.

use crate::board::{Board, Cell, Cells, MAX_CELLS, Piece};
use crate::random::Random;
use crate::rules::Rules;
use crate::solver::Position;

/// The free cells of the finished board `full` where `clue` breaks no ban and no bound on entities
/// alone. Bounds that count clues are left to [`complete`].
pub(super) fn room_for(rules: &Rules, clue: Piece, full: &Board) -> Cells {
    let mut room = rules.room_for(clue, full);
    for need in rules.needs.iter().filter(|need| need.each == clue && need.clues.is_empty()) {
        room &= need.reach.seeing_at_least(need.count, full.cells_of_any(need.entities));
    }
    room
}

/// The cells where `clue` would tell the player something that `position` lacks.
pub(super) fn informative<const N: usize>(clue: Piece, position: &Position<N>) -> Cells {
    let rules = position.rules;
    let mut cells = position.open();
    for ban in &rules.entity_bans[clue] {
        cells |= ban.reach.seeing(position.candidates[ban.piece]);
    }
    for bound in rules.needs.iter().chain(rules.caps.iter()).filter(|bound| bound.each == clue) {
        cells |= bound.reach.seeing(position.spots(bound));
    }
    for cap in rules.caps.iter().filter(|cap| cap.clues.contains(clue) && rules.is_entity(cap.each))
    {
        cells |= cap.reach.seen_from(position.candidates[cap.each]);
    }
    cells
}

/// Adds clues to `full` until every piece has those that it needs; false if they do not fit.
pub(super) fn complete(rules: &Rules, full: &mut Board, random: &mut Random) -> bool {
    for _ in 0..=MAX_CELLS {
        let unmet = rules.needs.iter().find_map(|need| Some((need, need.unmet_on(full).first()?)));
        let Some((need, holder)) = unmet else { return rules.keeps_upper_bounds(full) };
        let room = |clue| {
            (room_for(rules, clue, full) & need.reach.around(holder))
                .into_iter()
                .map(move |cell| (clue, cell))
        };
        let mut choices: Vec<(Piece, Cell)> = need.clues.iter().flat_map(room).collect();
        loop {
            if choices.is_empty() {
                return false;
            }
            let (clue, cell) = choices.swap_remove(random.below(choices.len()));
            full.put(clue, Cells::of(cell));
            if rules.keeps_upper_bounds(full) {
                break;
            }
            full.take(clue, Cells::of(cell));
        }
    }
    false
}
