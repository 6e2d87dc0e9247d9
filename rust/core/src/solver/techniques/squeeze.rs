//! A unit, or two adjacent lines, is covered by as many 2×2 blocks as it lacks entities that may not
//! touch. So each block holds exactly one.

use super::ways::Common;
use crate::board::{Cell, Cells, Piece, Unit, UnitKind};
use crate::solver::{Arg, Position, Reason, Sink};

const MOST_BLOCKS: u32 = 8;

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (rules, grid) = (position.rules, position.grid());
    for entity in
        position.rationed().filter(|&entity| rules.has_shares() && rules.keeps_apart(entity))
    {
        for &unit in &grid.units {
            squeeze(position, entity, &[unit], sink);
            if matches!(unit.kind(), UnitKind::Row | UnitKind::Column)
                && unit.index() + 1 < grid.side
            {
                squeeze(position, entity, &[unit, Unit::new(unit.kind(), unit.index() + 1)], sink);
            }
        }
    }
}

fn squeeze<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    units: &[Unit],
    sink: &mut impl Sink,
) {
    let area: Cells = units.iter().map(|&unit| position.grid().cells_of(unit)).collect();
    let lacks = || units.iter().map(|&unit| position.lacking(unit, entity));
    let (open, missing) = (area & position.candidates[entity], lacks().sum::<u32>());
    if !(2..=MOST_BLOCKS.min(sink.most_cases())).contains(&missing) || lacks().any(|lack| lack == 0)
    {
        return;
    }
    let mut seen = Vec::new();
    cover(open, open, missing, &mut Vec::new(), &mut |blocks| {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        blocks.iter().for_each(|&block| (once, twice) = (once | block, twice | once & block));
        // A cell of two blocks would serve both, and leave the total one short.
        for cells in blocks.iter().map(|&block| block - twice) {
            if cells.is_empty() || seen.contains(&cells) {
                continue;
            }
            seen.push(cells);
            let keys = ["squeeze", "squeeze.place"];
            Common::conclude_from(position, (entity, cells, 1), missing, keys, sink, |key| {
                let reason = Reason::new(key, open)
                    .with("entity", Arg::Piece(entity))
                    .with("units", Arg::Units(units.to_vec()))
                    .with("count", Arg::lack(missing, entity, area))
                    .with("blocks", Arg::Blocks(blocks.to_vec()))
                    .with("cells", Arg::Cells(cells))
                    .ruling_out([entity], area - open)
                    .counting(area & position.placed[entity]);
                Reason {
                    usage: position.rules.usage_between(
                        (entity, open),
                        (entity, open),
                        position.board,
                    ),
                    ..reason
                }
            });
        }
    });
}

/// Calls `visit` with each way to cover what is `left` of `open` by just `count` more `blocks`.
fn cover(
    open: Cells,
    left: Cells,
    count: u32,
    blocks: &mut Vec<Cells>,
    visit: &mut dyn FnMut(&[Cells]),
) {
    let Some(first) = left.first() else {
        return if count == 0 {
            visit(blocks)
        };
    };
    if keeps_apart_more_than(count, left) {
        return;
    }
    let choices = blocks_around(first).map(|block| block & open);
    for (index, &block) in choices.iter().enumerate() {
        let is_within = |other: &Cells| (block - *other).is_empty();
        if !choices[..index].iter().any(is_within)
            && !choices.iter().any(|other| is_within(other) && *other != block)
        {
            blocks.push(block);
            cover(open, left - block, count - 1, blocks, visit);
            blocks.pop();
        }
    }
}

fn blocks_around(cell: Cell) -> [Cells; 4] {
    let (own, (right, left)) = (Cells::of(cell), Cells::of(cell).each_side());
    let [(a, b), (c, d)] =
        [own | right, own | left].map(|pair| (pair | pair.each_end().0, pair | pair.each_end().1));
    [a, b, c, d]
}

/// Whether more than `count` of `cells` plainly need a block each.
fn keeps_apart_more_than(count: u32, mut cells: Cells) -> bool {
    for _ in 0..count {
        let Some(first) = cells.first().map(Cells::of) else { return false };
        let row = first | first.beside();
        cells -= row | row.each_end().0;
    }
    cells.any()
}
