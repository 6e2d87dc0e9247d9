//! Rule sets, compiled into masks.

mod check;
mod faults;
mod reach;
mod usage;
mod uses;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::Curves;
use pawdoku_base::rule_file::symbols::Symbols;
pub(crate) use pawdoku_base::rule_file::{
    Kind, ReachName, Rule, RuleFile, Setting, Technique, Tier,
};

use crate::board::{Board, Cells, Grid, IndexSet, MAX_SIDE, Offset, PLAIN, Piece};
use crate::identity::{self, Canonical, Symmetry};
pub use faults::{Breach, Fault};
pub(crate) use reach::Reach;
pub(crate) use usage::{Side, Usage};

/// Where a piece forbids another.
#[derive(Clone, Debug)]
pub(crate) struct Ban {
    pub piece: Piece,
    pub reach: Reach,
}

/// A lower or an upper bound on how many pieces one piece sees.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub each: Piece,
    pub entities: IndexSet,
    pub clues: IndexSet,
    pub offsets: Vec<Offset>,
    pub reach: Reach,
    pub count: u32,
}

impl Bound {
    pub fn sees(&self) -> IndexSet {
        IndexSet(self.entities.0 | self.clues.0)
    }
}

/// A rule file, compiled for each side when that is first met.
pub struct RuleSet {
    pub file: Arc<RuleFile>,
    by_side: [OnceLock<Box<Rules>>; MAX_SIDE + 1],
}

/// The rules of one puzzle: those of its side, or a copy that has its regions.
pub type Laid<'a> = Cow<'a, Box<Rules>>;

impl RuleSet {
    pub fn new(file: Arc<RuleFile>) -> Self {
        assert!(!PLAIN || file.layout.is_plain(), "this build takes plain boards only");
        Self { file, by_side: Default::default() }
    }

    /// `side` is one that the layout has room on. No regions are laid.
    pub fn at(&self, side: usize) -> Laid<'_> {
        Cow::Borrowed(
            self.by_side[side].get_or_init(|| Box::new(Rules::new(self.file.clone(), side))),
        )
    }

    /// At the rule file's own side.
    pub fn usual(&self) -> Laid<'_> {
        self.at(self.file.layout.side)
    }
}

/// The rules on one grid. All but the grid is shared, so a copy for other regions costs little.
#[derive(Clone, Debug)]
pub struct Rules {
    pub file: Arc<RuleFile>,
    pub grid: Grid,
    entity_count: usize,
    /// For each piece, where it forbids entities; each rule is read both ways.
    pub(crate) entity_bans: Arc<[Vec<Ban>]>,
    /// For each piece, where it forbids clues.
    pub(crate) clue_bans: Arc<[Vec<Ban>]>,
    /// Lower bounds.
    pub(crate) needs: Arc<[Bound]>,
    /// Upper bounds above zero.
    pub(crate) caps: Arc<[Bound]>,
    symmetries: Arc<[Symmetry]>,
    pub(crate) curves: Arc<Curves>,
    /// The same game with its pieces in the order of their labels, unless they already are.
    relabelled: Option<Arc<Rules>>,
    order: Vec<Technique>,
    /// For each tier: how many of `order` it allows, and whether those are monotone.
    tiers: [(usize, bool); 3],
    pub(crate) symbols: Symbols,
}

impl Rules {
    fn new(file: Arc<RuleFile>, side: usize) -> Self {
        let grid = Grid::new(&file.layout, side);
        let (mut entity_bans, mut needs, mut caps) =
            (vec![Vec::new(); file.pieces.len()], Vec::new(), Vec::new());
        let mut clue_bans = entity_bans.clone();
        for &Relation { each, sees, ref offsets, at_least, at_most } in &file.roles.relations {
            let reach = Reach::new(&grid, offsets);
            if let (Some(0), Some(piece)) = (at_most, sees.only()) {
                let bans = if piece < file.entities { &mut entity_bans } else { &mut clue_bans };
                bans[each].push(Ban { piece, reach });
                continue;
            }
            let entities: IndexSet = sees.iter().filter(|&piece| piece < file.entities).collect();
            let clues = IndexSet(sees.0 & !entities.0);
            let bound = |count| Bound {
                each,
                entities,
                clues,
                offsets: offsets.clone(),
                reach: reach.clone(),
                count,
            };
            needs.extend((at_least > 0).then(|| bound(at_least)));
            caps.extend(at_most.map(bound));
        }
        let mut rules = Self {
            entity_count: file.entities,
            entity_bans: entity_bans.into(),
            clue_bans: clue_bans.into(),
            needs: needs.into(),
            caps: caps.into(),
            symmetries: Symmetry::all(&file.roles, &grid).into(),
            curves: Curves::new(&file.player).into(),
            relabelled: file.by_label().map(|file| Arc::new(Self::new(file.into(), side))),
            order: Vec::new(),
            tiers: Default::default(),
            symbols: Symbols::new(&file.pieces),
            grid,
            file,
        };
        let usable =
            |&technique: &Technique| rules.setting(technique).enabled && rules.applies(technique);
        let mut order: Vec<_> = Technique::ALL.into_iter().filter(usable).collect();
        order.sort_by_key(|&technique| rules.setting(technique).tier);
        rules.tiers = Tier::ALL.map(|tier| {
            let count = order.partition_point(|&technique| rules.setting(technique).tier <= tier);
            (count, rules.have_simpler_cases(&order[..count]))
        });
        rules.order = order;
        rules
    }

    pub fn canonical(&self, board: &Board) -> Canonical<'_> {
        Canonical::new(&self.file.roles, &self.symmetries, &self.grid, board)
    }

    /// The board's form under each symmetry, for comparing boards cell by cell.
    pub fn images(&self, board: &Board) -> Vec<Vec<u8>> {
        identity::images(&self.file.roles, &self.symmetries, &self.grid, board)
    }

    /// Runs `work` with the rules that a canonical form is played by, whatever order the file lists
    /// its pieces in.
    pub(crate) fn for_canonical<T>(
        &self,
        canonical: &Canonical,
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        let rules = self.relabelled.as_deref().unwrap_or(self);
        match &canonical.regions()[..] {
            [] => work(rules),
            regions => work(&rules.with_regions(regions)),
        }
    }

    pub(crate) fn with_regions(&self, regions: &[Cells]) -> Box<Self> {
        let mut rules = Box::new(self.clone());
        rules.grid.lay(regions);
        rules
    }

    #[inline]
    pub fn entities(&self) -> Range<Piece> {
        0..self.entity_count
    }

    #[inline]
    pub fn clues(&self) -> Range<Piece> {
        self.entity_count..self.file.pieces.len()
    }

    #[inline]
    pub fn is_entity(&self, piece: Piece) -> bool {
        piece < self.entity_count
    }

    /// How many entities a unit holds in all.
    #[inline]
    pub(crate) fn load(&self) -> usize {
        self.entity_count * self.grid.quota() as usize
    }

    /// Whether entities fill every cell, as in classic sudoku.
    #[inline]
    pub(crate) fn is_dense(&self) -> bool {
        self.load() == self.grid.side
    }

    pub fn setting(&self, technique: Technique) -> Setting {
        self.file.techniques[technique as usize]
    }

    /// The enabled techniques that these rules give a use, in the order of trying.
    pub fn techniques(&self) -> &[Technique] {
        &self.order
    }
}

/// The entities that a state with room for `N` holds; a constant for the small sizes.
#[inline]
pub(crate) fn entities_of<const N: usize>(rules: &Rules) -> Range<Piece> {
    0..if N <= 2 { N } else { rules.entity_count.min(N) }
}

/// Evaluates an expression with the constant `$n` set to the state size that fits the rules.
macro_rules! sized {
    ($rules:expr, $n:ident => $body:expr) => {
        match $rules.file.entities {
            // Each size is another copy of the solver, and WebAssembly is downloaded.
            #[cfg(not(target_family = "wasm"))]
            1 => {
                const $n: usize = 1;
                $body
            }
            #[cfg(feature = "plain")]
            2 => {
                const $n: usize = 2;
                $body
            }
            _ => {
                const $n: usize = $crate::board::MAX_SIDE;
                $body
            }
        }
    };
}
pub(crate) use sized;
