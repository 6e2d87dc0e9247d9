//! Generates puzzles in Rust alone and prints the seconds taken: `batch RULE_FILE COUNT`.

use std::error::Error;
use std::time::Instant;

use pawdoku_core::generate::{Generator, Ledger, Options, PATIENCE};
use pawdoku_core::parallel::Watch;
use pawdoku_core::rules::Rules;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, count] = &arguments[..] else { return Err("usage: batch RULE_FILE COUNT".into()) };
    let rules = Rules::parse(&std::fs::read_to_string(path)?, path)?;
    let start = Instant::now();
    let generator = Generator::new(&rules, &Options { seed: 1, ..Options::default() })?;
    let rows = generator.take(count.parse()?, &mut Ledger::new(PATIENCE), 1, &Watch::none())?;
    println!("{} {}", rows.len(), start.elapsed().as_secs_f64());
    Ok(())
}
