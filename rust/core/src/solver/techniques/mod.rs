//! One file for each deduction. The table in `pawdoku_base` names each technique's finder, which reads a
//! position and reports every instance to a [`Sink`].

mod band_count;
mod fillings;
mod fish;
pub(crate) mod intersection;
pub(crate) mod last_cells;
mod naked_single;
mod no_partner;
mod overlap;
mod pairing;
mod partner_line;
mod shared_threat;
mod sink;
mod squeeze;
mod subset;
mod taken_count;
pub(crate) mod tight_counts;
mod unit_partner;
mod ways;

use pawdoku_base::with_techniques;

use super::Position;
use crate::rules::Technique;
pub(crate) use sink::{Conclusions, Sink, Uncounted};

macro_rules! dispatcher {
    ($($variant:ident $name:ident $file:ident::$finder:ident $tier:ident $weight:literal $applies:ident $relies_on:tt,)*) => {
        /// Not inlined: a copy in every caller would take minutes to compile.
        #[inline(never)]
        pub(crate) fn find<const N: usize>(technique: Technique, position: &Position<N>, sink: &mut impl Sink) {
            match technique {
                $(Technique::$variant => $file::$finder(position, sink),)*
            }
        }
    };
}

with_techniques!(dispatcher);
