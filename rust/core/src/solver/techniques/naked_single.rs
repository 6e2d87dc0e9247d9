//! A cell that must be taken has one entity left.

use super::last_cells::singles;
use crate::board::{Cell, Cells, Piece};
use crate::rules::{Family, Guard};
use crate::solver::taken::{self, Proof};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    // With two entities, such a cell in a full unit leaves a hidden single, so counting can wait.
    let has_single =
        |entity| singles(position, entity, position.candidates[entity]) != [Cells::NONE; 3];
    let is_two_each =
        N <= 2 && position.rules.one_each().is_some() && !position.rules.has_wide_counts();
    let may_count = !is_two_each && N > 1 || position.entities().any(has_single);
    let taken = if may_count { taken::cells(position) } else { taken::needed_by_a_piece(position) };
    let forced = taken & position.with_one_candidate();
    for entity in position.entities() {
        sink.place(entity, forced & position.candidates[entity], 1, |cell| {
            let proof = Proof::of(position, cell);
            let (key, sources) = match proof {
                Proof::NoCellStaysEmpty => ("naked_single", Cells::of(cell)),
                Proof::FullUnit(unit) => ("naked_single.unit", grid.cells_of(unit)),
                Proof::Needed(lack) => ("naked_single.partner", lack.sources()),
                Proof::NeverEmpty(..) => ("naked_single.needed", Cells::of(cell)),
            };
            let others = position.entities().filter(|&other| other != entity);
            let mut reason = Reason::new(key, sources).with("entity", Arg::Piece(entity));
            if position.rules.is_either_or() {
                reason = by_the_other(position, 1 - entity, cell, reason);
            }
            proof.support(position, reason.ruling_out(others, Cells::of(cell)))
        });
    }
}

/// With two entities, players say which rule keeps the `other` out of `cell`.
#[cold]
fn by_the_other<const N: usize>(
    position: &Position<N>,
    other: Piece,
    cell: Cell,
    reason: Reason,
) -> Reason {
    let mut with = *position;
    with.placed[other] |= Cells::of(cell);
    let (before, after) = (position.outlook(), with.outlook());
    let is_direct = |family: &&Family| family.is_between_pieces && family.is_direct();
    let mut families = position.rules.families.of_rules.iter().filter(is_direct);
    let broken = families
        .find_map(|family| Some((family, (after.broken(family) - before.broken(family)).first()?)));
    let Some((family, holder)) = broken else { return reason };
    let seen = (position.sight(family).around(holder) & after.seen(family)) | Cells::of(holder);
    let is_in_line =
        seen.rows_held().is_power_of_two() || seen.whole_columns().row_bits(0).is_power_of_two();
    let is_of_one_kind =
        family.guard == Guard::Entity(other) && family.sees().only() == Some(other);
    let reason = Reason { sources: seen, ..reason.counting(seen).with("other", Arg::Piece(other)) };
    match is_of_one_kind && is_in_line && seen.is_connected() {
        true => Reason {
            key: "naked_single.run",
            usage: family.usage(),
            ..reason.with("length", Arg::Count(seen.len()))
        },
        false => Reason { key: "naked_single.rule", ..reason.citing(family) },
    }
}
