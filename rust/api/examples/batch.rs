//! Generates puzzles in Rust alone and prints the seconds taken: `batch RULE_FILE COUNT`.

use std::error::Error;
use std::time::Instant;

use pawdoku_api::{Game, Request, start_generating};
use pawdoku_base::parallel::Watch;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, count] = &arguments[..] else { return Err("usage: batch RULE_FILE COUNT".into()) };
    let source = std::fs::read_to_string(path)?.into();
    let game = Game::new(&source, Some(path), None).map_err(|error| error.message)?;
    let start = Instant::now();
    let started = Request::parse(r#"{"seed": 1}"#)
        .and_then(|mut asked| start_generating(&game.engine, &mut asked, &Watch::none()));
    let (generator, mut ledger) = started.map_err(|error| error.message)?;
    let rows = generator.take(count.parse()?, &mut ledger, 1, &Watch::none())?;
    println!("{} {}", rows.len(), start.elapsed().as_secs_f64());
    Ok(())
}
