//! Adjacent lines lack a known total. Each region that meets them has a least and a most to give,
//! which bounds the share of another.

use super::ways::Common;
use crate::board::{CellMap, Cells, MAX_SIDE, Piece, Unit, UnitKind};
use crate::solver::{Arg, Position, Reason, Sink};

/// Beyond this many, a part of a region is taken to hold as many as it has cells.
const MOST_FITTED: u32 = 3;

#[derive(Clone, Copy, Default)]
struct Share {
    region: Unit,
    cells: Cells,
    lacking: u32,
    least: u32,
    most: u32,
}

struct Band {
    kind: UnitKind,
    lines: std::ops::RangeInclusive<usize>,
    cells: Cells,
    lacking: u32,
}

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    let Some(area) = grid.area_kind().filter(|_| position.rules.has_shares()) else { return };
    for entity in position.rationed() {
        let mut regions = [Share::default(); MAX_SIDE];
        for (index, &cells) in grid.areas().iter().enumerate() {
            let region = Unit::new(area, index);
            let (cells, lacking) =
                (cells & position.candidates[entity], position.lacking(region, entity));
            regions[index] = Share { region, cells, lacking, least: 0, most: 0 };
        }
        let mut closes = CellMap::filled(Cells::NONE);
        for cell in
            position.candidates[entity].into_iter().filter(|_| position.rules.quota(entity) > 1)
        {
            closes[cell] = position.closed_by(entity, cell)[entity];
        }
        for kind in [UnitKind::Row, UnitKind::Column] {
            let lacks = |line: usize| position.lacking(Unit::new(kind, line), entity);
            let mut spans = [0; MAX_SIDE];
            for cell in position.candidates[entity] {
                let [region, row, column] = grid.main_units(cell).map(Unit::index);
                spans[region] |= 1 << if kind == UnitKind::Row { row } else { column };
            }
            for first in (0..grid.side).filter(|&line| lacks(line) > 0) {
                let mut band = Band { kind, lines: first..=first, cells: Cells::NONE, lacking: 0 };
                // A step weighs its lines, and at least one region.
                for last in (first..grid.side).take(sink.most_cases() as usize - 1) {
                    band.lines = first..=last;
                    band.cells |= grid.cells_of(Unit::new(kind, last));
                    band.lacking += lacks(last);
                    if lacks(last) > 0
                        && (position.rules.quota(entity) > 1 || is_tight(&spans, &band))
                    {
                        weigh(position, entity, &band, &closes, &mut regions[..grid.side], sink);
                    }
                }
            }
        }
    }
}

/// With one to a region, something follows only if the regions that lie within the band, or those
/// that touch it, are just as many as it lacks. `spans` has each region's lines.
#[inline]
fn is_tight(spans: &[u16; MAX_SIDE], band: &Band) -> bool {
    let lines = ((2u32 << band.lines.end()) - (1 << band.lines.start())) as u16;
    let touching: u16 = spans.iter().map(|span| u16::from(span & lines != 0)).sum();
    let crossing: u16 =
        spans.iter().map(|span| u16::from((span & lines != 0) & (span & !lines != 0))).sum();
    crossing > 0 && [touching, touching - crossing].contains(&(band.lacking as u16))
}

/// Whether `count` of `cells` can be used together, given what each `closes`.
fn fits(closes: &CellMap<Cells>, cells: Cells, count: u32) -> bool {
    if count > MOST_FITTED {
        return cells.len() >= count;
    }
    let mut later = cells;
    cells.into_iter().any(|cell| {
        later -= Cells::of(cell);
        (later - closes[cell]).any()
            && (count == 2 || fits(closes, later - closes[cell], count - 1))
    })
}

fn weigh<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    band: &Band,
    closes: &CellMap<Cells>,
    shares: &mut [Share],
    sink: &mut impl Sink,
) {
    let room = |cells: Cells, most: u32| {
        most.min(1 + (2..=most).take_while(|&count| fits(closes, cells, count)).count() as u32)
    };
    let (mut least, mut most) = (0, 0);
    for share in shares.iter_mut() {
        let (inside, outside) = (share.cells & band.cells, share.cells - band.cells);
        (share.least, share.most) = match (inside.any(), outside.any()) {
            (false, _) => (0, 0),
            (true, false) => (share.lacking, share.lacking),
            (true, true) => {
                (share.lacking - room(outside, share.lacking), room(inside, share.lacking))
            }
        };
        (least, most) = (least + share.least, most + share.most);
    }
    if !(least..=most).contains(&band.lacking) {
        return;
    }
    for share in shares.iter().filter(|share| share.least < share.most) {
        let (others_most, others_least) = (most - share.most, least - share.least);
        if band.lacking > others_most + share.least {
            conclude(position, entity, band, shares, share, (true, others_most), sink);
        }
        if band.lacking < others_least + share.most {
            conclude(position, entity, band, shares, share, (false, others_least), sink);
        }
    }
}

/// The other regions give the band `others` at most, which keeps some of `share` inside it; or at
/// least, which keeps some outside.
fn conclude<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    band: &Band,
    shares: &[Share],
    share: &Share,
    (is_inside, others): (bool, u32),
    sink: &mut impl Sink,
) {
    let (grid, left) = (position.grid(), band.lacking - others);
    let (cells, missing) = if is_inside {
        (share.cells & band.cells, left)
    } else {
        (share.cells - band.cells, share.lacking - left)
    };
    let gives = |other: &&Share| {
        other.region != share.region && if is_inside { other.most > 0 } else { other.least > 0 }
    };
    let givers = || shares.iter().filter(gives).map(|other| other.region);
    let why = |key| {
        let regions: Cells =
            givers().chain([share.region]).map(|region| grid.cells_of(region)).collect();
        let looked_at = if is_inside { band.cells } else { regions - band.cells };
        Reason::new(key, if missing == share.lacking { band.cells } else { band.cells | cells })
            .with("entity", Arg::Piece(entity))
            .with(
                "units",
                Arg::Units(band.lines.clone().map(|line| Unit::new(band.kind, line)).collect()),
            )
            .with("total", Arg::lack(band.lacking, entity, band.cells))
            .with("other_units", Arg::Units(givers().collect()))
            .with("others", Arg::lack(others, entity, band.cells - grid.cells_of(share.region)))
            .with("unit", Arg::Unit(share.region))
            .with("count", Arg::lack(missing, entity, cells))
            .with("cells", Arg::Cells(cells))
            .ruling_out([entity], looked_at - position.candidates[entity])
            .counting(position.placed[entity] & (band.cells | regions))
    };
    let [whole, rules_out, places] = match is_inside {
        true => ["band_count.inside.all", "band_count.inside", "band_count.inside.place"],
        false => ["band_count.outside.all", "band_count.outside", "band_count.outside.place"],
    };
    // The lines and regions that are weighed.
    let cases = (band.lines.clone().count() + givers().count() + 1) as u32;
    if missing == share.lacking {
        sink.eliminate(entity, share.cells - cells, cases, || why(whole));
    } else {
        Common::conclude_from(
            position,
            (entity, cells, missing),
            cases,
            [rules_out, places],
            sink,
            why,
        );
    }
}
