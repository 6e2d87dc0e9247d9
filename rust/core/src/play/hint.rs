//! A hint as hosts get it.

use pawdoku_base::catalogue::WRONG_NOTE;
use pawdoku_base::rule_file::suggest;
use pawdoku_base::work::Meter;
use serde::Serialize;

use super::{PlayError, Puzzle, StepRecord};
use crate::board::{Cell, Cells, Layers};
use crate::solver::{self, Move, Step, Written};
use crate::wording;

#[derive(Clone, Debug, Serialize)]
pub struct Hint {
    pub kind: &'static str,
    pub text: String,
    /// Where to look, without the move.
    pub look: String,
    pub cell: Option<usize>,
    pub entity: Option<String>,
    /// The reasoning, ending in the step that is about `cell`.
    pub steps: Vec<StepRecord>,
}

impl Hint {
    fn plain(kind: &'static str, text: String) -> Self {
        Self { kind, look: text.clone(), text, cell: None, entity: None, steps: Vec::new() }
    }
}

impl Puzzle<'_> {
    /// `ruled_out` has the player's notes: cells by their numbers, each with an entity's name.
    pub fn hint(
        &self,
        board: Option<&str>,
        ruled_out: Option<&[(usize, String)]>,
        meter: &mut Meter,
    ) -> Result<Hint, PlayError> {
        let (wording, rules) = (self.wording(), &**self.rules);
        let (solution, position) = (self.solution("hints", meter)?, self.position(board)?);
        let notes = ruled_out.map(|pairs| self.notes(pairs)).transpose()?;
        let written = Written { board: &position, notes: notes.as_ref() };
        Ok(match solver::next_move(rules, &self.board, written, &solution, meter) {
            Move::Solved => Hint::plain("solved", wording.say("hint.solved", [])),
            Move::Stuck => Hint::plain("stuck", wording.say("hint.stuck", [])),
            Move::Mistake(cell) => {
                let place = ("cell", wording::cell(cell));
                let text = match position.piece_at(cell) {
                    Some(entity) => {
                        wording.say("hint.wrong_piece", [place, ("entity", wording.piece(entity))])
                    }
                    None => wording.say("hint.wrong_mark", [place]),
                };
                self.mistake(cell, text)
            }
            Move::WrongNote(cell, entity) => {
                let place = |slot| (slot, wording::cell(cell));
                let text = match self.catalogue.has_own(WRONG_NOTE) {
                    true => {
                        wording.say(WRONG_NOTE, [place("cell"), ("entity", wording.piece(entity))])
                    }
                    false => wording.say("look.mistake", [place("unit")]),
                };
                let entity = Some(rules.file.pieces[entity].name.clone());
                Hint { entity, ..self.mistake(cell, text) }
            }
            Move::Next(steps) => self.reasoning(&steps),
        })
    }

    fn notes(&self, pairs: &[(usize, String)]) -> Result<Layers, PlayError> {
        let (cells, mut notes) = (&self.rules.grid.cells, Layers::default());
        let entities = &self.rules.file.pieces[self.rules.entities()];
        let names = Vec::from_iter(entities.iter().map(|entity| entity.name.as_str()));
        for (number, name) in pairs {
            let Some(&cell) = cells.get(*number) else {
                let last = cells.len() - 1;
                return Err(PlayError::Note(format!(
                    "no cell {number}; they run from 0 to {last}"
                )));
            };
            let unknown =
                || PlayError::Note(format!("no entity {name:?}; {}", suggest(name, &names)));
            notes[names.iter().position(|known| known == name).ok_or_else(unknown)?] |=
                Cells::of(cell);
        }
        Ok(notes)
    }

    fn mistake(&self, cell: Cell, text: String) -> Hint {
        let grid = &self.rules.grid;
        let row = ("unit", wording::unit(grid.main_units(cell)[1]));
        let look = self.wording().say("look.mistake", [row]);
        Hint { cell: Some(grid.number[cell].into()), look, ..Hint::plain("mistake", text) }
    }

    fn reasoning(&self, steps: &[Step]) -> Hint {
        let wording = self.wording();
        let (look, steps) = (wording.look(&steps[0]), StepRecord::all(wording, steps));
        let last = &steps[steps.len() - 1];
        let (kind, (cell, entity)) = match (last.placements.first(), last.empty.first()) {
            (None, Some(&cell)) => ("empty", (Some(cell), None)),
            (None, None) => ("rule_out", last.eliminations.first().cloned().unzip()),
            (placed, _) => ("place", placed.cloned().unzip()),
        };
        let text = wording.join(steps.iter().map(|step| step.text.as_str()));
        Hint { kind, text, look, cell, entity, steps }
    }
}
