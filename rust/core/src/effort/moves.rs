//! The moves on offer in a position, each with its rate of being spotted.

use std::ops::Range;

use super::singles::Singles;
use super::spotter::{Single, Spotted, Spotter};
use crate::board::{Cell, Cells, IndexSet, MAX_CELLS, Piece, Unit};
use crate::random::Random;
use crate::rules::{Rules, Technique, Tier};
use crate::solver::techniques::last_cells::{of_areas, of_lines};
use crate::solver::techniques::tight_counts;
use crate::solver::{Knowledge, Position};

/// Keeps a technique of weight 0 from an endless rate.
const LEAST_WEIGHT: f64 = 0.01;
/// For each count of open cells.
const POSITIONS_KEPT: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub places: bool,
    pub entities: IndexSet,
    pub cells: Cells,
    /// The sum of the rates of this move and those before it.
    rates_so_far: f64,
}

/// What the player is looking at.
pub(super) struct Attention {
    /// The cells of each unit that are not written yet.
    pub open_in: [u16; Unit::SLOTS],
    pub last_entities: IndexSet,
    pub last_units: Cells,
}

impl Default for Attention {
    fn default() -> Self {
        Self {
            open_in: [0; Unit::SLOTS],
            last_entities: IndexSet::default(),
            last_units: Cells::NONE,
        }
    }
}

pub(super) struct Moves<'a, const N: usize> {
    rules: &'a Rules,
    pub attention: Attention,
    pub total_rate: f64,
    /// Whether all the moves listed take going through ways.
    pub are_weighed: bool,
    list: Vec<Move>,
    spotted: Vec<Spotted>,
    /// Runs meet the same positions again and again. For each count of open cells: some of those, and
    /// where their moves are in `spotted`.
    met: Vec<Vec<(Knowledge<N>, Range<usize>)>>,
    singles: [Singles; N],
    /// The rates of the six kinds of [`Singles`].
    single_rates: [f64; 6],
    /// The other techniques and their rates.
    easy: Vec<(Technique, f64)>,
    harder: Vec<(Technique, f64)>,
}

impl<'a, const N: usize> Moves<'a, N> {
    pub fn new(rules: &'a Rules) -> Self {
        use Technique::{BoxSingle, Intersection, LineSingle, NakedSingle};
        let player = &rules.file.player;
        let rate = |technique, readiness: f64| match rules.setting(technique) {
            setting if setting.enabled => readiness / setting.weight.max(LEAST_WEIGHT),
            _ => 0.0,
        };
        let own_rate = |technique| match technique {
            BoxSingle => rate(technique, 1.0),
            LineSingle => rate(technique, player.line_single),
            NakedSingle if !rules.is_either_or() => rate(technique, player.naked_single),
            _ => rate(technique, player.deduction),
        };
        let is_easy = |technique| rules.setting(technique).tier == Tier::Easy;
        let plain = [BoxSingle, LineSingle, LineSingle]
            .map(|single| if is_easy(single) { own_rate(single) } else { 0.0 });
        // Nobody looks for what an intersection implies while a simpler technique is untried.
        let mut up_to_it =
            rules.techniques().iter().take_while(|&&technique| technique != Intersection);
        let looks = up_to_it.all(|&technique| is_easy(technique));
        let implied = plain.map(|plain| {
            if plain > 0.0 && looks { rate(Intersection, player.implied_single) } else { 0.0 }
        });
        let rated = rules.techniques().iter().map(|&technique| (technique, own_rate(technique)));
        let (mut easy, harder): (Vec<_>, _) = rated.partition(|&(technique, _)| is_easy(technique));
        easy.retain(|&(technique, _)| !matches!(technique, BoxSingle | LineSingle));
        Self {
            rules,
            attention: Attention::default(),
            total_rate: 0.0,
            are_weighed: false,
            list: Vec::with_capacity(MAX_CELLS),
            spotted: Vec::new(),
            met: vec![Vec::new(); rules.grid.cells.len() + 1],
            singles: [Singles::default(); N],
            single_rates: std::array::from_fn(|kind| [plain, implied][kind / 3][kind % 3]),
            easy,
            harder,
        }
    }

    /// Lists every easy move or, if there is none, the instances of the first harder technique
    /// that has any.
    pub fn list(&mut self, position: &Position<N>) {
        self.list.clear();
        (self.total_rate, self.are_weighed) = (0.0, true);
        let shelf = position.open().len() as usize;
        let is_here = |(known, _): &(Knowledge<N>, _)| {
            known.candidates == position.candidates && known.placed == position.placed
        };
        if let Some((_, moves)) = self.met[shelf].iter().find(|met| is_here(met)) {
            return moves.clone().for_each(|index| self.weigh(self.spotted[index]));
        }
        let start = self.spotted.len();
        for entity in position.entities() {
            self.spot_singles(entity, position);
        }
        for (rate, is_meant) in
            [(self.single_rates[0], of_areas as fn(_) -> _), (self.single_rates[1], of_lines)]
        {
            if rate > 0.0 && self.rules.has_wide_counts() {
                tight_counts::find(position, is_meant, &mut Spotter::new(rate, &mut self.spotted));
            }
        }
        for &rated in &self.easy {
            Spotter::find(rated, position, &mut self.spotted);
        }
        let stalls = self.spotted.len() == start;
        for &rated in &self.harder {
            if self.spotted.len() == start {
                Spotter::find(rated, position, &mut self.spotted);
            }
        }
        let moves = start..self.spotted.len();
        moves.clone().for_each(|index| self.weigh(self.spotted[index]));
        // With many entities there are so many orders that runs meet only where they stall.
        if (stalls || position.entities().len() <= 2) && self.met[shelf].len() < POSITIONS_KEPT {
            self.met[shelf].push((position.knowledge(), moves));
        } else {
            self.spotted.truncate(start);
        }
    }

    /// One of the moves listed, at random by rate.
    #[inline]
    pub fn draw(&self, random: &mut Random) -> Option<Move> {
        let drawn = random.fraction() * self.total_rate;
        let passed = self.list.iter().filter(|offered| offered.rates_so_far <= drawn).count();
        self.list.get(passed).or(self.list.last()).copied()
    }

    #[inline]
    fn spot_singles(&mut self, entity: Piece, position: &Position<N>) {
        let singles = self.singles[entity].update(position, entity);
        let (entities, rate) =
            (IndexSet::of(entity), self.rules.curves.entity_fill[singles.candidate_count]);
        for cell in singles.all {
            let is_seen =
                |kind: usize| singles.kinds[kind].contains(cell) & (self.single_rates[kind] > 0.0);
            let kinds = (0..6).map(|kind| u8::from(is_seen(kind)) << kind).sum();
            if kinds > 0 {
                let single = Some(Single::Hidden(cell, kinds));
                self.spotted.push(Spotted {
                    places: true,
                    entities,
                    cells: Cells::of(cell),
                    rate,
                    single,
                    is_weighed: false,
                });
            }
        }
    }

    /// For each unit of `cell`: the fuller it is, the more its last cells stand out.
    #[inline]
    fn by_fill(&self, cell: Cell) -> [f64; 3] {
        let open_in = |unit: Unit| usize::from(self.attention.open_in[unit.slot()]);
        self.rules.grid.main_units(cell).map(|unit| self.rules.curves.unit_fill[open_in(unit)])
    }

    #[inline]
    fn weigh(&mut self, Spotted { places, entities, cells, rate, single, is_weighed }: Spotted) {
        self.are_weighed &= is_weighed;
        let ease = match single {
            None => 1.0,
            Some(Single::Naked(cell)) => self.by_fill(cell).iter().map(|ease| ease * ease).sum(),
            Some(Single::Hidden(cell, kinds)) => {
                let by_fill = self.by_fill(cell);
                let way = |kind: usize| {
                    f64::from(kinds >> kind & 1) * self.single_rates[kind] * by_fill[kind % 3]
                };
                (0..6).map(way).sum()
            }
        };
        self.offer(places, entities, cells, rate * ease);
    }

    #[inline]
    fn offer(&mut self, places: bool, entities: IndexSet, cells: Cells, rate: f64) {
        let player = &self.rules.file.player;
        let stays = usize::from(entities.0 & self.attention.last_entities.0 != 0);
        let is_near = usize::from((cells & self.attention.last_units).any());
        self.total_rate += rate * [1.0, player.same_entity][stays] * [1.0, player.near][is_near];
        self.list.push(Move { places, entities, cells, rates_so_far: self.total_rate });
    }
}
