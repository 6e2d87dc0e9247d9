//! The calls that serve our own Python package and tests. They may change, and WebAssembly lacks them.

use pawdoku_base::catalogue::Catalogue;
use pawdoku_base::rule_file::Technique;
use pawdoku_base::work::Meter;
use serde_json::{Value, json};

use crate::engine::with_engine;
use crate::game::{Call, at_fault, with_puzzle};
use crate::{Game, Kind, Request, Result, generation};

pub(crate) const CALLS: &[(&str, Call)] = &[
    ("find", |game, request, _| {
        let texts = texts(request)?;
        Ok(with_engine!(game.engine, |core, set| json!(
            set.find_puzzles(&Vec::from_iter(texts.iter().map(String::as_str)))
        )))
    }),
    ("holds", |game, request, _| {
        let texts = texts(request)?;
        Ok(with_engine!(game.engine, |core, set| texts
            .iter()
            .map(|text| json!(set.holds(text)))
            .collect()))
    }),
    ("bears_on_a_puzzle", |game, request, _| {
        let (name, texts) = (request.require::<String>("column")?, texts(request)?);
        Ok(with_engine!(game.engine, |core, set| texts
            .iter()
            .any(|text| set.bears_on_a_puzzle(&name, text))
            .into()))
    }),
    ("join", Game::join),
    ("symmetric", |game, request, _| {
        let (texts, pattern) = (texts(request)?, generation::symmetry(request)?);
        Ok(with_engine!(game.engine, |core, set| {
            let has_it = |text: &String| {
                let both = set.read(text).ok().zip(pattern);
                both.is_some_and(|((rules, board), pattern)| {
                    core::generate::has_pattern(&rules, &board, pattern)
                })
            };
            texts.iter().map(has_it).collect()
        }))
    }),
    ("looks", Game::looks),
    ("without_clues", |game, request, _| {
        with_puzzle!(game, request, |core, set, puzzle| core::play::without_clues(
            &puzzle.rules,
            &puzzle.board
        ))
    }),
    ("blank", |game, _, _| Ok(pawdoku_core::play::blank(&game.engine.general.usual()).into())),
    ("replay", Game::replay),
    ("instances", Game::instances),
    ("fit", Game::fit),
    ("likeness", |game, _, _| Ok(game.file.likeness().into())),
    ("rules_by_name", |game, _, _| Ok(game.file.rules_by_name())),
    ("bare_sentences", |game, _, _| {
        Ok(with_engine!(game.engine, |core, set| {
            let wording =
                core::wording::Wording { rules: &set.usual(), catalogue: Catalogue::english() };
            game.file.rules.iter().map(|rule| wording.rule(rule)).collect()
        }))
    }),
];

fn texts(request: &mut Request) -> Result<Vec<String>> {
    request.require("texts")
}

impl Game {
    /// Each record is its puzzle's field, and then one for each of `names`.
    fn join(&self, request: &mut Request, _: &mut Meter) -> Result<Value> {
        let names = request.require::<Vec<String>>("names")?;
        let records = request.require::<Vec<Vec<String>>>("records")?;
        let is_chosen = request.flag("is_chosen")?;
        if records.iter().any(|record| record.len() != names.len() + 1) {
            return Err(Kind::Request.error("records: each needs a field for each name"));
        }
        Ok(with_engine!(self.engine, |core, set| json!(set.join(&names, &records, is_chosen))))
    }

    fn looks(&self, request: &mut Request, _: &mut Meter) -> Result<Value> {
        let solution = request.require::<String>("solution")?;
        with_puzzle!(self, request, |core, set, puzzle| {
            let solution =
                set.read_beside(&puzzle.rules, &puzzle.board, &solution).map_err(at_fault)?;
            core::play::Looks::of(&puzzle.rules, &puzzle.board, &solution)
        })
    }

    fn replay(&self, request: &mut Request, meter: &mut Meter) -> Result<Value> {
        let (solution, grader) =
            (request.require::<String>("solution")?, request.require("grader")?);
        with_puzzle!(self, request, |core, set, puzzle| {
            let solution =
                set.read_beside(&puzzle.rules, &puzzle.board, &solution).map_err(at_fault)?;
            let steps = request.require::<Vec<_>>("steps")?;
            core::play::replay(puzzle.wording(), &puzzle.board, &solution, &steps, grader, meter)
        })
    }

    /// Whether some board obeys the rules; with a `clue`, one that has it.
    fn fit(&self, request: &mut Request, meter: &mut Meter) -> Result<Value> {
        let find = |name: String| {
            let clue = self.file.cast.clues().find(|&clue| self.file.pieces[clue].name == name);
            clue.ok_or(Kind::Request.error("clue: no such clue"))
        };
        let clue = request.optional("clue")?.map(find).transpose()?;
        Ok(with_engine!(self.engine, |core, set| {
            let wording =
                core::wording::Wording { rules: &set.usual(), catalogue: Catalogue::english() };
            json!(core::diagnosis::fit(wording, clue, meter))
        }))
    }

    /// Every instance of a technique, with some `[cell, entity's index]` candidates gone.
    fn instances(&self, request: &mut Request, _: &mut Meter) -> Result<Value> {
        let pairs = request.require::<Vec<(usize, usize)>>("gone")?;
        let technique = Technique::named(&request.require::<String>("technique")?);
        let technique = technique.ok_or(Kind::Request.error("technique: no such technique"))?;
        with_puzzle!(self, request, |core, set, puzzle| {
            let mut gone: core::board::Layers = Default::default();
            for (number, entity) in pairs {
                let pair = puzzle.rules.grid.cells.get(number).zip(gone.get_mut(entity));
                let (&cell, cells) =
                    pair.ok_or(Kind::Request.error("gone: no such cell or entity"))?;
                *cells |= core::board::Cells::of(cell);
            }
            let steps = core::solver::instances(&puzzle.rules, technique, &puzzle.board, &gone);
            core::play::StepRecord::all(puzzle.wording(), &steps)
        })
    }
}
