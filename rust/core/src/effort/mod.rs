//! Measures of what a person has to do: the simulated player's work, and what is kept in the head.

mod moves;
mod refutations;
mod run;
mod singles;
mod spotter;

use pawdoku_base::results::Effort;
use pawdoku_base::work::Meter;

use crate::board::Board;
use crate::identity::Canonical;
use crate::random::Random;
use crate::rules::{Rules, sized};
use crate::solver;
use refutations::Refutations;
use run::Simulation;

/// For a puzzle with one solution. All of it is measured on the canonical form.
pub(crate) fn measure(
    rules: &Rules,
    canonical: &Canonical,
    solution: &Board,
    meter: &mut Meter,
) -> Effort {
    crate::not_in_a_lean_build();
    let (notes, empty_marks) = solver::memory(rules, canonical, meter);
    let (board, solution) = (canonical.board(), canonical.image_of(solution));
    let player = &rules.file.player;
    let mut random = Random::new(canonical.id().0 as u64, player.seed.into());
    let total = rules.for_canonical(canonical, |rules| {
        sized!(rules, N => {
            let mut simulation = Simulation::<N>::new(rules, &board, Refutations::new(rules, &solution));
            (0..player.runs).map(|_| simulation.run(&mut random, meter)).sum::<f64>()
        })
    });
    Effort { effort: total / f64::from(player.runs), notes, empty_marks }
}
