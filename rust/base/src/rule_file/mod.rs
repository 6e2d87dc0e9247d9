//! Rule files: read, checked and written back.

mod built_in;
mod describe;
mod layout;
mod node;
mod pieces;
mod player;
mod quotas;
mod reach;
mod rule;
mod rule_reader;
mod shapes;
pub mod symbols;
mod techniques;

use toml::de::{DeTable, DeValue};

use crate::indices::{EMPTY, IndexSet, MAX_PIECES, Piece};
use crate::roles::{Roles, Turn};
pub use built_in::BUILT_IN;
pub use describe::json_to_rule_file;
pub use layout::{Layout, MAX_GROUPS, MAX_PLAIN_SIDE, MAX_SIDE, MIN_SIDE, Regions, read_cell};
use node::{Document, Node, Result};
pub use node::{RuleError, suggest};
pub use pieces::{Cast, PieceName};
use pieces::{check_name, read_pieces};
pub use player::{Curves, Player};
pub use quotas::PerUnit;
pub use reach::{HERE, KING, ORTHOGONAL, ReachName};
pub use rule::{Clause, Kind, Rule};
use rule_reader::RuleReader;
pub use techniques::{Setting, Technique, Tier, Use};

pub const MAX_FILE_BYTES: usize = 1 << 20;
/// A rule counts once for each piece in its `each`.
pub const MAX_RULES: usize = 512;
/// A board keeps where its numbers stand in its last layers.
pub const MAX_PIECES_WITH_NUMBERS: usize = MAX_PIECES - 5;
const MAX_WEIGHT: f64 = 1e6;
const FORMAT: i64 = 2;

const KEYS: [&str; 20] = [
    "format",
    "name",
    "title",
    "box",
    "regions",
    "side",
    "per_unit",
    "extra_units",
    "max_givens",
    "entities",
    "clues",
    "terrain",
    "marks",
    "density",
    "rules",
    "techniques",
    "effort",
    "icons",
    "plurals",
    "calibration",
];

/// The scale from effort to time: seconds = `seconds` × effort ^ `exponent`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Calibration {
    pub seconds: f64,
    pub exponent: f64,
    /// The grader version that it was fitted under.
    pub grader: u32,
}

/// What a rule file says, with the defaults filled in.
#[derive(Clone, Debug)]
pub struct RuleFile {
    pub name: String,
    pub title: Option<String>,
    pub layout: Layout,
    pub max_givens: u32,
    pub cast: Cast,
    pub pieces: Vec<PieceName>,
    pub rules: Vec<Rule>,
    pub techniques: [Setting; Technique::COUNT],
    pub player: Player,
    pub calibration: Option<Calibration>,
    pub roles: Roles,
}

impl RuleFile {
    pub fn title(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.name)
    }

    /// Reads the text of a rule file; `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        read(Document { file, text })
    }

    /// A piece, or another subject of a rule.
    pub fn name_of(&self, piece: Piece) -> &PieceName {
        self.pieces.get(piece).unwrap_or_else(|| PieceName::of_subject(piece, &self.layout))
    }

    /// How many of `entity` a unit holds on a board of `side`, if units bind it.
    pub fn quota(&self, entity: Piece, side: usize) -> Option<u32> {
        self.layout.per_unit.of(entity, self.cast.entities().len(), side)
    }

    /// The subjects on which a puzzle can show a number, of the rules that `is_meant`.
    pub fn numbered(&self, is_meant: impl Fn(&Rule) -> bool) -> IndexSet {
        let rules =
            self.rules.iter().filter(|rule| rule.main.kind == Kind::Number && is_meant(rule));
        rules.fold(IndexSet::default(), |all, rule| all | rule.each)
    }

    /// Whether there may be more to the game than a few pieces to a unit, and rules between pieces.
    pub fn may_have_wide_counts(&self) -> bool {
        let (entities, side) = (self.cast.entities().len(), self.layout.side);
        let fills_lines = entities < side && self.layout.per_unit.load(entities, side) == side;
        fills_lines || !self.is_of_first_format()
    }

    /// Whether puzzle text ends in a layer of numbers and marks.
    pub fn has_entries(&self) -> bool {
        !self.cast.marks().is_empty() || !self.numbered(|_| true).is_empty()
    }

    /// Whether it uses only what the first format of rule files has.
    fn is_of_first_format(&self) -> bool {
        matches!(self.layout.per_unit, PerUnit::Each(_))
            && self.cast.marks().is_empty()
            && self.pieces.iter().all(|piece| piece.density.is_none())
            && self.rules.iter().all(Rule::is_of_first_format)
    }

    /// Whether the engine's plain build takes it.
    pub fn is_plain(&self) -> bool {
        self.layout.is_plain() && self.is_of_first_format()
    }

    /// The oldest format of packs and levels that holds these rules.
    pub fn pack_format(&self) -> u32 {
        if !self.is_of_first_format() || self.pieces.iter().any(PieceName::has_picture) {
            return 3;
        }
        let is_simple = |rule: &Rule| rule.unless.is_none() && rule.main.is_spelled_out();
        let is_first = self.layout.is_plain() && self.cast.terrain().is_empty();
        if is_first && self.rules.iter().all(is_simple) { 1 } else { 2 }
    }

    /// `None` if so many pieces would then be alike that their ids could not be worked out.
    pub fn without_rule(&self, index: usize) -> Option<Self> {
        let mut rules = self.rules.clone();
        rules.remove(index);
        Some(Self {
            roles: Roles::new(&self.layout, self.cast, &rules).ok()?,
            rules,
            ..self.clone()
        })
    }

    /// Equal for two games that differ only in their names, or by a turn or a mirror of all their rules.
    pub fn likeness(&self) -> Option<String> {
        let turned = |turn: Turn| {
            let rules = Vec::from_iter(self.rules.iter().map(|rule| rule.turned(turn)));
            Some(Roles::new(&self.layout, self.cast, &rules).ok()?.fingerprint())
        };
        Turn::all(&self.layout).filter_map(turned).min()
    }

    /// The file as if it listed its pieces in the order of their labels, unless it does.
    pub fn by_label(&self) -> Option<Self> {
        let order = &self.roles.pieces_by_label;
        let moved = |set: IndexSet| {
            let pieces = (0..order.len()).filter(|&new| set.contains(order[new]));
            pieces.chain(set.iter().filter(|&subject| subject >= EMPTY)).collect()
        };
        let rules: Vec<_> = self.rules.iter().map(|rule| rule.renumbered(moved)).collect();
        (!order.is_sorted()).then(|| Self {
            pieces: order.iter().map(|&piece| self.pieces[piece].clone()).collect(),
            layout: Layout {
                per_unit: self.layout.per_unit.reordered(order),
                ..self.layout.clone()
            },
            roles: self.roles.relabelled(&rules),
            rules,
            ..self.clone()
        })
    }
}

fn read(document: Document) -> Result<RuleFile> {
    if document.text.len() > MAX_FILE_BYTES {
        return Err(document.error(None, "", "a rule file may be at most 1 MiB"));
    }
    let parsed = DeTable::parse(document.text).map_err(|error| {
        let span = error.span();
        let at = span.clone().and_then(|span| document.text.get(span)).unwrap_or_default();
        let advice = match at {
            "rules" => "; each rule starts with [[rules]], in double brackets",
            _ if at.starts_with(char::is_alphabetic) && error.message().starts_with("invalid") => {
                "; text needs quotes around it"
            }
            _ => "",
        };
        let at = if (1..40).contains(&at.len()) { format!(" at {at:?}") } else { String::new() };
        let cause = format!("not valid TOML{at}: {}{advice}", error.message());
        document.error(span.map(|span| span.start), "", cause)
    })?;
    let value = DeValue::Table(parsed.into_inner());
    let root = Node::root(document, &value);
    // Before the keys are checked: a newer format may have keys that this one lacks.
    if let Some((_, node)) = root.entries()?.iter().find(|(key, _)| *key == "format")
        && node.integer(1..=i64::MAX)? > FORMAT
    {
        return Err(node.error("this format needs a newer pawdoku"));
    }
    let root = root.table(&KEYS)?;

    let name = root.require("name")?;
    check_name(name, name.text()?)?;
    let layout = Layout::read(&root)?;
    let (pieces, cast) = read_pieces(&root, &layout)?;
    let max_givens = root.read("max_givens", |node| node.integer(0..=layout.most_cells()))?;
    let mut techniques = Technique::ALL.map(Technique::default_setting);
    root.read("techniques", |node| read_techniques(node, &mut techniques))?;
    let reader = RuleReader { pieces: &pieces, cast, layout: &layout };
    let rules = root.read("rules", |node| reader.rules(node))?.unwrap_or_default();
    let mut file = RuleFile {
        roles: Roles::new(&layout, cast, &rules)
            .map_err(|error| document.error(None, "rules", error.to_string()))?,
        name: name.text()?.to_owned(),
        title: root.read("title", Node::text)?.map(str::to_owned),
        layout,
        max_givens: max_givens.unwrap_or(0) as u32,
        cast,
        rules,
        pieces,
        techniques,
        calibration: root.read("calibration", read_calibration)?,
        player: root.read("effort", Player::read)?.unwrap_or_default(),
    };
    cast.marks().for_each(|mark| file.pieces[mark].shape = shapes::shape_of(&file, mark));
    Ok(file)
}

fn read_calibration(node: &Node) -> Result<Calibration> {
    let table = node.table(&["seconds", "exponent", "grader"])?;
    let exponent = table.read("exponent", |node| node.number(0.01..=10.0))?.unwrap_or(1.0);
    let grader =
        table.read("grader", |node| node.integer(1..=u32::MAX.into()))?.unwrap_or(1) as u32;
    Ok(Calibration { grader, seconds: table.require("seconds")?.number(1e-9..=1e9)?, exponent })
}

fn read_techniques(node: &Node, settings: &mut [Setting; Technique::COUNT]) -> Result<()> {
    let all = node.table(&Technique::NAMES)?;
    for (name, setting) in Technique::NAMES.into_iter().zip(settings) {
        let Some(node) = all.get(name) else { continue };
        let table = node.table(&["weight", "tier", "enabled"])?;
        if let Some(index) = table.read("tier", |node| node.choice("tier", &Tier::NAMES))?
            && Tier::ALL[index] != setting.tier
        {
            setting.tier = Tier::ALL[index];
            setting.weight = setting.tier.lowest_default_weight();
        }
        let weight = table.read("weight", |node| node.number(0.0..=MAX_WEIGHT))?;
        setting.weight = weight.unwrap_or(setting.weight);
        setting.enabled = table.read("enabled", Node::flag)?.unwrap_or(true);
    }
    Ok(())
}
