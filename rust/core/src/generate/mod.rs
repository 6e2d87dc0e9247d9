//! The generator. Whatever the game, an `attempt` is one loop:
//!
//! ```text
//! draw scenery → plant a solution → show facts until the techniques solve it
//!              → hide facts while they still do → steer
//! ```
//!
//! `scenery` is drawn before the solution, and `facts` are told about it. A `draft` holds the puzzle on
//! its way, and `judge` grades the result. The `plan` has what was asked, with any `design`.
//! `refusal` says why a request cannot be met, and `blame` which rule or limit is the cause.

mod attempt;
mod blame;
mod design;
mod draft;
mod facts;
mod judge;
mod plan;
mod refusal;
mod scenery;

use pawdoku_base::generation::{
    Attempts, Generator, Obstacle, OptionError, Options, Pattern, Rejection,
};
use pawdoku_base::results::Graded;
use pawdoku_base::work::Meter;

use crate::board::{Board, Orbits};
use crate::rules::{RuleSet, Rules, sized};
pub use judge::measured;
use plan::Plan;

/// Whether the cells of a puzzle's clues and givens have `pattern`, and so do any regions' borders.
pub fn has_pattern(rules: &Rules, board: &Board, pattern: Pattern) -> bool {
    let orbits = Orbits { pattern: Some(pattern), side: rules.grid.side };
    orbits.permute(&[board.filled()]) && orbits.permute(rules.grid.regions())
}

/// Its rows are not yet [`measured`].
pub fn generator(
    set: &RuleSet,
    options: &Options,
    meter: &mut Meter,
) -> Result<Generator, OptionError> {
    let plans = Plan::for_each_side(set, options)?;
    match plans.iter().find_map(|plan| refusal::why_hopeless(plan, meter)) {
        Some(cause) => Err(OptionError::NoPuzzles(cause)),
        None => Ok(Generator { options: options.clone(), source: Box::new(Sides(plans)) }),
    }
}

/// A plan for each side that is asked for. They take turns.
struct Sides(Vec<Plan>);

impl Attempts for Sides {
    fn attempt(&self, index: u64, meter: &mut Meter) -> Result<Graded, Rejection> {
        let plan = &self.0[(index % self.0.len() as u64) as usize];
        sized!(plan.rules, N => attempt::attempt::<N>(plan, index, meter))
    }

    fn blame(&self, obstacle: Obstacle, meter: &mut Meter) -> Option<String> {
        match obstacle {
            Obstacle::NoBoard => blame::for_no_board(&self.0[0], meter),
            Obstacle::Structure => blame::for_structure(&self.0[0], meter),
        }
    }
}
