//! The easiest next thing to write, from a player's position.

use pawdoku_base::work::Meter;

use super::Step;
use super::trace::Trace;
use super::tracer::Tracer;
use crate::board::{Board, Cell, Cells, Layers, Piece};
use crate::rules::Rules;

/// For a player who keeps notes, a hint has no more steps than this.
const MOST_STEPS: usize = 3;

#[derive(Clone, Debug)]
pub enum Move {
    /// The last step places an entity, marks a cell empty or gives a note, and rests on the others.
    Next(Vec<Step>),
    /// An entity or an empty mark that the solution does not have.
    Mistake(Cell),
    /// A note that rules out what the solution has.
    WrongNote(Cell, Piece),
    Solved,
    /// No technique applies.
    Stuck,
}

/// What a player has written.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// The puzzle's pieces, with the player's own and the empty marks.
    pub board: &'a Board,
    /// For each entity, where it is ruled out; `None` for a player who keeps no notes.
    pub notes: Option<&'a Layers>,
}

/// `solution` is the puzzle's only one.
pub fn next_move(
    rules: &Rules,
    puzzle: &Board,
    written: Written,
    solution: &Board,
    meter: &mut Meter,
) -> Move {
    let (position, none) = (written.board, Layers::default());
    let misplaced: Cells = rules
        .entities()
        .map(|entity| position.cells_of(entity) - solution.cells_of(entity))
        .collect();
    if let Some(cell) = (misplaced | (position.marked & solution.filled())).first() {
        return Move::Mistake(cell);
    }
    if position.filled() == solution.filled() {
        return Move::Solved;
    }
    let notes = written.notes.unwrap_or(&none);
    for entity in rules.entities() {
        let wrong = (notes[entity] & solution.cells_of(entity)) - position.filled();
        if let Some(cell) = wrong.first() {
            return Move::WrongNote(cell, entity);
        }
    }
    let mut tracer = Tracer::new(rules, puzzle, position, true, meter);
    tracer.take_in(notes);
    let known = tracer.candidates();
    while tracer.advance(meter) {
        if let Some(goal) = nearest_goal(&tracer.trace) {
            let all = &tracer.trace;
            return Move::Next(match written.notes {
                Some(_) => first_move_towards(all, goal),
                None => all.leading_to(|index| index == goal),
            });
        }
    }
    let resumed = written.notes.and_then(|_| next_on_the_route(rules, puzzle, &known, meter));
    resumed.map_or(Move::Stuck, |step| Move::Next(vec![step]))
}

/// Of the steps that place, or else of those that mark a cell empty: the one with the least behind it.
fn nearest_goal(trace: &Trace) -> Option<usize> {
    let places = trace.steps.iter().any(Step::places);
    let is_goal = |step: &Step| if places { step.places() } else { step.empty.any() };
    let cost = |&goal: &usize| {
        let steps = trace.leading_to(|index| index == goal);
        (steps.len(), steps.iter().map(|step| step.cases).sum::<u32>())
    };
    (0..trace.steps.len()).filter(|&index| is_goal(&trace.steps[index])).min_by_key(cost)
}

/// As far on the way to `goal` as a few steps go. A step that stands alone takes along all that its
/// sentence also tells.
fn first_move_towards(trace: &Trace, goal: usize) -> Vec<Step> {
    let way = Trace { steps: trace.leading_to(|index| index == goal) };
    let mut moves = (0..way.steps.len()).rev().map(|last| way.leading_to(|index| index == last));
    let mut steps = moves.find(|steps| steps.len() <= MOST_STEPS).unwrap_or_default();
    if let [only] = &mut steps[..] {
        for other in trace.steps.iter().filter(|other| other.needs.is_empty()) {
            if other.round == only.round && only.is_like(other) {
                *only = only.clone().joined_with(other);
            }
        }
    }
    steps
}

/// Where a technique lacks its simpler cases, knowing more can stall it. Then this is the first step of
/// the solver's own route that tells the player something new. They know all that it rests on.
fn next_on_the_route(
    rules: &Rules,
    puzzle: &Board,
    known: &Layers,
    meter: &mut Meter,
) -> Option<Step> {
    let mut tracer = Tracer::new(rules, puzzle, puzzle, true, meter);
    while tracer.advance(meter) {}
    tracer.trace.steps.into_iter().find_map(|mut step| {
        for entity in rules.entities() {
            step.placements[entity] &= known[entity];
            step.eliminations[entity] &= known[entity];
        }
        step.empty &= known.iter().copied().collect();
        step.needs.clear();
        step.targets().any().then_some(step)
    })
}
