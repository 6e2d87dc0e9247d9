//! Draws connected regions, and moves their borders.

use pawdoku_base::rule_file::{self, MAX_PLAIN_SIDE};
use pawdoku_base::work::Meter;

use super::{DRAWS, Ground, MAPS, Scenery, symmetric_maps};
use crate::board::{Board, Cell, Cells, Grid, Orbits, Unit};
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, Tier};

const PATIENCE: usize = 3;

/// The sizes that one attempt's regions keep to.
pub(super) struct Regions {
    smallest: u32,
    largest: u32,
    /// How unevenly regions grow; `None` where they all have one size.
    skew: Option<i32>,
    /// Trades of cells between regions of one size, before a solution is planted and after.
    trades: [usize; 2],
    orbits: Orbits,
    is_dense: bool,
    /// Whether a region means nothing but its quota of the one entity.
    foils_rivals: bool,
}

impl Scenery for Regions {
    fn draw(&self, ground: &mut Ground, tried: u32, random: &mut Random) -> Option<()> {
        let regions = self.map(&ground.rules.grid, tried, random)?;
        ground.rules.to_mut().grid.lay(&regions);
        ground.is_bare = false;
        // On a dense board a long search rarely ends well, and another map costs less.
        if self.is_dense {
            ground.nodes = ground.nodes * u64::from((tried + 4).min(MAPS)) / u64::from(MAPS);
        }
        Some(())
    }

    /// Trades cells that hold the same.
    fn settle(&self, rules: &mut Laid, full: &mut Board, random: &mut Random, _: &mut Meter) {
        let (all, taken) = (rules.grid.all, full.cells_of_any(rules.entities().collect()));
        for _ in 0..self.trades[1] {
            self.shift(&mut rules.to_mut().grid, all, full, taken, true, random);
        }
    }

    /// A dense board has givens enough.
    fn patience(&self) -> usize {
        if self.is_dense { 0 } else { PATIENCE }
    }

    fn foils_rivals(&self) -> bool {
        self.foils_rivals
    }

    /// Moves a cell to a neighbouring region, if a few draws find a move that leaves the map as it should be.
    fn nudge(
        &self,
        rules: &mut Laid,
        among: Cells,
        full: &mut Board,
        random: &mut Random,
        _: &mut Meter,
    ) -> bool {
        let taken = full.cells_of_any(rules.entities().collect());
        let grid = &mut rules.to_mut().grid;
        let borders = grid.regions().iter().map(|&region| region.neighbours() - region);
        let (among, trades) = (among & borders.collect(), self.smallest == self.largest);
        let draws = DRAWS.min(2 * among.len() as usize);
        (0..draws).any(|_| self.shift(grid, among, full, taken, trades, random))
    }
}

impl Regions {
    /// Published maps with one piece to a region mix tiny regions with a sprawling one; those with
    /// more are even.
    pub fn choose(plan: &Plan, random: &mut Random) -> Option<Self> {
        let (rules, orbits, is_dense) = (&plan.rules, plan.design.orbits, plan.rules.is_dense());
        if !rules.may_have_regions() || plan.design.keeps_layers {
            return None;
        }
        // Few maps with one solution are easy, and for those the techniques are the quicker guide.
        let foils_rivals = !rules.has_wide_counts()
            && rules.entities().len() == 1
            && plan.asked.tier != Some(Tier::Easy);
        // Entities without a quota mostly come several to a region.
        let load = rules.load().max(2 * usize::from(rules.has_free_entities()));
        let (side, load, cells) = (rules.grid.side as u32, load as u32, rules.grid.cells.len());
        if rules.file.layout.regions == rule_file::Regions::Jigsaw || is_dense {
            // Few large maps can be filled to the brim, so those are stirred around their solution.
            let is_bound = rules
                .by_count()
                .iter()
                .any(|family| family.scope.needs_areas() && family.numbers.is_none());
            let is_tight = rules.grid.side > MAX_PLAIN_SIDE && 2 * load > side && !is_bound;
            let trades = if is_tight { [0, 8 * cells] } else { [2 * cells, 0] };
            return Some(Self {
                smallest: side,
                largest: side,
                skew: None,
                trades,
                orbits,
                is_dense,
                foils_rivals,
            });
        }
        let (smallest, percent, skew) = match load {
            1 => ([1, 2, 2, 3, 3, 3, 4, 4][random.below(8)], 60, 3),
            _ => (2 * load - 1 + [0, 1, 1, 2, 2, 2][random.below(6)], 24, 2),
        };
        let smallest = smallest.min(side / 2).max(load);
        let largest = (cells as u32 * percent / 100).max(2 * side);
        let skew = (2 * load <= side).then_some(skew);
        Some(Self {
            smallest,
            largest,
            skew,
            trades: [2 * cells, 0],
            orbits,
            is_dense,
            foils_rivals,
        })
    }

    /// The more maps were `tried`, the larger its regions start.
    fn map(&self, grid: &Grid, tried: u32, random: &mut Random) -> Option<Vec<Cells>> {
        match self.skew {
            _ if !self.orbits.are_single() => (0..MAPS).find_map(|_| {
                symmetric_maps::draw(
                    grid,
                    self.orbits,
                    self.smallest..=self.largest,
                    self.skew,
                    random,
                )
            }),
            Some(skew) => self.grow(
                grid,
                self.smallest + (grid.side as u32 - self.smallest) * tried.pow(2) / MAPS.pow(2),
                skew,
                random,
            ),
            None => Some(self.even(grid, random)),
        }
    }

    /// Each region spreads from a cell of its own, at a pace of its own.
    fn grow(&self, grid: &Grid, start: u32, skew: i32, random: &mut Random) -> Option<Vec<Cells>> {
        let (mut free, mut regions) = (grid.all, Vec::with_capacity(grid.side));
        let spread = |region: &mut Cells, free: &mut Cells, random: &mut Random| {
            let choices = if region.any() { region.neighbours() & *free } else { *free };
            let cell =
                Cells::of(choices.random_cell(random).filter(|_| region.len() < self.largest)?);
            (*region, *free) = (*region | cell, *free - cell);
            Some(())
        };
        for _ in 0..grid.side {
            let mut region = Cells::NONE;
            (0..self.smallest).try_for_each(|_| spread(&mut region, &mut free, random))?;
            regions.push(region);
        }
        for _ in self.smallest..start {
            regions
                .iter_mut()
                .for_each(|region| spread(region, &mut free, random).unwrap_or_default());
        }
        let pace = |_| {
            let drawn = random.fraction();
            (0..skew).map(|_| drawn).product::<f64>() + 1e-3
        };
        let mut paces: Vec<_> = (0..grid.side).map(pace).collect();
        while free.any() {
            let mut drawn = random.fraction() * paces.iter().sum::<f64>();
            let index = paces.iter().position(|pace| {
                drawn -= pace;
                drawn < 0.0
            })?;
            if spread(&mut regions[index], &mut free, random).is_none() {
                paces[index] = 0.0;
            }
        }
        Some(regions)
    }

    /// Cuts a path that winds through bands of rows into equal parts, which then trade cells.
    fn even(&self, grid: &Grid, random: &mut Random) -> Vec<Cells> {
        let side = grid.side;
        let height = (2..=side.isqrt()).rfind(|&height| side.is_multiple_of(height));
        let mut regions = vec![Cells::NONE; side];
        for &cell in &grid.cells {
            let (row, column) = (cell.row(), cell.column());
            // A side with no factor has bands of two rows, after one row alone.
            let (height, top) = match height {
                Some(height) => (height, row / height * height),
                None if row == 0 => (1, 0),
                None => (2, (row - 1) / 2 * 2 + 1),
            };
            regions[top + (column * height + row - top) / side] |= Cells::of(cell);
        }
        let mut grid = grid.clone();
        grid.lay(&regions);
        for _ in 0..self.trades[0] {
            let all = grid.all;
            self.shift(&mut grid, all, &Board::BLANK, Cells::NONE, true, random);
        }
        grid.regions().to_vec()
    }

    /// With `trades`, a cell that holds the same goes the other way.
    fn shift(
        &self,
        grid: &mut Grid,
        among: Cells,
        full: &Board,
        taken: Cells,
        trades: bool,
        random: &mut Random,
    ) -> bool {
        let mut shift = || {
            let region = |cell: Cell| -> Unit { grid.main_units(cell)[0] };
            let cell = (if trades { among } else { among - taken }).random_cell(random)?;
            let (from, mut moved) = (region(cell), Cells::of(cell));
            let to = region(
                ((moved.neighbours() & grid.all) - grid.cells_of(from)).random_cell(random)?,
            );
            if trades {
                let entity = taken.contains(cell).then(|| full.piece_at(cell)).flatten();
                let alike = entity.map_or(grid.all - taken, |entity| full.cells_of(entity));
                let border = (grid.cells_of(from) - moved).neighbours() & grid.cells_of(to);
                moved |= Cells::of((border & alike).random_cell(random)?);
            } else {
                // What the cell would cut off from the region's entities goes with it.
                let own = grid.cells_of(from);
                moved = own - (own - moved).reached_from(taken);
            }
            let changed = [from, to].map(|unit| grid.cells_of(unit) ^ moved);
            let is_fine = |cells: &Cells| {
                (trades || (self.smallest..=self.largest).contains(&cells.len()))
                    && cells.is_connected()
            };
            changed.iter().all(is_fine).then_some(([from, to], changed))
        };
        let Some((units, changed)) = shift() else { return false };
        if self.orbits.are_single() {
            grid.set_regions(units.into_iter().zip(changed));
            return true;
        }
        let before = grid.regions().to_vec();
        let after = symmetric_maps::moved(&before, self.orbits, units.map(Unit::index), changed);
        let holds_the_same = |(&old, &new): (&Cells, &Cells)| {
            let left = ((old - new) & taken).into_iter().map(|cell| full.piece_at(cell));
            let came = ((new - old) & taken).into_iter().map(|cell| full.piece_at(cell));
            (self.smallest..=self.largest).contains(&new.len()) && left.eq(came)
        };
        let after = after.filter(|after| before.iter().zip(after).all(holds_the_same));
        after.inspect(|after| grid.lay(after)).is_some()
    }
}
