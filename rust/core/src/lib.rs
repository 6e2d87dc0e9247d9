//! The pawdoku engine. Each module uses only those before it: board, identity, rules, text, the exact
//! search, the human solver, effort, grading, structure, generation, wording, play, diagnosis.
//!
//! This source is compiled twice: as `pawdoku-core` for any board, and as `pawdoku-plain` for boxed
//! boards up to 9×9, whose sets of cells fit one register. The two give the same results.

#![forbid(unsafe_code)]

pub mod board;
pub mod diagnosis;
pub mod effort;
pub mod generate;
pub mod grade;
pub mod identity;
pub mod play;
pub mod rules;
pub mod search;
pub mod solver;
mod structure;
pub mod text;
pub mod wording;

use pawdoku_base::{random, sorting};

/// WebAssembly is downloaded, so its plain build is lean: it reads only tidy text, and
/// measures no effort or notes. The compiler drops all that follows a call of this.
#[inline(always)]
fn not_in_a_lean_build() {
    if board::PLAIN && cfg!(target_family = "wasm") {
        unreachable!("that is left to the general build");
    }
}

#[cfg(test)]
mod tests;
