//! One request in, one reply out, as versioned JSON; `docs/engine.md` describes it.

#![deny(unsafe_code)]

mod describe;
mod engine;
mod error;
mod game;
mod generation;
mod own_calls;
pub mod processor;
mod request;
pub mod rows;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use pawdoku_base::generation::{GENERATOR_VERSION, PATIENCE};
use pawdoku_base::parallel::Watch;
use pawdoku_base::results::GRADER_VERSION;
use pawdoku_base::rule_file::{BUILT_IN, MAX_FILE_BYTES, suggest};
use serde_json::{Value, json};

pub use engine::Engine;
pub use error::{Error, Kind, Result};
pub use game::Game;
pub use generation::start_generating;
pub use request::Request;

/// The version of requests and replies.
pub const FORMAT: u64 = 1;
const GAMES_KEPT: usize = 8;

/// Never panics, and may be called from several threads at once.
pub fn call(request: &str) -> String {
    reply(|| {
        let request = &mut Request::parse(request)?;
        let name: String = request.require("call")?;
        match name.as_str() {
            "about" => request.finish().map(|()| about()),
            "suggest" => {
                let typed: String = request.require("typed")?;
                Ok(suggest(&typed, &request.require::<Vec<String>>("known")?).into())
            }
            // For hosts to try their handling of one.
            "panic" => panic!("a panic was asked for"),
            _ => Game::check_call(&name).and_then(|()| recent_game(request))?.answer(
                &name,
                request,
                &Watch::none(),
            ),
        }
    })
}

/// What `answer` gives, or its error or panic, as a reply.
pub fn reply(answer: impl FnOnce() -> Result<Value>) -> String {
    let answered = catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Kind::Internal.error(format!("the engine failed: {text}")))
    });
    let (key, value) =
        answered.map_or_else(|error| ("error", error.to_json()), |result| ("result", result));
    Value::from_iter([("format", FORMAT.into()), (key, value)]).to_string()
}

fn about() -> Value {
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "grader": GRADER_VERSION,
        "generator": GENERATOR_VERSION,
        "built_in": BUILT_IN.iter().map(|&(name, _)| name).collect::<Value>(),
        "patience": PATIENCE,
        "max_rule_file_bytes": MAX_FILE_BYTES,
    })
}

/// Requests carry their rules, and compiling those takes longer than most calls.
fn recent_game(request: &mut Request) -> Result<Arc<Game>> {
    static RECENT: Mutex<Vec<(String, Arc<Game>)>> = Mutex::new(Vec::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let (rules, messages) =
        (request.require::<Value>("rules")?, request.optional::<Value>("messages")?);
    let key = format!("{rules}{}", messages.as_ref().unwrap_or(&Value::Null));
    if let Some((_, game)) = recent().iter().find(|(known, _)| *known == key) {
        return Ok(game.clone());
    }
    let game = Arc::new(Game::new(&rules, None, messages.as_ref())?);
    let mut recent = recent();
    recent.truncate(GAMES_KEPT - 1);
    recent.insert(0, (key, game.clone()));
    Ok(game)
}
