//! Planting: a random solution on a blank board.

use std::ops::ControlFlow;

use super::state::{Problem, State};
use super::{Halt, Search};
use crate::board::{Board, Cell, Cells, MAX_PIECES, Piece};
use crate::random::Random;
use crate::rules::{Rules, entities_of};

pub(crate) enum NotPlanted {
    /// No placement obeys the rules, whatever the clues.
    Impossible,
    NodeLimit,
}

/// Every entity, with the clues that they need. The search's nodes are added to `nodes`.
pub(crate) fn plant<const N: usize>(
    rules: &Rules,
    random: &mut Random,
    node_limit: u64,
    nodes: &mut u64,
) -> Result<Board, NotPlanted> {
    let mut search = Search::<N>::new(Problem::of(rules, &Board::BLANK), 1, node_limit);
    search.random = Some(random);
    let mut clues = Board::BLANK;
    let entities_need_clues =
        rules.needs.iter().any(|need| rules.is_entity(need.each) && !need.clues.is_empty());
    let outcome = match State::start(search.problem) {
        Some(state) if entities_need_clues => {
            search.explore_with_clues(state, &mut clues, [rules.grid.all; MAX_PIECES])
        }
        Some(state) => search.explore(state),
        None => ControlFlow::Continue(()),
    };
    *nodes += search.nodes;
    match outcome {
        ControlFlow::Break(Halt::Enough) => {
            Ok(clues.solved_with(&search.first[entities_of::<N>(rules)]))
        }
        ControlFlow::Continue(()) => Err(NotPlanted::Impossible),
        ControlFlow::Break(_) => Err(NotPlanted::NodeLimit),
    }
}

/// For each kind of clue, the cells where one may still go.
type Room = [Cells; MAX_PIECES];

/// Takes out the cells that `board` closes, and says whether there were any.
fn narrow(room: &mut Room, rules: &Rules, board: &Board) -> bool {
    let before = *room;
    for clue in rules.clues() {
        room[clue] &= rules.room_for(clue, board);
    }
    for cap in rules.caps.iter() {
        let closed = cap.reach.seen_from(cap.holders_seeing(cap.count, board));
        cap.clues.iter().for_each(|clue| room[clue] -= closed);
    }
    *room != before
}

/// Each clue that could go to the first piece that lacks one. A piece that entities could serve
/// too waits until those are all placed.
fn wanted_clues(
    rules: &Rules,
    board: &Board,
    room: &Room,
    all_placed: bool,
) -> Option<Vec<(Piece, Cell)>> {
    let mut needs = rules.needs.iter().filter(|need| all_placed || need.entities.is_empty());
    let (need, holder) = needs.find_map(|need| Some((need, need.unmet_on(board).first()?)))?;
    let choices = |clue: Piece| {
        (room[clue] & need.reach.around(holder)).into_iter().map(move |cell| (clue, cell))
    };
    Some(need.clues.iter().flat_map(choices).collect())
}

impl<const N: usize> Search<'_, N> {
    /// Gives each entity its clues before the next is placed: on a finished board they rarely fit.
    /// Recurses once for each piece. After a success `clues` holds those drawn.
    fn explore_with_clues(
        &mut self,
        mut state: State<N>,
        clues: &mut Board,
        mut room: Room,
    ) -> ControlFlow<Halt> {
        let rules = self.problem.rules;
        loop {
            self.visit()?;
            let goes_on = state.propagate(Problem { rules, board: clues, room_for_clues: &room });
            let board = clues.solved_with(&state.settled[entities_of::<N>(rules)]);
            if goes_on.is_none() || !rules.keeps_upper_bounds(&board) {
                self.dead_ends += 1;
                return ControlFlow::Continue(());
            }
            if narrow(&mut room, rules, &board) {
                continue;
            }
            let (mut child, next_entity) = (state, self.choose(&state));
            if let Some(choices) = wanted_clues(rules, &board, &room, next_entity.is_none()) {
                let drawn = self.random.as_mut().map_or(0, |random| random.below(choices.len()));
                let Some(&(clue, cell)) = choices.get(drawn) else {
                    return ControlFlow::Continue(());
                };
                room[clue] -= Cells::of(cell);
                child.draw_clue(rules, clue, Cells::of(cell));
                clues.put(clue, Cells::of(cell));
                self.explore_with_clues(child, clues, room)?;
                clues.take(clue, Cells::of(cell));
            } else {
                let Some((entity, cell)) = next_entity else { return self.record(&state) };
                child.settle(rules, entity, Cells::of(cell));
                self.explore_with_clues(child, clues, room)?;
                state.possible[entity] -= Cells::of(cell);
            }
        }
    }
}
