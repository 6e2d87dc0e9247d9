//! Solves in rounds, and records each step with the earlier steps and the pieces that it rests on.

use pawdoku_base::work::Meter;

use super::causes::Blockers;
use super::step::{Step, record};
use super::trace::Trace;
use super::{Arg, Mention, Reason};
use crate::board::{Board, Cell, CellMap, Cells, IndexSet, Layers, MAX_SIDE, Piece};
use crate::rules::{Rules, Technique, Tier, sized};
use crate::solver::{Position, Route, Uncounted, techniques};

/// A step's index, or none for what the board showed at the start.
type Origins = CellMap<Option<u32>>;

pub(super) struct Tracer<'a> {
    route: Route<'a>,
    position: Position<'a, MAX_SIDE>,
    /// The position with the placements' direct eliminations and no others.
    direct: Position<'a, MAX_SIDE>,
    marked: Cells,
    /// The eliminations that are written nowhere, and that no glance gives back: no easy technique,
    /// straight from the written board.
    remembered: Layers,
    /// Those that are written as empty marks, and that no glance at the pieces alone gives.
    told_by_marks: Layers,
    /// For each entity and cell: the first deduction that ruled it out.
    eliminated_by: Vec<Origins>,
    /// The step that placed an entity in a cell or marked it empty.
    written_by: Origins,
    /// None where only the notes are wanted.
    blockers: Option<Blockers>,
    round: u32,
    pub trace: Trace,
}

impl<'a> Tracer<'a> {
    /// From `board`, which is `puzzle` or a player's position in it.
    pub fn new(
        rules: &'a Rules,
        puzzle: &'a Board,
        board: &'a Board,
        finds_causes: bool,
        meter: &mut Meter,
    ) -> Self {
        let (position, none) = (Position::new(rules, board), Origins::filled(None));
        Self {
            route: sized!(rules, N => Route::of(&Position::<N>::new(rules, puzzle), meter)),
            position,
            direct: position,
            marked: board.marked,
            remembered: <Layers>::default(),
            told_by_marks: <Layers>::default(),
            eliminated_by: vec![none.clone(); rules.entities().len()],
            written_by: none,
            blockers: finds_causes.then(|| Blockers::of(&position)),
            round: 0,
            // Steps are large, so growing the list would cost more than finding them.
            trace: Trace { steps: Vec::with_capacity(rules.grid.cells.len() / 2) },
        }
    }

    /// Before the first round: the player has ruled out each entity in its cells of `notes`.
    pub fn take_in(&mut self, notes: &Layers) {
        self.position.candidates.iter_mut().zip(notes).for_each(|(cells, &gone)| *cells -= gone);
        // Where notes leave nothing, an empty mark would only repeat them.
        self.marked |= self.direct.open() - self.position.open();
    }

    pub fn candidates(&self) -> Layers {
        self.position.candidates
    }

    /// Plays one round; false when the techniques have nothing left to do.
    pub fn advance(&mut self, meter: &mut Meter) -> bool {
        // Off the solver's route, techniques that lack their simpler cases may need a higher tier.
        let next = self.next_technique(meter).or_else(|| {
            self.route.techniques = self.position.rules.techniques();
            self.next_technique(meter)
        });
        let Some(technique) = next else { return false };
        let mut steps = record(technique, &self.position, self.route.width);
        if self.position.entities().len() == 1 {
            // Where the only entity is ruled out, there is nothing more to say of a cell.
            steps.iter_mut().for_each(|step| step.empty = step.eliminations[0]);
        }
        self.round += 1;
        // All rest on the position before the round, so none is applied until all are linked.
        steps.iter_mut().for_each(|step| drop(self.link(step)));
        let places = steps.iter().any(Step::places);
        let (before, marked) = (self.position.placed, self.marked);
        for mut step in steps {
            let since = std::array::from_fn(|entity| self.position.placed[entity] - before[entity]);
            let counted = step.catch_up(&since, self.marked - marked);
            let earlier = counted.into_iter().filter_map(|cell| self.written_by[cell]);
            step.needs.extend(earlier.map(|index| index as usize));
            step.causes |= counted - self.marked;
            self.apply(step);
        }
        if places && self.blockers.is_some() {
            self.blockers = Some(Blockers::of(&self.direct));
        }
        self.recall();
        // A cell that the pieces themselves close is plainly empty, and needs no mark.
        let emptied = self.direct.open() - self.position.open() - self.marked;
        emptied.into_iter().for_each(|cell| self.mark(cell));
        if emptied.any() {
            self.recall();
        }
        true
    }

    fn next_technique(&mut self, meter: &mut Meter) -> Option<Technique> {
        sized!(self.position.rules, N => Some(self.route.next(&self.position.narrowed::<N>(), meter)?.0))
    }

    fn apply(&mut self, mut step: Step) {
        let index = Some(self.trace.steps.len() as u32);
        step.empty -= self.marked;
        for entity in self.position.entities() {
            step.placements[entity] -= self.position.placed[entity];
            let eliminated = step.eliminations[entity] & self.position.candidates[entity];
            eliminated.into_iter().for_each(|cell| self.eliminated_by[entity][cell] = index);
            self.position.candidates[entity] -= eliminated;
        }
        if step.places() {
            self.position.place_all(&step.placements);
            self.direct.place_all(&step.placements);
        }
        let written = step.placements.into_iter().collect::<Cells>() | step.empty;
        written.into_iter().for_each(|cell| self.written_by[cell] = index);
        self.marked |= step.empty;
        if step.targets().any() {
            self.trace.steps.push(step);
        }
    }

    /// Works out again what is in plain sight, and what has to be remembered.
    fn recall(&mut self) {
        let glance = |board: &Position<MAX_SIDE>| {
            let mut seen = Uncounted::<MAX_SIDE>::new();
            if board.candidates != self.position.candidates {
                let easy = board.rules.techniques_up_to(Tier::Easy);
                easy.iter().for_each(|&technique| techniques::find(technique, board, &mut seen));
            }
            seen.eliminations
        };
        let mut written = self.direct;
        written.candidates.iter_mut().for_each(|cells| *cells -= self.marked);
        let (by_pieces, by_marks) = (glance(&self.direct), glance(&written));
        self.told_by_marks = std::array::from_fn(|entity| {
            (self.direct.candidates[entity] & self.marked) - by_pieces[entity]
        });
        self.remembered = std::array::from_fn(|entity| {
            written.candidates[entity] - self.position.candidates[entity] - by_marks[entity]
        });
    }

    fn mark(&mut self, cell: Cell) {
        let (entities, cells) = (self.position.entities(), Cells::of(cell));
        let deduced: IndexSet = entities
            .clone()
            .filter(|&entity| self.direct.candidates[entity].contains(cell))
            .collect();
        let reason =
            Reason::new("empty.no_entity", Cells::NONE).with("entities", Arg::Pieces(deduced));
        let mut step =
            Step { empty: cells, ..Step::new(None, 1, reason.ruling_out(entities, cells)) };
        let mentions = self.link(&mut step);
        if !mentions.is_empty() {
            let rules = self.position.rules;
            step.reason.usage = mentions.iter().find_map(|mention| {
                let &Mention::Piece(piece, from) = mention else { return None };
                rules.entities().find_map(|entity| {
                    rules.usage_between(
                        (piece, Cells::of(from)),
                        (entity, cells),
                        self.position.board,
                    )
                })
            });
            step.reason.key = "empty.blocked";
            step.reason.args.push(("mentions", Arg::Mentions(mentions)));
        }
        self.apply(step);
    }

    /// The steps that ruled out those of `reason`'s premises that are `among` some candidates.
    fn deductions(&self, reason: &Reason, among: Layers) -> impl Iterator<Item = usize> {
        let origins = move |entity: Piece| {
            (reason.ruled_out[entity] & among[entity])
                .into_iter()
                .map(move |cell| self.eliminated_by[entity][cell])
        };
        self.position.entities().flat_map(origins).flatten().map(|index| index as usize)
    }

    /// Fills in what `step` rests on, and returns the pieces that close its premises directly.
    fn link(&self, step: &mut Step) -> Vec<Mention> {
        let (reason, direct) = (&step.reason, self.direct.candidates);
        let filled = self.position.board.filled() | self.position.taken();
        let premises: Cells = reason.ruled_out.into_iter().collect();
        let marks: Cells = reason
            .ruled_out
            .into_iter()
            .zip(self.told_by_marks)
            .map(|(cells, told)| cells & told)
            .collect();
        let closed = std::array::from_fn(|entity| {
            reason.ruled_out[entity] - direct[entity] - filled - self.position.board.marked
        });
        let (causes, mentions) = self
            .blockers
            .as_ref()
            .map(|blockers| blockers.closing(&self.direct, closed))
            .unwrap_or_default();
        step.causes = causes | (reason.counted & filled);
        let written = (step.causes | marks | (premises & filled)).into_iter();
        let mut needs: Vec<_> =
            written.filter_map(|cell| self.written_by[cell]).map(|index| index as usize).collect();
        needs.extend(self.deductions(
            reason,
            std::array::from_fn(|entity| direct[entity] - self.told_by_marks[entity]),
        ));
        needs.sort_unstable();
        needs.dedup();
        (step.needs, step.round) = (needs, self.round);
        let is_written = step.places() || step.empty.any();
        if is_written && self.deductions(reason, self.remembered).next().is_some() {
            let (mut is_held, mut count) = (vec![false; self.trace.steps.len()], 0);
            self.deductions(reason, self.remembered).for_each(|index| is_held[index] = true);
            // Steps need only earlier ones, so one pass from the latest finds them all.
            for (index, earlier) in self.trace.steps.iter().enumerate().rev() {
                if is_held[index] {
                    count += 1;
                    let behind = self.deductions(&earlier.reason, self.remembered);
                    behind.for_each(|index| is_held[index] = true);
                }
            }
            // The deduction that closes a cell is written down at once, as its empty mark.
            step.notes = count - u32::from(step.technique.is_none());
        }
        mentions
    }
}
