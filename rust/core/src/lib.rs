//! The pawdoku engine. Each module uses only those before it: board, identity, rules, text, the exact
//! search, the human solver, effort, grading, generation, wording, play.

#![forbid(unsafe_code)]

pub mod board;
pub mod effort;
pub mod generate;
pub mod grade;
pub mod identity;
pub mod parallel;
pub mod play;
mod random;
pub mod rules;
pub mod search;
pub mod solver;
pub mod text;
pub mod wording;

#[cfg(test)]
mod tests;
