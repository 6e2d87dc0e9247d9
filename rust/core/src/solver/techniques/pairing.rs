//! A settled pair is out of play. So a cell beside no free partner is out, and a subject with one cell left
//! takes it.

use super::last_cells::fill;
use crate::solver::{Arg, Pairs, Position, Reason, Sink};

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    if position.rules.matchings().is_empty() {
        return;
    }
    let pairs = Pairs::of(position);
    pairs.for_each_lack(true, |lack| {
        let why = |_| Reason { cites: false, ..lack.lacks(position, "pairing") };
        fill(position, &lack, 1, sink, why);
    });
    pairs.for_each_hopeful(position, |need, entity, hopefuls, choices| {
        sink.eliminate_each(entity, hopefuls - position.sight(need).seeing(choices), 1, |cell| {
            let around = position.sight(need).around(cell);
            let reason = Reason::new("pairing.out", around & position.outlook().seen(need))
                .resting_on(position, need, cell)
                .resting_on_pairs(position, around)
                .with("entity", Arg::Piece(entity))
                .with(
                    "partners",
                    Arg::Pieces(need.usage().map_or(need.sees(), |usage| usage.sees)),
                );
            Reason { usage: need.usage(), ..reason }
        });
    });
}
