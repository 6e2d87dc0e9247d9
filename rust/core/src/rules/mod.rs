//! Rule sets, compiled into masks.

mod bound;
mod check;
mod faults;
mod reach;
mod usage;
mod uses;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pawdoku_base::rule_file::symbols::Symbols;
use pawdoku_base::rule_file::{Cast, Curves, HERE};
pub(crate) use pawdoku_base::rule_file::{
    Clause, Kind, ReachName, Rule, RuleFile, Setting, Technique, Tier,
};

use crate::board::{Board, Cells, Grid, IndexSet, MAX_SIDE, PLAIN, Piece};
use crate::identity::{self, Canonical, Symmetry};
use crate::random::Random;
use crate::sorting::sort_by_key;
pub(crate) use bound::{Ban, Bound, Side};
pub use faults::{Breach, Fault};
pub(crate) use reach::Reach;
pub(crate) use usage::Usage;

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
    pub cast: Cast,
    /// For each piece, where it forbids entities; each rule is read both ways.
    pub(crate) entity_bans: Arc<[Vec<Ban>]>,
    /// For each piece, where it forbids clues and terrain.
    pub(crate) drawn_bans: Arc<[Vec<Ban>]>,
    /// Lower bounds.
    pub(crate) needs: Arc<[Bound]>,
    /// Upper bounds that are no bans: those above zero, and those with an exception.
    pub(crate) caps: Arc<[Bound]>,
    /// The entities that must stand on some terrain, and that terrain.
    pub(crate) grounds: Arc<[(Piece, IndexSet)]>,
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
        let (cast, mut bounds) = (file.cast, Vec::new());
        let [mut entity_bans, mut drawn_bans] = [0; 2].map(|_| vec![Vec::new(); file.pieces.len()]);
        for relation in &file.roles.relations {
            match (relation.at_most, relation.sees.only(), &relation.unless) {
                (Some(0), Some(piece), None) => {
                    let is_entity = cast.entities().contains(&piece);
                    let bans = if is_entity { &mut entity_bans } else { &mut drawn_bans };
                    let reach = Reach::new(&grid, &relation.offsets, relation.blocked_by);
                    bans[relation.each].push(Ban { piece, reach });
                }
                _ => bounds.extend(Bound::all_of(relation, cast, &grid)),
            }
        }
        let (needs, caps): (Vec<_>, Vec<_>) =
            bounds.into_iter().partition(|bound| bound.side == Side::Least);
        let grounds = needs.iter().filter(|need| {
            cast.entities().contains(&need.each) && need.offsets == [HERE] && need.unless.is_none()
        });
        let terrain = cast.terrain().collect();
        let mut rules = Self {
            cast,
            entity_bans: entity_bans.into(),
            drawn_bans: drawn_bans.into(),
            grounds: grounds.map(|need| (need.each, need.drawn & terrain)).collect(),
            needs: needs.into(),
            caps: caps.into(),
            symmetries: Symmetry::all(&file.roles, &grid).into(),
            curves: Curves::new(&file.player).into(),
            relabelled: file.by_label().map(|file| Arc::new(Self::new(file.into(), side))),
            order: Vec::new(),
            tiers: Default::default(),
            symbols: Symbols::new(&file.pieces, cast.standing()),
            grid,
            file,
        };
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

    /// Whether the rule file has no rule of its own, and no piece but entities.
    #[inline]
    pub(crate) fn has_only_units(&self) -> bool {
        self.file.rules.is_empty() && self.cast.drawn().is_empty()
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

    /// Lower bounds, then upper ones.
    #[inline]
    pub(crate) fn bounds(&self) -> impl Iterator<Item = &Bound> {
        self.needs.iter().chain(self.caps.iter())
    }

    #[inline]
    pub(crate) fn bans_of(&self, piece: Piece) -> impl Iterator<Item = &Ban> {
        self.entity_bans[piece].iter().chain(&self.drawn_bans[piece])
    }

    /// The clues at which some ray ends.
    pub(crate) fn blockers(&self) -> IndexSet {
        let clauses = self.file.rules.iter().flat_map(Rule::clauses);
        clauses.flat_map(|clause| clause.blocked_by.iter()).collect()
    }

    /// The clues and terrain of which one more can mend a broken rule, and so undo a deduction.
    pub(crate) fn remedies(&self) -> IndexSet {
        self.needs.iter().fold(self.blockers(), |remedies, need| remedies | need.drawn)
    }

    #[inline]
    pub fn is_entity(&self, piece: Piece) -> bool {
        piece < self.entities().end
    }

    /// How many entities a unit holds in all.
    #[inline]
    pub(crate) fn load(&self) -> usize {
        self.entities().end * self.grid.quota() as usize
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

/// Evaluates an expression with the constant `$n` set to the state size that fits the rules.
macro_rules! sized {
    ($rules:expr, $n:ident => $body:expr) => {
        match $rules.entities().end {
            // Each size is another copy of the solver, and WebAssembly is downloaded.
            #[cfg(not(target_family = "wasm"))]
            1 => {
                const $n: usize = 1;
                $body
            }
            #[cfg(all(feature = "plain", not(target_family = "wasm")))]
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
