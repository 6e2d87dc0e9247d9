//! One deduction, recorded.

use pawdoku_base::indices::renumbered;

use super::{Arg, Mention, Reason};
use crate::board::{Board, Cell, Cells, Grid, Layers, MAX_SIDE, Piece, Unit};
use crate::identity::Canonical;
use crate::rules::{Rules, Technique};
use crate::solver::{Position, Sink, techniques};
use crate::sorting::{sort, sort_by, sort_by_key};

#[derive(Clone, Debug)]
pub struct Step {
    /// `None` for empty marks.
    pub technique: Option<Technique>,
    /// From 1. Empty marks carry the round that they follow, or 0.
    pub round: u32,
    /// How many candidate cells it reasons over.
    pub cases: u32,
    pub reason: Reason,
    pub placements: [Cells; MAX_SIDE],
    pub eliminations: [Cells; MAX_SIDE],
    pub empty: Cells,
    /// The earlier steps that it rests on, by index.
    pub needs: Vec<usize>,
    /// For what a player writes: the deductions behind it that must be held in the head.
    pub notes: u32,
    /// The pieces on the board behind it.
    pub causes: Cells,
}

impl Step {
    pub(super) fn new(technique: Option<Technique>, cases: u32, reason: Reason) -> Self {
        Self {
            technique,
            round: 0,
            cases,
            reason,
            placements: [Cells::NONE; MAX_SIDE],
            eliminations: [Cells::NONE; MAX_SIDE],
            empty: Cells::NONE,
            needs: Vec::new(),
            notes: 0,
            causes: Cells::NONE,
        }
    }

    pub fn places(&self) -> bool {
        self.placements.iter().any(|cells| cells.any())
    }

    /// The cells that it concludes something about.
    pub fn targets(&self) -> Cells {
        self.placements.into_iter().chain(self.eliminations).collect::<Cells>() | self.empty
    }

    /// A round's steps are all found on one position, but told one after another. This makes what a step
    /// says true once the earlier ones have `placed` these, and `emptied` those. Gives the cells of all that
    /// it now rests on.
    pub(crate) fn catch_up(&mut self, placed: &Layers, emptied: Cells) -> Cells {
        let (mut counted, mut has_numbers) = (Cells::NONE, false);
        for (_, arg) in &mut self.reason.args {
            let Arg::Running(number) = arg else { continue };
            let cells =
                number.cells & number.entities.iter().map(|entity| placed[entity]).collect();
            number.count = match number.rises {
                true => number.count + cells.len(),
                false => number.count.saturating_sub(cells.len()),
            };
            (counted, has_numbers) = (counted | cells, true);
        }
        let lists_open_cells = self.reason.args.iter().any(|(name, _)| *name == "subject");
        let filled = placed.iter().copied().collect::<Cells>() | emptied.only_if(lists_open_cells);
        let filled = filled.only_if(has_numbers);
        for (_, arg) in &mut self.reason.args {
            match arg {
                Arg::Cells(cells) => {
                    (counted, *cells) = (counted | *cells & filled, *cells - filled)
                }
                Arg::Blocks(blocks) => blocks.retain(|&block| (block & counted).is_empty()),
                _ => {}
            }
        }
        // The ways that went wrong may be gone by now.
        if counted.any() && self.reason.key == "shared_threat.ways" {
            let spoilt = self.reason.args.iter_mut().filter(|(name, _)| *name == "mentions");
            spoilt.for_each(|(_, arg)| *arg = Arg::Mentions(Vec::new()));
        }
        counted
    }

    /// Whether one sentence can tell both: they differ only in their targets and the pieces behind them.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&(_, Arg), &(_, Arg))| {
            a == b || (self.technique.is_none() && matches!(a.1, Arg::Mentions(_)))
        };
        let (ours, theirs) = (&self.reason, &other.reason);
        !self.places()
            && ours.key == theirs.key
            && ours.args.iter().zip(&theirs.args).all(is_same)
            && (self.technique.is_none() || ours.usage == theirs.usage)
            && ours.unexcused == theirs.unexcused
    }

    pub(super) fn joined_with(mut self, other: &Self) -> Self {
        self.eliminations
            .iter_mut()
            .zip(other.eliminations)
            .for_each(|(cells, more)| *cells |= more);
        self.empty |= other.empty;
        self.causes |= other.causes;
        self.reason.sources |= other.reason.sources;
        self.reason.usage = self.reason.usage.or(other.reason.usage.clone());
        self.needs.extend(&other.needs);
        (self.cases, self.notes) = (self.cases.max(other.cases), self.notes.max(other.notes));
        for ((_, arg), (_, more)) in self.reason.args.iter_mut().zip(&other.reason.args) {
            if let (Arg::Mentions(mentions), Arg::Mentions(more)) = (arg, more) {
                mentions.extend(more);
                sort(mentions);
                mentions.dedup();
            }
        }
        self
    }

    /// Turns a step made on a canonical board, with the grid `turned`, into the same step on the original one.
    pub(super) fn restore(
        &mut self,
        rules: &Rules,
        canonical: &Canonical,
        turned: &Grid,
        pieces: &[Piece],
    ) {
        let grid = &rules.grid;
        let cells = |set: Cells| {
            set.into_iter().map(|cell| canonical.original_cell(cell)).collect::<Cells>()
        };
        let unit = |old: Unit| {
            let image = cells(turned.cells_of(old));
            let same = grid.units.iter().copied().filter(|&unit| grid.cells_of(unit) == image);
            // A region can equal a row, and a turn can make that row a column.
            same.min_by_key(|unit| (unit.kind() != old.kind(), !unit.kind().is_line()))
                .unwrap_or(old)
        };
        for layers in [&mut self.placements, &mut self.eliminations, &mut self.reason.ruled_out] {
            let old = *layers;
            rules.entities().for_each(|entity| layers[pieces[entity]] = cells(old[entity]));
        }
        for set in
            [&mut self.empty, &mut self.causes, &mut self.reason.sources, &mut self.reason.counted]
        {
            *set = cells(*set);
        }
        for (_, arg) in &mut self.reason.args {
            match arg {
                Arg::Piece(piece) => *piece = pieces[*piece],
                Arg::Pieces(set) => {
                    *set = set.iter().map(|piece| renumbered(piece, pieces)).collect()
                }
                Arg::Cell(cell) => *cell = canonical.original_cell(*cell),
                Arg::Cells(set) => *set = cells(*set),
                Arg::Unit(old) => *old = unit(*old),
                Arg::Units(units) => {
                    units.iter_mut().for_each(|old| *old = unit(*old));
                    sort(units);
                }
                Arg::Count(_) | Arg::Running(_) => {}
                Arg::Blocks(blocks) => {
                    blocks.iter_mut().for_each(|block| *block = cells(*block));
                    sort_by_key(blocks, |block| block.first());
                }
                Arg::Mentions(mentions) => {
                    for mention in mentions.iter_mut() {
                        *mention = match *mention {
                            Mention::Piece(piece, cell) => {
                                Mention::Piece(pieces[piece], canonical.original_cell(cell))
                            }
                            Mention::PieceIn(piece, old) => {
                                Mention::PieceIn(pieces[piece], unit(old))
                            }
                            Mention::Unit(old) => Mention::Unit(unit(old)),
                            Mention::Cell(cell) => Mention::Cell(canonical.original_cell(cell)),
                            Mention::Number(number, cell) => {
                                Mention::Number(number, canonical.original_cell(cell))
                            }
                            Mention::Mark(mark, one, other) => {
                                let [one, other] =
                                    [one, other].map(|cell| canonical.original_cell(cell));
                                Mention::Mark(pieces[mark], one.min(other), one.max(other))
                            }
                            same @ (Mention::Board | Mention::Rule) => same,
                        };
                    }
                    sort(mentions);
                }
            }
        }
        for usage in self.reason.usage.iter_mut().chain(&mut self.reason.unexcused) {
            usage.restore(pieces, &|offset| canonical.original_offset(offset));
        }
    }
}

struct Recorder {
    technique: Technique,
    most_cases: u32,
    steps: Vec<Step>,
}

impl Recorder {
    /// Conclusions in a row that share a reason are one step. But what all ways rule out is told apart from
    /// what they place, while the ways are still open.
    fn step(&mut self, cases: u32, reason: Reason, places: bool) -> &mut Step {
        let is_apart =
            |last: &Step| self.technique == Technique::SharedThreat && last.places() != places;
        if self.steps.last().is_none_or(|last| last.reason != reason || is_apart(last)) {
            self.steps.push(Step::new(Some(self.technique), cases, reason));
        }
        self.steps.last_mut().expect("there is one now")
    }
}

impl Sink for Recorder {
    const WANTS_INSTANCES: bool = true;

    fn most_cases(&self) -> u32 {
        self.most_cases
    }

    fn place(&mut self, entity: Piece, cells: Cells, cases: u32, why: impl Fn(Cell) -> Reason) {
        for cell in cells.only_if(cases <= self.most_cases) {
            self.step(cases, why(cell), true).placements[entity] |= Cells::of(cell);
        }
    }

    fn eliminate(&mut self, entity: Piece, cells: Cells, cases: u32, why: impl FnOnce() -> Reason) {
        if cells.any() && cases <= self.most_cases {
            let step = self.step(cases, why(), false);
            step.eliminations[entity] |= cells;
            step.empty |= if step.reason.empties { cells } else { Cells::NONE };
        }
    }
}

/// Every instance of `technique` with at most so many cases, in cell order. Those that place come
/// last, so that the others are told on the board that they were found on.
pub(super) fn record<const N: usize>(
    technique: Technique,
    position: &Position<N>,
    most_cases: u32,
) -> Vec<Step> {
    let mut recorder = Recorder { technique, most_cases, steps: Vec::new() };
    techniques::find(technique, position, &mut recorder);
    sort_by(&mut recorder.steps, |a, b| {
        let by_cell = || a.reason.sources.into_iter().cmp(b.reason.sources);
        a.places().cmp(&b.places()).then_with(by_cell)
    });
    recorder.steps
}

/// Every instance of `technique` on `board`, given that each entity is also out of its `eliminated` cells.
pub fn instances(
    rules: &Rules,
    technique: Technique,
    board: &Board,
    eliminated: &[Cells],
) -> Vec<Step> {
    let mut position = Position::<MAX_SIDE>::new(rules, board);
    position.candidates.iter_mut().zip(eliminated).for_each(|(cells, &gone)| *cells -= gone);
    if rules.applies(technique) { record(technique, &position, u32::MAX) } else { Vec::new() }
}
