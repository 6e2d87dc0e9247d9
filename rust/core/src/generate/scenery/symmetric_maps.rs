//! Maps of regions whose borders have a symmetry.

use std::ops::RangeInclusive;

use pawdoku_base::generation::Pattern;

use crate::board::{Cell, Cells, Grid, Orbits};
use crate::random::Random;

/// Moves tried for each cell, to bring the regions to their sizes.
const BALANCING: usize = 24;

/// A map whose regions have the `sizes`, or `None` if this try fails. They grow at paces that differ
/// by `skew`, or else alike.
pub(super) fn draw(
    grid: &Grid,
    orbits: Orbits,
    sizes: RangeInclusive<u32>,
    skew: Option<i32>,
    random: &mut Random,
) -> Option<Vec<Cells>> {
    let mut regions = own_images(orbits, random);
    let mut free = grid.all - regions.iter().copied().collect();
    while regions.len() < grid.side {
        let seed = Cells::of(free.random_cell(random)?);
        regions.extend(orbits.images(seed));
        free -= orbits.through(seed);
    }
    let mut pace = |_| (0..skew.unwrap_or(0)).map(|_| random.fraction()).product::<f64>() + 0.02;
    let paces = Vec::from_iter((0..grid.side).map(&mut pace));
    // Every pace is above zero, and some region borders on a free cell.
    while free.any() {
        let grower = random.below(grid.side);
        let cell = (regions[grower].neighbours() & free).random_cell(random);
        let Some(cell) = cell.filter(|_| random.fraction() < paces[grower]) else { continue };
        for (region, cell) in orbits.images(regions[grower]).zip(orbits.images(Cells::of(cell))) {
            *regions.iter_mut().find(|own| (**own & region).any())? |= cell;
            free -= cell;
        }
    }
    balance(grid, orbits, regions, sizes, random)
}

/// The starts of the regions that are their own images: they cover a mirror's axis, or a turn's centre.
fn own_images(orbits: Orbits, random: &mut Random) -> Vec<Cells> {
    let (side, middle) = (orbits.side, (orbits.side - 1) / 2);
    let column = |row: usize| if orbits.pattern == Some(Pattern::Mirror) { middle } else { row };
    if matches!(orbits.pattern, Some(Pattern::HalfTurn | Pattern::QuarterTurn)) {
        return vec![Cells::of(Cell::at(middle, middle)); side % 2];
    }
    let count = 2 - side % 2 + 2 * random.below(side / 3);
    let mut regions: Vec<Cells> = Vec::with_capacity(side);
    for row in 0..side {
        let cell = Cells::of(Cell::at(row, column(row)));
        let starts_anew = random.below(side - row) < count - regions.len();
        match regions.last_mut() {
            // The cell above joins two cells of a diagonal.
            Some(last) if !starts_anew => {
                *last |= orbits.through(cell | Cells::of(Cell::at(row - 1, column(row))));
            }
            _ => regions.push(orbits.through(cell)),
        }
    }
    regions
}

fn balance(
    grid: &Grid,
    orbits: Orbits,
    mut regions: Vec<Cells>,
    sizes: RangeInclusive<u32>,
    random: &mut Random,
) -> Option<Vec<Cells>> {
    let misfit = |regions: &[Cells]| -> u32 {
        let off = |size: u32| size.abs_diff(size.clamp(*sizes.start(), *sizes.end()));
        regions.iter().map(|region| off(region.len()).pow(2)).sum()
    };
    for _ in 0..BALANCING * grid.cells.len() {
        if misfit(&regions) == 0 {
            return Some(regions);
        }
        let to = random.below(grid.side);
        let cell = ((regions[to].neighbours() & grid.all) - regions[to]).random_cell(random)?;
        let from = regions.iter().position(|region| region.contains(cell))?;
        let changed = [from, to].map(|index| regions[index] ^ Cells::of(cell));
        if let Some(after) = moved(&regions, orbits, [from, to], changed)
            && misfit(&after) <= misfit(&regions)
        {
            regions = after;
        }
    }
    None
}

/// The map after the `pair` of regions has `changed`, and so has each image of the pair; `None`
/// unless that leaves a symmetric map of connected regions.
pub(super) fn moved(
    before: &[Cells],
    orbits: Orbits,
    pair: [usize; 2],
    changed: [Cells; 2],
) -> Option<Vec<Cells>> {
    let mut after = before.to_vec();
    for (index, new) in pair.into_iter().zip(changed) {
        for (old, gained) in orbits.images(before[index]).zip(orbits.images(new - before[index])) {
            after.iter_mut().for_each(|region| *region -= gained);
            after[before.iter().position(|&region| region == old)?] |= gained;
        }
    }
    let is_whole = |(old, new): (&Cells, &Cells)| old == new || (new.any() && new.is_connected());
    (before.iter().zip(&after).all(is_whole) && orbits.permute(&after)).then_some(after)
}
