//! The simulated player's parameters, which `[effort]` in a rule file can set.

use serde::Serialize;

use super::MAX_SIDE;
use super::node::{Node, Result};

const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Debug, Serialize)]
        pub struct Player {
            $($(#[$doc])* pub $name: f64,)*
            /// How many runs are averaged.
            pub runs: u32,
            /// Picks another set of runs.
            pub seed: u32,
        }

        impl Default for Player {
            fn default() -> Self {
                Self { $($name: $default,)* runs: 20, seed: 0 }
            }
        }

        impl Player {
            pub(super) fn read(node: &Node) -> Result<Self> {
                let table = node.table(&[$(stringify!($name),)* "runs", "seed"])?;
                let whole = |key, range| table.read(key, |node| Ok(node.integer(range)? as u32));
                let default = Self::default();
                Ok(Self {
                    $($name: table.read(stringify!($name), |node| node.number($range))?.unwrap_or(default.$name),)*
                    runs: whole("runs", 1..=MAX_RUNS)?.unwrap_or(default.runs),
                    seed: whole("seed", 0..=u32::MAX.into())?.unwrap_or(default.seed),
                })
            }
        }
    };
}

const MAX_RUNS: i64 = 256;

// `make fit-effort` prints the fitted defaults. A change here raises GRADER_VERSION.
parameters! {
    /// How readily a line single is spotted, beside a box single of the same weight.
    line_single = 0.686 in 1e-3..=1e3;
    /// The same for a naked single.
    naked_single = 0.0605 in 1e-3..=1e3;
    /// The same for a single that one intersection would leave, at the intersection's weight.
    implied_single = 0.622 in 0.0..=1e3;
    /// The same for every other deduction, before dividing by its cases.
    deduction = 2.61 in 1e-3..=1e3;
    /// A hidden single's rate falls with its unit's open cells to this power, a naked one's to twice it.
    unit_fill = 0.98 in 0.0..=6.0;
    /// A hidden single's rate falls with its entity's candidates, to this power.
    entity_fill = 0.36 in 0.0..=6.0;
    /// The rate's factor for a move of the entity last worked on.
    same_entity = 1.22 in 1e-3..=1e3;
    /// The rate's factor for a move that shares a unit with the last.
    near = 1.47 in 1e-3..=1e3;
    /// Added to the sum of the rates: a methodical search ends even where nothing stands out.
    persistence = 0.16 in 0.0..=1e3;
    /// The wait grows with the board's open cells, to this power.
    clutter = 0.454 in 0.0..=4.0;
    /// The cost of each round of a refutation.
    trial = 1.14 in 0.0..=1e3;
    /// The cost of writing an empty mark.
    empty_mark = 0.0823 in 0.0..=1e3;
}

/// The player's powers as tables. They come from `libm`, so every platform gets the same values.
#[derive(Clone, Debug)]
pub struct Curves {
    pub unit_fill: [f64; MAX_CELLS + 1],
    pub entity_fill: [f64; MAX_CELLS + 1],
    pub clutter: [f64; MAX_CELLS + 1],
}

impl Curves {
    pub fn new(player: &Player) -> Self {
        fn curve<const LENGTH: usize>(usual: f64, power: f64) -> [f64; LENGTH] {
            std::array::from_fn(|count| libm::pow(count.max(1) as f64 / usual, power))
        }
        Self {
            unit_fill: curve(4.0, -player.unit_fill),
            entity_fill: curve(12.0, -player.entity_fill),
            clutter: curve(81.0, player.clutter),
        }
    }
}
