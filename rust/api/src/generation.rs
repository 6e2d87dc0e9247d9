//! The generator's options as a request has them.

use std::ops::RangeInclusive;

use pawdoku_base::generation::{Generator, Ledger, OptionError, Options, PATIENCE, Pattern};
use pawdoku_base::parallel::Watch;
use pawdoku_base::rule_file::{MAX_SIDE, MIN_SIDE, Technique, suggest};
use pawdoku_base::work::Meter;
use serde_json::Value;

use crate::{Engine, Error, Kind, Request, Result, rows};

const MAX_ROWS: usize = 100_000;

/// Takes the rest of the request.
pub fn start_generating(
    engine: &Engine,
    request: &mut Request,
    watch: &Watch,
) -> Result<(Generator, Ledger)> {
    // As text too, because JavaScript's numbers end at 2^53.
    let seed = request.require::<Value>("seed")?;
    let seed = seed.as_u64().or_else(|| seed.as_str()?.parse().ok());
    let options = Options {
        seed: seed
            .ok_or(Kind::Request.error("seed: expected a whole number from 0 to 2^64 - 1"))?,
        tier: request.optional("tier")?,
        sides: sides(request)?,
        clues: range(request, "clues")?,
        givens: range(request, "givens")?,
        extras: rows::extras(request)?,
        all_rules: request.flag("all_rules")?,
        min_crux: min_crux(request)?,
        max_notes: request.optional("max_notes")?,
        max_cases: request.optional("max_cases")?,
        hardest: named(request, "hardest", &Technique::NAMES)?.map(|place| Technique::ALL[place]),
        symmetry: symmetry(request)?,
        sketch: request.optional("sketch")?,
    };
    let ledger = Ledger::new(request.optional("patience")?.unwrap_or(PATIENCE));
    request.finish()?;
    let generator = Meter::run(watch, |meter| engine.generator(&options, meter))?.map_err(
        |error| match error {
            OptionError::Range(_) => Kind::Request.error(error),
            OptionError::Tier(_) | OptionError::NoPuzzles(_) => Kind::Generation.error(error),
        },
    )?;
    Ok((generator, ledger))
}

fn min_crux(request: &mut Request) -> Result<Option<f64>> {
    match request.optional("min_crux")? {
        Some(..0.0 | 1.0..) => {
            Err(Kind::Request.error("min_crux: expected a share from 0 to below 1"))
        }
        share => Ok(share),
    }
}

pub(crate) fn symmetry(request: &mut Request) -> Result<Option<Pattern>> {
    Ok(named(request, "symmetry", &Pattern::NAMES)?.map(|place| Pattern::ALL[place]))
}

/// The place among `names` of the one that a field has.
fn named(request: &mut Request, field: &'static str, names: &[&str]) -> Result<Option<usize>> {
    let find = |name: String| {
        let unknown =
            || Kind::Request.error(format!("{field}: unknown {name:?}; {}", suggest(&name, names)));
        names.iter().position(|&known| known == name).ok_or_else(unknown)
    };
    request.optional(field)?.map(find).transpose()
}

fn range(request: &mut Request, name: &'static str) -> Result<Option<RangeInclusive<u32>>> {
    let Some(value) = request.optional::<Value>(name)? else { return Ok(None) };
    let ends = if value.is_array() { value } else { vec![value; 2].into() };
    let (low, high): (Option<u32>, Option<u32>) = serde_json::from_value(ends)
        .map_err(|_| Kind::Request.error(format!("{name}: expected a number or [min, max]")))?;
    Ok(Some(low.unwrap_or(0)..=high.unwrap_or(u32::MAX)))
}

/// An open end is the smallest or the largest side there is.
fn sides(request: &mut Request) -> Result<Option<RangeInclusive<u32>>> {
    let ends = range(request, "side")?.map(RangeInclusive::into_inner);
    let or = |end: u32, open: u32, limit: usize| if end == open { limit as u32 } else { end };
    Ok(ends.map(|(low, high)| or(low, 0, MIN_SIDE)..=or(high, u32::MAX, MAX_SIDE)))
}

pub(crate) fn generate(engine: &Engine, request: &mut Request, watch: &Watch) -> Result<Value> {
    let count = request.optional("n")?.unwrap_or(1);
    if count > MAX_ROWS {
        return Err(Kind::Request.error(format!("n: at most {MAX_ROWS} in one call")));
    }
    let (generator, mut ledger) = start_generating(engine, request, watch)?;
    let columns = rows::columns(generator.options.extras);
    let made = generator.take(count, &mut ledger, 1, watch)?;
    let found: Vec<_> = made.into_iter().map(|row| rows::to_json(&columns, &Ok(row))).collect();
    match generator.gave_up(&ledger, watch)? {
        None => Ok(found.into()),
        Some(reasons) => {
            let message = format!("found {} of {count} puzzles; {reasons}", found.len());
            Err(Error { kind: Kind::Generation, message, found })
        }
    }
}
