//! Solves in rounds and records each step with the earlier steps that it needs.

use std::collections::BTreeSet;

use super::step::{Step, record};
use super::{Arg, Position, Reason};
use crate::board::{Board, Cell, CellMap, Cells, MAX_SIDE, Piece};
use crate::identity::Canonical;
use crate::rules::Rules;

#[derive(Clone, Debug)]
pub struct Trace {
    pub steps: Vec<Step>,
}

/// The steps that the techniques take on `board`, until it is solved or they stall.
///
/// They are found on its canonical form, so symmetric puzzles get the same steps.
pub fn trace(rules: &Rules, board: &Board) -> Trace {
    let canonical = rules.canonical(board);
    let mut trace = Trace::of(rules, &canonical);
    let pieces = canonical.original_pieces();
    trace.steps.iter_mut().for_each(|step| step.restore(rules, &canonical, &pieces));
    trace
}

impl Trace {
    /// The trace of the canonical board itself.
    pub(crate) fn of(rules: &Rules, canonical: &Canonical) -> Self {
        let board = canonical.board();
        let mut tracer = Tracer::new(rules.by_label(), &board);
        while tracer.advance() {}
        tracer.trace
    }

    /// Only the placements and what they rest on.
    pub fn needed(&self) -> Self {
        self.leading_to(|index| self.steps[index].places())
    }

    /// Among the needed steps: the most deductions held in the head at once, and the empty marks.
    pub(crate) fn memory(&self) -> (u32, u32) {
        let (kept, marks_used) = self.closure(|index| self.steps[index].places());
        let needed = self.steps.iter().zip(kept).filter(|&(_, kept)| kept);
        (needed.map(|(step, _)| step.notes).max().unwrap_or(0), marks_used.len())
    }

    /// Which steps the goals rest on, themselves included, and which empty marks.
    fn closure(&self, is_goal: impl Fn(usize) -> bool) -> (Vec<bool>, Cells) {
        let mut kept: Vec<bool> = (0..self.steps.len()).map(is_goal).collect();
        let mut marks_used = Cells::NONE;
        for (index, step) in self.steps.iter().enumerate().rev() {
            if kept[index] {
                marks_used |= step.marks_used;
                step.needs.iter().for_each(|&need| kept[need] = true);
            }
        }
        (kept, marks_used)
    }

    /// The goals and the steps that they rest on, numbered anew.
    pub(super) fn leading_to(&self, is_goal: impl Fn(usize) -> bool) -> Self {
        let (kept, marks_used) = self.closure(&is_goal);
        let new_index = |old: usize| kept[..old].iter().filter(|&&kept| kept).count();
        let steps =
            self.steps.iter().enumerate().filter(|&(index, _)| kept[index]).map(|(index, step)| {
                Step {
                    needs: step.needs.iter().map(|&need| new_index(need)).collect(),
                    empty: if is_goal(index) { step.empty } else { step.empty & marks_used },
                    ..step.clone()
                }
            });
        Self { steps: steps.collect() }
    }
}

/// A step's index, or none for what the puzzle itself shows.
type Causes = CellMap<Option<u32>>;

pub(super) struct Tracer<'a> {
    position: Position<'a, MAX_SIDE>,
    /// The position with the placements' direct eliminations and no others.
    direct: Position<'a, MAX_SIDE>,
    marked: Cells,
    /// For each entity and cell: the first deduction that ruled it out.
    eliminated_by: Vec<Causes>,
    /// For each entity and cell: the placement that ruled it out directly.
    closed_by: Vec<Causes>,
    /// The step that placed an entity in a cell or marked it empty.
    written_by: Causes,
    round: u32,
    pub trace: Trace,
}

impl<'a> Tracer<'a> {
    pub fn new(rules: &'a Rules, board: &'a Board) -> Self {
        let position = Position::new(rules, board);
        let none = Causes::filled(None);
        let mut tracer = Self {
            position,
            direct: position,
            marked: board.marked,
            eliminated_by: vec![none.clone(); rules.file.entities],
            closed_by: vec![none.clone(); rules.file.entities],
            written_by: none,
            round: 0,
            trace: Trace { steps: Vec::new() },
        };
        tracer.mark_empty_cells();
        tracer
    }

    /// Plays one round; false when the techniques have nothing left to do.
    pub fn advance(&mut self) -> bool {
        let found = self
            .position
            .rules
            .techniques()
            .iter()
            .map(|&technique| record(technique, &self.position));
        let Some(mut steps) = { found }.find(|steps| !steps.is_empty()) else { return false };
        self.round += 1;
        // All rest on the position before the round, so none is applied until all are linked.
        steps.iter_mut().for_each(|step| self.link(step));
        steps.into_iter().for_each(|step| self.apply(step));
        self.mark_empty_cells();
        true
    }

    /// Whether the pieces on the board alone do not show that `cells` are empty.
    pub fn takes_deduction(&self, cells: Cells) -> bool {
        (cells & self.direct.open()).any()
    }

    fn apply(&mut self, mut step: Step) {
        let index = Some(self.trace.steps.len() as u32);
        for entity in self.position.entities() {
            step.placements[entity] -= self.position.placed[entity];
            let eliminated = step.eliminations[entity];
            (eliminated & self.position.candidates[entity])
                .into_iter()
                .for_each(|cell| self.eliminated_by[entity][cell] = index);
            self.position.candidates[entity] -= eliminated;
        }
        if step.places() {
            let before = self.direct.candidates;
            for position in [&mut self.position, &mut self.direct] {
                position
                    .entities()
                    .for_each(|entity| position.place(entity, step.placements[entity]));
                position.apply_caps();
            }
            for entity in self.position.entities() {
                step.placements[entity].into_iter().for_each(|cell| self.written_by[cell] = index);
                (before[entity] - self.direct.candidates[entity])
                    .into_iter()
                    .for_each(|cell| self.closed_by[entity][cell] = index);
            }
        }
        step.empty.into_iter().for_each(|cell| self.written_by[cell] = index);
        self.marked |= step.empty;
        if step.targets().any() {
            self.trace.steps.push(step);
        }
    }

    fn mark_empty_cells(&mut self) {
        let (position, grid) = (self.position, self.position.grid());
        let mut unmarked =
            grid.all - position.open() - position.taken() - position.board.filled() - self.marked;
        if unmarked.is_empty() {
            return;
        }
        let taken = position.taken();
        for &unit in &grid.units {
            let cells = grid.cells_of(unit);
            if (cells & unmarked).any()
                && (cells & taken).len() as usize == position.entities().len()
            {
                let reason =
                    Reason::new("empty.unit_complete", cells & taken).with("unit", Arg::Unit(unit));
                self.mark(cells & unmarked, reason.counting(cells & taken));
                unmarked -= cells;
            }
        }
        let deduced = unmarked & self.direct.open();
        for cells in [unmarked - deduced].into_iter().chain(deduced.into_iter().map(Cells::of)) {
            self.mark(
                cells,
                Reason::new("empty.no_entity", Cells::NONE).ruling_out(position.entities(), cells),
            );
        }
    }

    fn mark(&mut self, cells: Cells, reason: Reason) {
        let mut step = Step { empty: cells, ..Step::new(None, 1, reason) };
        self.link(&mut step);
        self.apply(step);
    }

    /// The premises of `reason` that are neither direct nor written: the deductions behind them.
    fn remembered(&self, reason: &Reason) -> impl Iterator<Item = usize> {
        let unwritten = |entity: Piece| {
            (reason.ruled_out[entity] & self.direct.candidates[entity]) - self.marked
        };
        let causes = move |entity: Piece| {
            unwritten(entity).into_iter().map(move |cell| self.eliminated_by[entity][cell])
        };
        self.position.entities().flat_map(causes).flatten().map(|index| index as usize)
    }

    fn link(&self, step: &mut Step) {
        let reason = &step.reason;
        let mut needs: BTreeSet<usize> = self.remembered(reason).collect();
        let mut held = needs.clone();
        let mut written = reason.counted;
        let mut add =
            |causes: &Causes, cell: Cell| needs.extend(causes[cell].map(|index| index as usize));
        for entity in self.position.entities() {
            let premises = reason.ruled_out[entity];
            written |= premises & self.direct.candidates[entity] & self.marked;
            (premises - self.direct.candidates[entity])
                .into_iter()
                .for_each(|cell| add(&self.closed_by[entity], cell));
        }
        written.into_iter().for_each(|cell| add(&self.written_by, cell));
        step.marks_used = (written & self.marked) - self.position.board.marked;
        step.needs = needs.into_iter().collect();
        step.round = self.round;
        if step.places() || step.empty.any() {
            let mut count = 0;
            // Steps need only earlier ones, so taking the latest first visits each once.
            while let Some(index) = held.pop_last() {
                count += 1;
                held.extend(self.remembered(&self.trace.steps[index].reason));
            }
            // The deduction that closes a cell is written down at once, as its empty mark.
            step.notes = count - u32::from(count > 0 && !step.places());
        }
    }
}
