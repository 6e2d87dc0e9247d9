//! The engine's short cuts, each against the general way. Both builds run these.

mod bits;
mod kernels;
mod threads;

use proptest::test_runner::{Config, RngSeed};

use crate::board::PLAIN;

fn seeded() -> Config {
    let cases = if PLAIN { 256 } else { 48 };
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases, ..Config::default() }
}
