//! What a game asks about one puzzle: its steps, a hint, and the rules that a board breaks.

mod editing;
mod hint;
mod layout;
mod looks;
mod record;
mod repairs;
mod replay;

use pawdoku_base::catalogue::Catalogue;
use pawdoku_base::results::Status;
use pawdoku_base::work::Meter;
use serde::Serialize;

pub use hint::Hint;
pub use layout::{Layout, place_kind};
pub use looks::{Looks, blank, without_clues};
pub use record::StepRecord;
pub use repairs::Repair;
pub use replay::{Replay, replay};

use crate::board::{Board, Cell, IndexSet};
use crate::rules::{Breach, Laid, RuleSet};
use crate::search;
use crate::solver;
use crate::text::TextError;
use crate::wording::{self, Wording};

#[derive(Clone, Debug, thiserror::Error)]
pub enum PlayError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("the puzzle is {}, so it has no {wanted}{}", status.name(),
        fault.as_ref().map_or(String::new(), |fault| format!(": {fault}")))]
    NotUnique { status: Status, wanted: &'static str, fault: Option<String> },
    #[error(
        "cell {cell}: the board has {written:?} where the puzzle has {shown:?}; a player adds only entities and empty marks"
    )]
    OtherPuzzle { cell: Cell, written: char, shown: char },
    #[error("ruled_out: {0}")]
    Note(String),
}

#[derive(Clone, Debug, Serialize)]
pub struct BrokenRule {
    pub kind: &'static str,
    /// The place of its sentence: 0 for the units, and the rule file's from 1.
    pub rule: usize,
    pub cells: Vec<usize>,
    pub text: String,
    /// The mark, or the number outside the cells, whose rule it is.
    pub place: Option<String>,
}

pub struct Puzzle<'a> {
    set: &'a RuleSet,
    catalogue: &'a Catalogue,
    pub rules: Laid<'a>,
    pub board: Board,
}

impl<'a> Puzzle<'a> {
    pub fn new(set: &'a RuleSet, catalogue: &'a Catalogue, text: &str) -> Result<Self, PlayError> {
        let (rules, board) = set.read(text)?;
        Ok(Self { set, catalogue, rules, board })
    }

    /// Of text as it is written back, which a lean build reads too.
    pub fn tidy(set: &'a RuleSet, catalogue: &'a Catalogue, text: &str) -> Option<Self> {
        set.read_tidy(text).map(|(rules, board)| Self { set, catalogue, rules, board })
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording { rules: &self.rules, catalogue: self.catalogue }
    }

    fn solution(&self, wanted: &'static str, meter: &mut Meter) -> Result<Board, PlayError> {
        let (rules, mut solution) = (&**self.rules, Board::BLANK);
        // The techniques solve some large boards that are beyond the search.
        if let Some(solution) =
            (!rules.is_small()).then(|| self.deduced(meter).solution()).flatten()
        {
            return Ok(solution);
        }
        let count = search::count(rules, &self.board, 2, meter, Some(&mut solution));
        let (status, fault) = match (count.decided, count.solutions) {
            (true, 1) => return Ok(solution),
            (true, 0) => (Status::Unsolvable, rules.first_fault(&self.board, IndexSet::default())),
            (true, _) => (Status::Ambiguous, None),
            _ => (Status::Undecided, None),
        };
        Err(PlayError::NotUnique { status, wanted, fault })
    }

    /// A player's board, which must be the puzzle with entities and empty marks added.
    fn position(&self, text: Option<&str>) -> Result<Board, PlayError> {
        let rules = &**self.rules;
        let Some(text) = text else { return Ok(self.board.clone()) };
        let position = self.set.read_beside(rules, &self.board, text)?;
        let [shown, written] = [&self.board, &position].map(|board| rules.write_board(board));
        let clues = position.cells_of_any(rules.clues().collect());
        let symbols = shown.chars().zip(written.chars());
        for (&cell, (shown, written)) in rules.grid.cells.iter().zip(symbols) {
            if shown != written && (shown != '.' || clues.contains(cell)) {
                return Err(PlayError::OtherPuzzle { cell, written, shown });
            }
        }
        Ok(position)
    }

    pub fn steps(
        &self,
        only_needed: bool,
        meter: &mut Meter,
    ) -> Result<Vec<StepRecord>, PlayError> {
        if let Err(error @ PlayError::NotUnique { status: Status::Unsolvable, .. }) =
            self.solution("steps", meter)
        {
            return Err(error);
        }
        Ok(StepRecord::all(
            self.wording(),
            &solver::trace(&self.rules, &self.board, only_needed, meter),
        ))
    }

    /// What the pieces on a player's board already break. It needs no solution, and gives none away.
    pub fn check(&self, board: Option<&str>) -> Result<Vec<BrokenRule>, PlayError> {
        let rules = &self.rules;
        let position = self.position(board)?;
        let faults = rules.faults(&position, IndexSet::default());
        // A clash leaves other units without room too, which would only hide it.
        if faults.is_empty() {
            return Ok(self.units_without_room(&position));
        }
        let sentences = self.wording().sentences();
        let faults = faults.into_iter().map(|fault| {
            let (kind, rule) = match fault.breach {
                Breach::Repeated(_) => ("repeated", 0),
                Breach::TooMany { rule, .. } => ("too_many", rule + 1),
                Breach::TooFew { rule, .. } => ("too_few", rule + 1),
                Breach::Unpaired { rule, .. } => ("unpaired", rule + 1),
            };
            BrokenRule {
                kind,
                rule,
                cells: rules.grid.numbers(fault.cells),
                text: sentences[rule].clone(),
                place: rules.place_at_fault(&fault),
            }
        });
        Ok(faults.collect())
    }

    fn units_without_room(&self, position: &Board) -> Vec<BrokenRule> {
        let (wording, grid, mut found) = (self.wording(), &self.rules.grid, Vec::new());
        let candidates = solver::direct_candidates(&self.rules, position);
        for entity in self.rules.rationed() {
            let room = candidates[entity] | position.cells_of(entity);
            for &unit in
                grid.units.iter().filter(|&&unit| self.rules.lacking(unit, entity, room) > 0)
            {
                let slots = [
                    ("unit", wording::unit(unit)),
                    ("entity", wording.piece(entity)),
                    wording.quota(Some(entity)),
                ];
                let (cells, text) =
                    (grid.numbers(grid.cells_of(unit)), wording.say("check.no_room", slots));
                found.push(BrokenRule { kind: "no_room", rule: 0, cells, text, place: None });
            }
        }
        found
    }

    /// For each entity, the cells that the pieces and marks on a player's board leave open to it.
    pub fn candidates(&self, board: Option<&str>) -> Result<Vec<Vec<usize>>, PlayError> {
        let candidates = solver::direct_candidates(&self.rules, &self.position(board)?);
        Ok(self
            .rules
            .entities()
            .map(|entity| self.rules.grid.numbers(candidates[entity]))
            .collect())
    }
}
