//! A solve as a player would tell it. A `step` holds one deduction with its `reason`. The `tracer`
//! plays rounds and links each step to earlier ones and to its `causes` on the board. A `trace` and a
//! `hint` are the steps that some conclusions need.

mod causes;
mod hint;
mod reason;
mod step;
mod subjects;
mod trace;
mod tracer;

pub use hint::{Move, Written, next_move};
pub use reason::{Arg, Mention, Reason, Running};
pub use step::{Step, instances};
pub(crate) use trace::memory;
pub use trace::trace;
