//! Rule sets in the one form that the rest of the engine reads.
//!
//! `lowering` turns a rule file into families of counts (`family`, `scope`), and a `matching` for
//! partners of one's own. The `planner` gives them kernels, such as `units`. An `outlook` tells how they
//! stand on an unfinished board, and `numbers` what a solution would show. `check` and `faults` judge a
//! board by them. `uses` says which
//! techniques they allow, and `usage` leads from a family back to its rule, for sentences.

mod check;
mod family;
mod faults;
mod lowering;
mod matching;
mod numbers;
mod outlook;
mod planner;
mod scope;
mod units;
mod usage;
mod uses;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pawdoku_base::rule_file::symbols::Symbols;
use pawdoku_base::rule_file::{Cast, Curves};
pub(crate) use pawdoku_base::rule_file::{
    Clause, Kind, ReachName, Rule, RuleFile, Setting, Technique, Tier,
};

use crate::board::{Board, Cell, Cells, Grid, IndexSet, MAX_SIDE, Piece, Unit};
use crate::identity::{self, Canonical, Symmetry};
use crate::random::Random;
use crate::sorting::sort_by_key;
pub(crate) use family::{Family, Guard, Origin, Side};
pub use faults::{Breach, Fault};
use lowering::Families;
pub(crate) use matching::{Matching, Suitor};
pub(crate) use outlook::Outlook;
use planner::Plan;
pub(crate) use planner::{Propagation, TALLIES, sized};
pub(crate) use scope::{Scope, Sight};
pub(crate) use units::Units;
pub(crate) use usage::Usage;

/// A rule file, compiled for each side when that is first met.
pub struct RuleSet {
    pub file: Arc<RuleFile>,
    pub(crate) has_entries: bool,
    by_side: [OnceLock<Box<Rules>>; MAX_SIDE + 1],
}

/// The rules of one puzzle: those of its side, or a copy that has its regions.
pub type Laid<'a> = Cow<'a, Box<Rules>>;

impl RuleSet {
    pub fn new(file: Arc<RuleFile>) -> Self {
        Self { has_entries: file.has_entries(), file, by_side: Default::default() }
    }

    /// `side` is one that the layout has room on. No regions are laid.
    pub fn at(&self, side: usize) -> Laid<'_> {
        Cow::Borrowed(self.by_side[side].get_or_init(|| Rules::new(self.file.clone(), side, true)))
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
    pub cast: Cast,
    pub(crate) families: Arc<Families>,
    pub(crate) plan: Plan,
    one_by_one: Arc<OneByOne>,
    symmetries: Arc<[Symmetry]>,
    pub(crate) curves: Arc<Curves>,
    /// The same game with its pieces in the order of their labels, unless they already are.
    relabelled: Option<Arc<Rules>>,
    order: Vec<Technique>,
    /// For each tier: how many of `order` it allows, and whether those are monotone.
    tiers: [(usize, bool); 3],
    pub(crate) symbols: Symbols,
}

/// What concerns the file's single rules. Each part is lowered when it is first asked for.
#[derive(Debug)]
struct OneByOne {
    /// To name the one that is broken.
    as_written: OnceLock<Vec<faults::Written>>,
    without: Box<[OnceLock<Option<Box<Rules>>>]>,
}

impl Rules {
    /// Only tests go without kernels.
    pub(crate) fn new(file: Arc<RuleFile>, side: usize, with_kernels: bool) -> Box<Self> {
        let (grid, cast) = (Grid::new(&file.layout, side), file.cast);
        let families = Arc::new(Families::of(&file, &grid));
        let relabelled = file.by_label().map(|file| Self::new(file.into(), side, with_kernels));
        let mut rules = Box::new(Self {
            cast,
            plan: Plan::new(&families, &file, &grid, with_kernels),
            families,
            one_by_one: Arc::new(OneByOne {
                as_written: OnceLock::new(),
                without: file.rules.iter().map(|_| OnceLock::new()).collect(),
            }),
            symmetries: Symmetry::all(&file, &grid).into(),
            curves: Curves::new(&file.player).into(),
            relabelled: relabelled.map(Arc::from),
            order: Vec::new(),
            tiers: Default::default(),
            symbols: Symbols::new(&file.pieces, cast.standing()),
            grid,
            file,
        });
        let usable =
            |&technique: &Technique| rules.setting(technique).enabled && rules.applies(technique);
        let mut order: Vec<_> = Technique::ALL.into_iter().filter(usable).collect();
        sort_by_key(&mut order, |&technique| rules.setting(technique).tier);
        rules.tiers = Tier::ALL.map(|tier| {
            let count = order.partition_point(|&technique| rules.setting(technique).tier <= tier);
            (count, rules.have_simpler_cases(&order[..count]))
        });
        rules.order = order;
        rules
    }

    /// A board, and any regions, under one of the rules' symmetries at random.
    pub(crate) fn random_image(&self, board: &Board, random: &mut Random) -> (Board, Vec<Cells>) {
        identity::random_image(&self.symmetries, &self.grid, self.cast, board, random)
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

    /// The same game on the same regions, less one of the file's rules, if that is a game.
    pub(crate) fn without_rule(&self, index: usize) -> Option<Laid<'_>> {
        let lower = || Some(Self::new(self.file.without_rule(index)?.into(), self.grid.side, true));
        let eased = self.one_by_one.without[index].get_or_init(lower).as_ref()?;
        Some(match self.grid.regions() {
            [] => Cow::Borrowed(eased),
            regions => Cow::Owned(eased.with_regions(regions)),
        })
    }

    #[inline]
    pub fn entities(&self) -> Range<Piece> {
        self.cast.entities()
    }

    #[inline]
    pub fn clues(&self) -> Range<Piece> {
        self.cast.clues()
    }

    #[inline]
    pub fn terrain(&self) -> Range<Piece> {
        self.cast.terrain()
    }

    /// The entities that units hold a number of.
    #[inline]
    pub(crate) fn rationed(&self) -> impl Iterator<Item = Piece> + Clone {
        self.entities().filter(|&entity| self.has_quota(entity))
    }

    /// For a layer of marks, the other cell beside the edge that `cell` names.
    pub(crate) fn across(&self, layer: Piece, cell: Cell) -> Option<Cell> {
        let way = if self.cast.marks().contains(&layer) { (0, 1) } else { (1, 0) };
        self.grid.step(cell, way).filter(|_| self.cast.edges().contains(&layer))
    }

    /// The layers of the clues and marks at which some sight ends.
    pub(crate) fn blockers(&self) -> IndexSet {
        let blockers = self.families.of_rules.iter().map(|family| family.scope.blocked_by);
        blockers.fold(IndexSet::default(), |all, more| all | more)
    }

    /// The clues, terrain and marks of which one more can mend a broken rule, and so undo a deduction.
    pub(crate) fn remedies(&self) -> IndexSet {
        self.plan.remedies
    }

    #[inline]
    pub fn is_entity(&self, piece: Piece) -> bool {
        piece < self.entities().end
    }

    /// How many more of `entity` a unit needs, beside those `placed`.
    #[inline]
    pub(crate) fn lacking(&self, unit: Unit, entity: Piece, placed: Cells) -> u32 {
        let held = placed & self.grid.cells_of(unit);
        match self.quota(entity) {
            1 => held.is_empty().into(),
            2 => 2 * u32::from(held.is_empty()) + u32::from(held.is_single()),
            quota => quota.saturating_sub(held.len()),
        }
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
    0..if N <= 2 { N } else { rules.entities().end.min(N) }
}
