//! One file for each technique, named as its row in the table of `pawdoku_base`. Its `find` reads a position
//! and reports every instance to a [`Sink`].

mod band_count;
mod box_single;
mod fish;
pub(crate) mod intersection;
mod last_partner;
mod line_single;
mod naked_single;
mod no_partner;
mod pair;
mod partner_line;
mod shared_threat;
mod squeeze;
mod subset;
mod taken_count;
mod unit_partner;

use pawdoku_base::with_techniques;

use super::position::Position;
use super::sink::Sink;
use crate::rules::Technique;

macro_rules! dispatcher {
    ($($variant:ident $name:ident $tier:ident $weight:literal $applies:ident $relies_on:tt,)*) => {
        /// Not inlined: a copy in every caller would take minutes to compile.
        #[inline(never)]
        pub(crate) fn find<const N: usize>(technique: Technique, position: &Position<N>, sink: &mut impl Sink) {
            match technique {
                $(Technique::$variant => $name::find(position, sink),)*
            }
        }
    };
}

with_techniques!(dispatcher);
