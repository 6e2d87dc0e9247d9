//! The pawdoku engine. Each module uses only those before it: board, rules (with identity), exact
//! search, the human solver, effort, grading, generation.

#![forbid(unsafe_code)]

pub mod board;
pub mod effort;
pub mod generate;
pub mod grade;
pub mod identity;
pub mod parallel;
mod random;
pub mod rules;
pub mod search;
pub mod solver;
pub mod text;

#[cfg(test)]
mod tests;
