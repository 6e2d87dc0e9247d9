//! What the engine needs no set of cells for, so that its two builds can share it.

#![forbid(unsafe_code)]

pub mod catalogue;
pub mod generation;
pub mod indices;
pub mod locked_sets;
pub mod parallel;
pub mod random;
pub mod results;
pub mod roles;
pub mod rule_file;
pub mod sorting;
pub mod work;
