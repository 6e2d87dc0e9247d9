//! The generator's attempts.

mod attempt;
mod clues;
mod design;
mod draft;
mod options;
mod regions;
mod reshape;
mod rivals;
mod symmetric_maps;
mod terrain;

use pawdoku_base::generation::{
    Attempt, Generator, OptionError, Options, Pattern, Rejection, Work,
};

use crate::board::{Board, Orbits};
use crate::rules::{RuleSet, Rules, sized};
pub(crate) use attempt::plant_nodes;
use options::Plan;

/// Whether the cells of a puzzle's clues and givens have `pattern`, and so do any regions' borders.
pub fn has_pattern(rules: &Rules, board: &Board, pattern: Pattern) -> bool {
    let orbits = Orbits { pattern: Some(pattern), side: rules.grid.side };
    orbits.permute(&[board.filled()]) && orbits.permute(rules.grid.regions())
}

pub fn generator(set: &RuleSet, options: &Options) -> Result<Generator, OptionError> {
    let mut plans = Plan::for_each_side(set, options)?;
    for plan in &mut plans {
        sized!(plan.rules, N => attempt::tune::<N>(plan));
    }
    let attempt = move |index: u64| {
        let (plan, mut work) = (&plans[(index % plans.len() as u64) as usize], Work::default());
        let outcome =
            sized!(plan.rules, N => attempt::attempt::<N>(plan, plan.asked.seed, index, &mut work));
        Attempt { outcome, work }
    };
    Ok(Generator { options: options.clone(), attempt: Box::new(attempt) })
}
