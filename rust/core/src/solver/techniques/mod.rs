//! One read-only finder for each technique. A finder reports every instance to a [`Sink`].

mod fish;
pub(crate) mod intersection;
mod last_partner;
mod locked_sets;
mod must_be_taken;
mod naked_single;
mod no_partner;
mod partner_line;
mod shared_threat;
mod single;
mod subset;
mod unit_partner;

use super::position::Position;
use super::sink::Sink;
use crate::rules::Technique;

/// Not inlined: a copy in every caller would take minutes to compile.
#[inline(never)]
pub(crate) fn find<const N: usize>(
    technique: Technique,
    position: &Position<N>,
    sink: &mut impl Sink,
) {
    match technique {
        Technique::BoxSingle => single::find_in_boxes(position, sink),
        Technique::LineSingle => single::find_in_lines(position, sink),
        Technique::NakedSingle => naked_single::find(position, sink),
        Technique::NoPartner => no_partner::find(position, sink),
        Technique::LastPartner => last_partner::find(position, sink),
        Technique::Intersection => intersection::find(position, sink),
        Technique::PartnerLine => partner_line::find(position, sink),
        Technique::Pair => subset::find_pairs(position, sink),
        Technique::SharedThreat => shared_threat::find(position, sink),
        Technique::UnitPartner => unit_partner::find(position, sink),
        Technique::Subset => subset::find_triples_and_quads(position, sink),
        Technique::Fish => fish::find(position, sink),
    }
}
