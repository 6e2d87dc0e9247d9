//! What to generate, checked against the rules.

use std::ops::RangeInclusive;

use crate::rules::{Rules, Technique, Tier};
use crate::solver::Gate;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub tier: Option<Tier>,
    pub clues: Option<RangeInclusive<u32>>,
    pub givens: Option<RangeInclusive<u32>>,
    pub effort: bool,
    pub max_notes: Option<u32>,
    pub max_cases: Option<u32>,
}

/// The options ask for puzzles that cannot exist.
#[derive(Clone, Debug, thiserror::Error)]
pub enum OptionError {
    #[error("{0}")]
    Range(String),
    #[error(
        "these rules cannot reach the {0} tier: no {0} technique is enabled and applies to them"
    )]
    Tier(&'static str),
}

/// Options in the form that attempts use.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub asked: Options,
    pub clues: RangeInclusive<u32>,
    pub givens: RangeInclusive<u32>,
    /// The most givens that a draft may hold before it is reduced.
    pub draft_givens: u32,
    pub gate: Gate,
    pub cheap_gate: Gate,
    /// Whether the techniques take longer to stall than the exact search takes to find a second solution.
    pub search_is_cheaper: bool,
    /// Whether one more clue or given never makes a puzzle harder to solve. It can where a piece
    /// needs a clue, or where a technique's simpler cases are not allowed.
    pub is_monotone: bool,
    /// Whether some bound counts clues, so that a clue can be judged only beside the others.
    pub counts_clues: bool,
}

impl Plan {
    pub fn new(rules: &Rules, options: &Options) -> Result<Self, OptionError> {
        let entities = (rules.file.entities * rules.grid.side) as u32;
        let most_clues = if rules.clues().is_empty() { 0 } else { rules.grid.all.len() - entities };
        let clues = narrow("clues", &options.clues, most_clues, "these rules have room for")?;
        let givens = narrow(
            "givens",
            &options.givens,
            rules.file.max_givens.min(entities),
            "max_givens and the board allow",
        )?;
        if let Some(tier) = options.tier
            && rules.techniques().iter().all(|&technique| rules.setting(technique).tier != tier)
        {
            return Err(OptionError::Tier(tier.name()));
        }
        let gate = Gate::new(rules, options.tier.unwrap_or(Tier::Hard));
        Ok(Self {
            asked: options.clone(),
            draft_givens: if *clues.end() == 0 {
                entities
            } else {
                givens.end() + givens.end() / 3
            },
            clues,
            givens,
            is_monotone: gate.is_monotone && rules.needs.iter().all(|need| need.clues.is_empty()),
            counts_clues: rules
                .needs
                .iter()
                .chain(&rules.caps)
                .any(|bound| !bound.clues.is_empty()),
            cheap_gate: gate.cheap_part(),
            search_is_cheaper: gate.is_monotone && gate.tries(Technique::Pair),
            gate,
        })
    }
}

fn narrow(
    what: &str,
    asked: &Option<RangeInclusive<u32>>,
    most: u32,
    limit: &str,
) -> Result<RangeInclusive<u32>, OptionError> {
    let (low, high) = asked.clone().map_or((0, most), RangeInclusive::into_inner);
    if low > high {
        return Err(OptionError::Range(format!(
            "{what}: the minimum {low} is above the maximum {high}"
        )));
    }
    if low > most {
        return Err(OptionError::Range(format!(
            "{what}: the minimum is {low}, but {limit} at most {most}"
        )));
    }
    Ok(low..=high.min(most))
}
