//! Ways to apply all the families of the units at once. The planner picks one; each finds the same
//! solutions as `State::count_by_count`.

mod bands;
mod scan;
mod tally;

pub(super) use tally::Tally;
