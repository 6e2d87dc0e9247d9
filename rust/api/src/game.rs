//! One rule set in one language, and the calls that are about it.

use pawdoku_core::board::{Board, Cells, MAX_SIDE, Piece};
use pawdoku_core::parallel::Watch;
use pawdoku_core::play::{self, Puzzle, StepRecord};
use pawdoku_core::rules::{BUILT_IN, Rules, Technique, json_to_rule_file, suggest};
use pawdoku_core::solver;
use pawdoku_core::wording::{Catalogue, Wording};
use serde_json::{Value, json};

use crate::{Kind, Request, Result, generation, rows};

pub struct Game {
    pub rules: Rules,
    source: String,
    translation: Option<Catalogue>,
}

type Call = fn(&Game, &mut Request) -> Result<Value>;

const CALLS: [(&str, Call); 13] = [
    ("describe", |game, _| Ok(game.describe())),
    ("messages", |game, _| Ok(game.wording().catalogue.to_json(&game.rules))),
    ("generate", |game, request| generation::generate(&game.rules, request)),
    ("grade", Game::grade),
    ("identify", Game::identify),
    ("steps", |game, request| {
        Ok(json!(game.puzzle(request)?.steps(request.flag("only_needed")?)?))
    }),
    ("hint", |game, request| Ok(json!(game.puzzle(request)?.hint(board(request)?.as_deref())?))),
    ("check", |game, request| Ok(json!(game.puzzle(request)?.check(board(request)?.as_deref())?))),
    // The rest serve our own Python package and tests, and may change.
    ("find", |game, request| {
        Ok(json!(game.rules.find_puzzles(texts(request)?.iter().map(String::as_str))))
    }),
    ("holds", |game, request| {
        Ok(texts(request)?.iter().map(|text| json!(game.rules.holds(text))).collect())
    }),
    ("images", Game::images),
    ("replay", Game::replay),
    ("instances", Game::instances),
];

fn board(request: &mut Request) -> Result<Option<String>> {
    request.optional("board")
}

fn texts(request: &mut Request) -> Result<Vec<String>> {
    request.require("texts")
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
        let rules = Rules::parse(&source, label).map_err(|error| Kind::Rules.error(error))?;
        let translation = messages
            .map(Catalogue::read)
            .transpose()
            .map_err(|cause| Kind::Messages.error(cause))?;
        Ok(Self { rules, source, translation })
    }

    fn call_named(name: &str) -> Result<Call> {
        let unknown = || {
            Kind::Request.error(format!(
                "call: unknown call {name:?}; {}",
                suggest(name, &CALLS.map(|(name, _)| name))
            ))
        };
        CALLS.iter().find(|&&(known, _)| known == name).map(|&(_, call)| call).ok_or_else(unknown)
    }

    pub(crate) fn check_call(name: &str) -> Result<()> {
        Self::call_named(name).map(drop)
    }

    pub fn answer(&self, call: &str, request: &mut Request) -> Result<Value> {
        let result = Self::call_named(call)?(self, request)?;
        request.finish().map(|()| result)
    }

    fn wording(&self) -> Wording<'_> {
        Wording {
            rules: &self.rules,
            catalogue: self.translation.as_ref().unwrap_or(Catalogue::english()),
        }
    }

    fn puzzle(&self, request: &mut Request) -> Result<Puzzle<'_>> {
        Ok(Puzzle::new(self.wording(), &request.require::<String>("puzzle")?)?)
    }

    fn board(&self, request: &mut Request, name: &'static str) -> Result<Board> {
        Ok(self.rules.read_board(&request.require::<String>(name)?)?)
    }

    fn describe(&self) -> Value {
        let (rules, wording) = (&self.rules, self.wording());
        let piece = |piece: Piece| {
            let own = rules.file.rules.iter().filter(|rule| rule.each.contains(piece));
            let rays = own.filter_map(|rule| rule.reach).filter(|reach| reach.is_ray());
            let name = &rules.file.pieces[piece];
            json!({
                "name": name.name,
                "symbol": char::from(name.symbol),
                "label": wording.label(piece),
                "icon": name.icon,
                "looks": rays.map(|ray| ray.name()).collect::<Value>(),
            })
        };
        json!({
            "name": rules.file.name,
            "title": wording.title(),
            "side": rules.grid.side,
            "box": rules.file.box_shape,
            "entities": rules.entities().map(piece).collect::<Value>(),
            "clues": rules.clues().map(piece).collect::<Value>(),
            "sentences": wording.sentences(),
            "language": wording.catalogue.language(),
            "untranslated": wording.catalogue.missing().collect::<Value>(),
            "techniques": rules.techniques().iter().map(|technique| technique.name()).collect::<Value>(),
            "fingerprint": rules.fingerprint(),
            "rules": rules.to_json(),
            "source": self.source,
        })
    }

    fn grade(&self, request: &mut Request) -> Result<Value> {
        let (text, effort) = (request.require::<String>("puzzle")?, request.flag("effort")?);
        let row = rows::grade(&self.rules, Some(&text), effort, &Watch::none())?;
        Ok(rows::to_json(&rows::columns(effort), &row))
    }

    fn identify(&self, request: &mut Request) -> Result<Value> {
        let board = self.board(request, "puzzle")?;
        Ok(
            json!({"puzzle": self.rules.write_board(&board), "id": self.rules.canonical(&board).id().to_string()}),
        )
    }

    /// A character for each cell of each image; `0` is an open one.
    fn images(&self, request: &mut Request) -> Result<Value> {
        let images = self.rules.images(&self.board(request, "puzzle")?);
        Ok(images.into_iter().map(|code| char::from(b'0' + code)).collect::<String>().into())
    }

    fn replay(&self, request: &mut Request) -> Result<Value> {
        let (puzzle, solution) = (self.board(request, "puzzle")?, self.board(request, "solution")?);
        Ok(json!(play::replay(
            self.wording(),
            &puzzle,
            &solution,
            &request.require::<Vec<_>>("steps")?,
            request.require("grader")?
        )))
    }

    /// Every instance of a technique, with some `[cell, entity's index]` candidates gone.
    fn instances(&self, request: &mut Request) -> Result<Value> {
        let (board, mut gone) = (self.board(request, "puzzle")?, [Cells::NONE; MAX_SIDE]);
        for (number, entity) in request.require::<Vec<(usize, usize)>>("gone")? {
            let pair = self.rules.grid.cells.get(number).zip(gone.get_mut(entity));
            let (&cell, cells) = pair.ok_or(Kind::Request.error("gone: no such cell or entity"))?;
            *cells |= Cells::of(cell);
        }
        let technique = Technique::named(&request.require::<String>("technique")?);
        let technique = technique.ok_or(Kind::Request.error("technique: no such technique"))?;
        Ok(json!(StepRecord::all(
            self.wording(),
            &solver::instances(&self.rules, technique, &board, &gone)
        )))
    }
}
