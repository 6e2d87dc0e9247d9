//! One `[[rules]]` entry: **each** such piece **sees** so many of those **within** a reach.

use super::node::{Node, Result, Table};
use super::reach::{HERE, ReachName, read_reach};
use super::{Cast, Layout, PieceName};
use crate::indices::{IndexSet, Offset};

const CLAUSE_KEYS: [&str; 6] = ["sees", "within", "at_least", "at_most", "exactly", "blocked_by"];

#[derive(Clone, Debug)]
pub struct Rule {
    pub each: IndexSet,
    pub main: Clause,
    /// A piece for which this holds is excused from `main`.
    pub unless: Option<Clause>,
    pub text: Option<String>,
}

/// How many of some pieces one must see, and where.
#[derive(Clone, Debug)]
pub struct Clause {
    pub sees: IndexSet,
    /// Sorted and distinct.
    pub offsets: Vec<Offset>,
    /// None where only the offsets tell.
    pub reaches: Vec<ReachName>,
    /// The clues at which its rays end.
    pub blocked_by: IndexSet,
    pub kind: Kind,
}

/// How many pieces a rule lets one see. No upper bound but that of `None` is zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    None,
    AtLeast(u32),
    AtMost(u32),
    Exactly(u32),
    Between(u32, u32),
}

impl Kind {
    fn of(least: u32, most: Option<u32>) -> Self {
        match (least, most) {
            (_, None) => Self::AtLeast(least),
            (_, Some(0)) => Self::None,
            (0, Some(most)) => Self::AtMost(most),
            (_, Some(most)) if most == least => Self::Exactly(most),
            (_, Some(most)) => Self::Between(least, most),
        }
    }

    pub fn least(self) -> u32 {
        match self {
            Self::None | Self::AtMost(_) => 0,
            Self::AtLeast(least) | Self::Exactly(least) | Self::Between(least, _) => least,
        }
    }

    pub fn most(self) -> Option<u32> {
        match self {
            Self::None => Some(0),
            Self::AtLeast(_) => None,
            Self::AtMost(most) | Self::Exactly(most) | Self::Between(_, most) => Some(most),
        }
    }
}

impl Rule {
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        [&self.main].into_iter().chain(&self.unless)
    }

    /// The same rule for pieces that are numbered otherwise.
    pub(super) fn renumbered(&self, moved: impl Fn(IndexSet) -> IndexSet) -> Self {
        let clause = |clause: &Clause| Clause {
            sees: moved(clause.sees),
            blocked_by: moved(clause.blocked_by),
            ..clause.clone()
        };
        let (main, unless) = (clause(&self.main), self.unless.as_ref().map(clause));
        Self { each: moved(self.each), main, unless, text: self.text.clone() }
    }
}

/// What the file's rules may name.
pub(super) struct RuleReader<'a> {
    pub pieces: &'a [PieceName],
    pub cast: Cast,
    pub layout: &'a Layout,
}

impl RuleReader<'_> {
    pub fn rule(&self, node: &Node) -> Result<Rule> {
        let table = node.table(&[&["each"], &CLAUSE_KEYS[..], &["unless", "text"]].concat())?;
        let each = self.piece_set(table.require("each")?)?;
        Ok(Rule {
            each,
            main: self.clause(node, &table, each)?,
            unless: table.read("unless", |node| self.exception(node, each))?,
            text: table.read("text", Node::text)?.map(str::to_owned),
        })
    }

    fn exception(&self, node: &Node, each: IndexSet) -> Result<Clause> {
        let keys = format!("an unless is one table of the keys {}", CLAUSE_KEYS.join(", "));
        let entries = node.entries().map_err(|_| {
            node.error(format!("{keys}, as in {{ sees = \"…\", within = \"king\", at_least = 1 }}"))
        })?;
        for (key, node) in entries {
            match key {
                "unless" => return Err(node.error(format!("exceptions do not nest; {keys}"))),
                "each" => {
                    return Err(node.error(format!("it is about the rule's own piece; {keys}")));
                }
                _ => {}
            }
        }
        self.clause(node, &node.table(&CLAUSE_KEYS)?, each)
    }

    fn clause(&self, node: &Node, table: &Table, each: IndexSet) -> Result<Clause> {
        let (sees, within) = (self.piece_set(table.require("sees")?)?, table.require("within")?);
        let (reaches, offsets) = read_reach(within, self.layout.widest_side())?;
        if offsets.contains(&HERE) {
            self.check_here(within, each, sees)?;
        }
        let blocked_by = table.read("blocked_by", |node| self.blockers(node, &reaches))?;
        let most = self.layout.most_cells() - 1;
        let bound = |key| table.read(key, |node| Ok(node.integer(0..=most)? as u32));
        let kind = match (bound("at_least")?, bound("at_most")?, bound("exactly")?) {
            (None, None, None) => {
                return Err(node.error("a rule needs at_least, at_most or exactly"));
            }
            (None, None, Some(count)) => Kind::of(count, Some(count)),
            (_, _, Some(_)) => {
                return Err(node.error("exactly cannot stand with at_least or at_most"));
            }
            (Some(least), Some(most), None) if least > most => {
                return Err(node.error(format!("at_least ({least}) is more than at_most ({most})")));
            }
            (least, most, None) => Kind::of(least.unwrap_or(0), most),
        };
        Ok(Clause { sees, offsets, reaches, blocked_by: blocked_by.unwrap_or_default(), kind })
    }

    fn piece_set(&self, node: &Node) -> Result<IndexSet> {
        let items = node.one_or_more("a name or a list of names")?;
        if items.is_empty() {
            return Err(node.error("the list is empty; name at least one entity or clue"));
        }
        let names: Vec<_> = self.pieces.iter().map(|piece| &piece.name).collect();
        items.iter().map(|item| item.choice("piece", &names)).collect()
    }

    fn names(&self, pieces: impl Iterator<Item = usize>) -> String {
        pieces.map(|piece| self.pieces[piece].name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Only terrain shares a cell with a piece.
    fn check_here(&self, node: &Node, each: IndexSet, sees: IndexSet) -> Result<()> {
        let terrain = self.cast.terrain();
        let cause = if terrain.is_empty() {
            "these rules have none; add a [terrain] table, or look around with orthogonal or king"
                .into()
        } else if !(each | sees).iter().any(|piece| terrain.contains(&piece)) {
            format!("this rule names none; \"sees\" or \"each\" may name {}", self.names(terrain))
        } else if let Some(piece) = (each & sees).iter().next() {
            let name = &self.pieces[piece].name;
            format!("{name} would see itself; leave \"here\" out, and count one less")
        } else {
            return Ok(());
        };
        Err(node.error(format!("\"here\" is a piece's own cell, for terrain, but {cause}")))
    }

    fn blockers(&self, node: &Node, reaches: &[ReachName]) -> Result<IndexSet> {
        let (blockers, clues) = (self.piece_set(node)?, self.cast.clues());
        if let Some(piece) = blockers.iter().find(|piece| !clues.contains(piece)) {
            let what = if piece < clues.start { "an entity" } else { "terrain" };
            let possible = match self.names(clues) {
                names if names.is_empty() => "add one under [clues]".into(),
                names => format!("expected one of: {names}"),
            };
            let name = &self.pieces[piece].name;
            return Err(node.error(format!("{name} is {what}, and only a clue blocks; {possible}")));
        }
        let what = match reaches.iter().find(|reach| !reach.is_ray()) {
            Some(reach) => reach.name(),
            None if reaches.is_empty() => "a list of offsets",
            None => return Ok(blockers),
        };
        Err(node.error(format!(
            "only a ray can be blocked, and {what} is none; \"within\" may be up, down, left or right, or a list of those"
        )))
    }
}
