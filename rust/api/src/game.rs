//! One rule set in one language, and the calls that are about it.

use std::fmt::Display;
use std::sync::Arc;

use pawdoku_base::catalogue::Catalogue;
use pawdoku_base::parallel::Watch;
use pawdoku_base::results::Extras;
use pawdoku_base::rule_file::{BUILT_IN, RuleFile, json_to_rule_file, suggest};
use pawdoku_base::work::Meter;
use serde_json::{Value, json};

use crate::engine::with_engine;
use crate::{Engine, Error, Kind, Request, Result, generation, own_calls, rows};

pub struct Game {
    pub engine: Engine,
    pub(crate) file: Arc<RuleFile>,
    pub(crate) source: String,
    translation: Option<Catalogue>,
}

pub(crate) type Call = fn(&Game, &mut Request, &mut Meter) -> Result<Value>;

/// Evaluates an expression with the request's `puzzle` read, in the build that `$game` has.
macro_rules! with_puzzle {
    ($game:expr, $request:expr, |$core:ident, $set:ident, $puzzle:ident| $body:expr) => {{
        let text = $request.require::<String>("puzzle")?;
        with_engine!($game.engine, |$core, $set| {
            let $puzzle =
                $core::play::Puzzle::new($set, $game.catalogue(), &text).map_err(at_fault)?;
            Ok(json!($body))
        })
    }};
}
pub(crate) use with_puzzle;

const MAX_SOLUTIONS: u64 = 100_000;

const CALLS: &[(&str, Call)] = &[
    ("describe", |game, _, _| Ok(game.describe())),
    ("messages", |game, _, _| Ok(game.catalogue().to_json(&game.file))),
    ("generate", |game, request, meter| generation::generate(&game.engine, request, meter.watch())),
    ("grade", Game::grade),
    ("identify", Game::identify),
    ("layout", |game, request, _| {
        let text = request.require::<String>("puzzle")?;
        with_engine!(game.engine, |core, set| Ok(json!(
            core::play::Layout::of(set, &text).map_err(at_fault)?
        )))
    }),
    ("steps", |game, request, meter| {
        let only_needed = request.flag("only_needed")?;
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .steps(only_needed, meter)
            .map_err(at_fault)?)
    }),
    ("hint", |game, request, meter| {
        let board = request.optional::<String>("board")?;
        let ruled_out = request.optional::<Vec<(usize, String)>>("ruled_out")?;
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .hint(board.as_deref(), ruled_out.as_deref(), meter)
            .map_err(at_fault)?)
    }),
    ("check", |game, request, _| {
        let board = request.optional::<String>("board")?;
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .check(board.as_deref())
            .map_err(at_fault)?)
    }),
    ("candidates", |game, request, _| {
        let board = request.optional::<String>("board")?;
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .candidates(board.as_deref())
            .map_err(at_fault)?)
    }),
    ("solutions", Game::solutions),
    ("differences", |game, request, meter| {
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .differences(meter)
            .map_err(at_fault)?)
    }),
    ("repairs", |game, request, meter| {
        let columns = rows::columns(Extras::EFFORT);
        let repair = |kind: &str, cell: usize, text: String, graded| {
            let grade = rows::to_json(&columns, &Ok(graded));
            json!({"kind": kind, "cell": cell, "text": text, "grade": grade})
        };
        with_puzzle!(game, request, |core, set, puzzle| Value::from_iter(
            puzzle
                .repairs(meter)
                .into_iter()
                .map(|one| repair(one.kind, one.cell, one.text, one.graded))
        ))
    }),
    ("puzzlink", |game, request, _| {
        with_puzzle!(game, request, |core, set, puzzle| puzzle
            .rules
            .to_puzzlink(&puzzle.board)
            .map_err(at_fault)?)
    }),
];

pub(crate) fn at_fault(error: impl Display) -> Error {
    Kind::Puzzle.error(error)
}

impl Game {
    /// `rules` is a built-in name, a rule file's text or a pack's `rules`. Text that has a `file`
    /// is never taken for a name.
    pub fn new(rules: &Value, file: Option<&str>, messages: Option<&Value>) -> Result<Self> {
        let label = file.unwrap_or("<rules>");
        let source = match rules.as_str().map(|text| text.trim_start_matches('\u{feff}')) {
            Some(name) if file.is_none() && !name.contains(['=', '\n']) => {
                let names: Vec<_> = BUILT_IN.iter().map(|&(name, _)| name).collect();
                let unknown = || {
                    Kind::Rules.error(format!(
                        "{name}: no such built-in rule set; {}",
                        suggest(name, &names)
                    ))
                };
                BUILT_IN.iter().find(|&&(known, _)| known == name).ok_or_else(unknown)?.1.to_owned()
            }
            Some(text) => text.to_owned(),
            None => json_to_rule_file(rules)
                .map_err(|cause| Kind::Rules.error(format!("{label}: not a rule set: {cause}")))?,
        };
        let file =
            Arc::new(RuleFile::parse(&source, label).map_err(|error| Kind::Rules.error(error))?);
        let translation = messages
            .map(Catalogue::read)
            .transpose()
            .map_err(|cause| Kind::Messages.error(cause))?;
        Ok(Self { engine: Engine::new(file.clone()), file, source, translation })
    }

    fn call_named(name: &str) -> Result<Call> {
        let unknown = || {
            Kind::Request.error(format!(
                "call: unknown call {name:?}; {}",
                suggest(name, &Vec::from_iter(CALLS.iter().map(|&(name, _)| name)))
            ))
        };
        let own = if cfg!(target_family = "wasm") { &[] } else { own_calls::CALLS };
        CALLS
            .iter()
            .chain(own)
            .find(|&&(known, _)| known == name)
            .map(|&(_, call)| call)
            .ok_or_else(unknown)
    }

    pub(crate) fn check_call(name: &str) -> Result<()> {
        Self::call_named(name).map(drop)
    }

    pub fn answer(&self, call: &str, request: &mut Request, watch: &Watch) -> Result<Value> {
        let call = Self::call_named(call)?;
        let result = Meter::run(watch, |meter| call(self, request, meter))??;
        request.finish().map(|()| result)
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        self.translation.as_ref().unwrap_or(Catalogue::english())
    }

    fn grade(&self, request: &mut Request, meter: &mut Meter) -> Result<Value> {
        let (text, extras) = (request.require::<String>("puzzle")?, rows::extras(request)?);
        let row = self.engine.grade(Some(&text), extras, meter.watch())?;
        Ok(rows::to_json(&rows::columns(extras), &row))
    }

    /// The two builds find them in different orders, so a plain game's come from the plain build everywhere.
    fn solutions(&self, request: &mut Request, meter: &mut Meter) -> Result<Value> {
        let limit = request.optional("limit")?.unwrap_or(2);
        if !(1..=MAX_SOLUTIONS).contains(&limit) {
            return Err(Kind::Request.error(format!("limit: expected 1 to {MAX_SOLUTIONS}")));
        }
        with_puzzle!(self, request, |core, set, puzzle| {
            let (text, plain) =
                (puzzle.rules.write_board(&puzzle.board), self.engine.plain.as_ref());
            match plain
                .and_then(|set| pawdoku_plain::play::Puzzle::tidy(set, self.catalogue(), &text))
            {
                Some(plain) => plain.solutions(limit, meter).map_err(at_fault)?,
                None => puzzle.solutions(limit, meter).map_err(at_fault)?,
            }
        })
    }

    fn identify(&self, request: &mut Request, _: &mut Meter) -> Result<Value> {
        with_puzzle!(self, request, |core, set, puzzle| {
            let (rules, board) = (&puzzle.rules, &puzzle.board);
            json!({"puzzle": rules.write_board(board), "id": rules.canonical(board).id().to_string()})
        })
    }
}
