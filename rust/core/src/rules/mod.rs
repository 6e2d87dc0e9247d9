//! Rule sets: read from a file and compiled into masks.

mod built_in;
mod catalog;
mod check;
mod describe;
mod faults;
mod file;
mod node;
mod normal;
mod player;
mod reach;
mod rule;
pub(crate) mod symbols;
mod usage;

use std::ops::Range;

pub use built_in::BUILT_IN;
pub(crate) use catalog::with_techniques;
pub use catalog::{Setting, Technique, Tier};
pub use describe::json_to_rule_file;
pub use faults::{Breach, Fault};
pub use file::{MAX_FILE_BYTES, PieceName, RuleFile};
pub use node::{RuleError, suggest};
pub(crate) use player::Curves;
pub use player::Player;
pub(crate) use reach::Reach;
pub use reach::ReachName;
pub use rule::{Kind, Rule};
pub(crate) use usage::{Side, Usage};

use crate::board::{Board, Grid, IndexSet, Offset, Piece};
use crate::identity::{Canonical, Identity, Relation};
use symbols::Symbols;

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

#[derive(Clone, Debug)]
pub struct Rules {
    pub file: RuleFile,
    pub grid: Grid,
    /// For each piece, where it forbids entities; each rule is read both ways.
    pub(crate) entity_bans: Vec<Vec<Ban>>,
    /// For each piece, where it forbids clues.
    pub(crate) clue_bans: Vec<Vec<Ban>>,
    /// Lower bounds.
    pub(crate) needs: Vec<Bound>,
    /// Upper bounds above zero.
    pub(crate) caps: Vec<Bound>,
    identity: Identity,
    pub(crate) curves: Curves,
    /// The same game with its pieces in the order of their labels, unless they already are.
    relabelled: Option<Box<Rules>>,
    order: Vec<Technique>,
    pub(crate) symbols: Symbols,
}

impl Rules {
    /// Reads the text of a rule file; `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, RuleError> {
        let document = node::Document { file, text };
        let file = file::read(document)?;
        let grid = Grid::new(file.box_shape.0, file.box_shape.1);
        let relations = normal::normalise(&file.rules);
        let identity = Identity::new(&grid, file.entities, file.pieces.len(), &relations)
            .map_err(|error| document.error(None, "rules", error.to_string()))?;
        let order = identity.pieces_by_label();
        let relabelled = (!order.is_sorted()).then(|| {
            Box::new(Self::new(file.reordered(order), grid.clone(), identity.relabelled()))
        });
        Ok(Self { relabelled, ..Self::new(file, grid, identity) })
    }

    fn new(file: RuleFile, grid: Grid, identity: Identity) -> Self {
        let relations = normal::normalise(&file.rules);
        let mut rules = Self {
            entity_bans: vec![Vec::new(); file.pieces.len()],
            clue_bans: vec![Vec::new(); file.pieces.len()],
            needs: Vec::new(),
            caps: Vec::new(),
            curves: Curves::new(&file.player),
            relabelled: None,
            order: Vec::new(),
            symbols: Symbols::new(&file.pieces),
            identity,
            grid,
            file,
        };
        relations.iter().for_each(|relation| rules.compile(relation));
        let usable =
            |&technique: &Technique| rules.setting(technique).enabled && rules.applies(technique);
        let mut order: Vec<_> = Technique::ALL.into_iter().filter(usable).collect();
        order.sort_by_key(|&technique| rules.setting(technique).tier);
        rules.order = order;
        rules
    }

    pub fn canonical(&self, board: &Board) -> Canonical<'_> {
        self.identity.canonical(&self.grid, board)
    }

    /// The board's form under each symmetry, one after another.
    pub fn images(&self, board: &Board) -> Vec<u8> {
        self.identity.images(&self.grid, board)
    }

    pub fn fingerprint(&self) -> String {
        self.identity.fingerprint()
    }

    /// The rules that canonical boards are played by, whatever order the file lists its pieces in.
    pub(crate) fn by_label(&self) -> &Self {
        self.relabelled.as_deref().unwrap_or(self)
    }

    fn compile(&mut self, relation: &Relation) {
        let reach = Reach::new(&self.grid, &relation.offsets);
        let each = relation.each;
        if let (Some(0), Some(piece)) = (relation.at_most, relation.sees.only()) {
            let bans =
                if self.is_entity(piece) { &mut self.entity_bans } else { &mut self.clue_bans };
            bans[each].push(Ban { piece, reach });
            return;
        }
        let entities: IndexSet =
            relation.sees.iter().filter(|&piece| self.is_entity(piece)).collect();
        let clues = IndexSet(relation.sees.0 & !entities.0);
        let bound = |count| Bound {
            each,
            entities,
            clues,
            offsets: relation.offsets.clone(),
            reach: reach.clone(),
            count,
        };
        self.needs.extend((relation.at_least > 0).then(|| bound(relation.at_least)));
        self.caps.extend(relation.at_most.map(bound));
    }

    #[inline]
    pub fn entities(&self) -> Range<Piece> {
        0..self.file.entities
    }

    #[inline]
    pub fn clues(&self) -> Range<Piece> {
        self.file.entities..self.file.pieces.len()
    }

    #[inline]
    pub fn is_entity(&self, piece: Piece) -> bool {
        piece < self.file.entities
    }

    /// Whether entities fill every cell, as in classic sudoku.
    #[inline]
    pub(crate) fn is_dense(&self) -> bool {
        self.file.entities == self.grid.side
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
    0..if N <= 2 { N } else { rules.file.entities.min(N) }
}

/// Evaluates an expression with the constant `$n` set to the state size that fits the rules.
macro_rules! sized {
    ($rules:expr, $n:ident => $body:expr) => {
        match $rules.file.entities {
            1 => {
                const $n: usize = 1;
                $body
            }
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
