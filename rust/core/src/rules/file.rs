//! Reads a rule file and checks it.

use toml::de::{DeTable, DeValue};

use super::catalog::{Setting, Technique, Tier};
use super::node::{Document, Node, Result, Table};
use super::player::Player;
use super::rule::Rule;
use crate::board::{IndexSet, MAX_CELLS, MAX_SIDE, Piece};

pub const MAX_FILE_BYTES: usize = 1 << 20;
/// A rule counts once for each piece in its `each`.
pub const MAX_RULES: usize = 512;
const MAX_NAME_CHARS: usize = 100;
const MAX_WEIGHT: f64 = 1e6;
const FORMAT: i64 = 1;

const KEYS: [&str; 13] = [
    "format",
    "name",
    "title",
    "box",
    "max_givens",
    "entities",
    "clues",
    "rules",
    "techniques",
    "effort",
    "icons",
    "plurals",
    "calibration",
];

#[derive(Clone, Debug)]
pub struct PieceName {
    pub name: String,
    pub symbol: u8,
    pub icon: Option<String>,
    pub plural: Option<String>,
}

impl PieceName {
    pub fn spoken(&self) -> String {
        self.name.replace('_', " ")
    }
}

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
    pub box_shape: (usize, usize),
    pub max_givens: u32,
    pub entities: usize,
    pub pieces: Vec<PieceName>,
    pub rules: Vec<Rule>,
    pub techniques: [Setting; Technique::COUNT],
    pub player: Player,
    pub calibration: Option<Calibration>,
}

impl RuleFile {
    pub fn title(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.name)
    }

    /// The file as if it listed its pieces in `order`.
    pub(super) fn reordered(&self, order: &[Piece]) -> Self {
        let moved =
            |set: IndexSet| (0..order.len()).filter(|&new| set.contains(order[new])).collect();
        let rule =
            |rule: &Rule| Rule { each: moved(rule.each), sees: moved(rule.sees), ..rule.clone() };
        Self {
            pieces: order.iter().map(|&piece| self.pieces[piece].clone()).collect(),
            rules: self.rules.iter().map(rule).collect(),
            ..self.clone()
        }
    }
}

pub(super) fn read(document: Document) -> Result<RuleFile> {
    if document.text.len() > MAX_FILE_BYTES {
        return Err(document.error(None, "", "a rule file may be at most 1 MiB"));
    }
    let parsed = DeTable::parse(document.text).map_err(|error| {
        let span = error.span();
        let at = span.clone().and_then(|span| document.text.get(span)).unwrap_or_default();
        let at = if (1..40).contains(&at.len()) { format!(" at {at:?}") } else { String::new() };
        let cause = format!("not valid TOML{at}: {}", error.message());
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
    let box_shape = root.read("box", read_box)?.unwrap_or((3, 3));
    let side = box_shape.0 * box_shape.1;
    let (mut pieces, entities) = read_pieces(&root, side)?;
    root.read("icons", |node| read_by_piece(node, &mut pieces, |piece| &mut piece.icon))?;
    root.read("plurals", |node| read_by_piece(node, &mut pieces, |piece| &mut piece.plural))?;
    let max_givens = root.read("max_givens", |node| node.integer(0..=MAX_CELLS as i64))?;
    let mut techniques = Technique::ALL.map(Technique::default_setting);
    root.read("techniques", |node| read_techniques(node, &mut techniques))?;
    Ok(RuleFile {
        name: name.text()?.to_owned(),
        title: root.read("title", Node::text)?.map(str::to_owned),
        box_shape,
        max_givens: max_givens.unwrap_or(0) as u32,
        entities,
        rules: root.read("rules", |node| read_rules(node, &pieces, side))?.unwrap_or_default(),
        pieces,
        techniques,
        calibration: root.read("calibration", read_calibration)?,
        player: root.read("effort", Player::read)?.unwrap_or_default(),
    })
}

fn check_name(node: &Node, name: &str) -> Result<()> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(node.error(format!("a name must have 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(())
}

fn read_box(node: &Node) -> Result<(usize, usize)> {
    let (rows, columns) = node.pair("[rows, columns], such as [3, 3]", 1..=MAX_SIDE as i64)?;
    let side = (rows * columns) as usize;
    if !(4..=MAX_SIDE).contains(&side) {
        return Err(node.error(format!("the side, rows × columns, must be 4 to 9, not {side}")));
    }
    Ok((rows as usize, columns as usize))
}

/// All pieces, and how many of them are entities.
fn read_pieces(root: &Table, side: usize) -> Result<(Vec<PieceName>, usize)> {
    let table = root.require("entities")?;
    let mut entries = table.entries()?;
    let entities = entries.len();
    if !(1..=side).contains(&entities) {
        let cause = format!("a board of side {side} takes 1 to {side} entities, not {entities}");
        return Err(table.error(cause));
    }
    entries.extend(root.read("clues", Node::entries)?.unwrap_or_default());
    let mut pieces: Vec<PieceName> = Vec::new();
    for (name, node) in entries {
        check_name(&node, name)?;
        let text = node.text()?;
        let symbol = match text.as_bytes() {
            b"x" | b"X" => return Err(node.error("the symbol \"x\" is kept for empty marks")),
            &[symbol] if symbol.is_ascii_alphanumeric() => symbol,
            _ => {
                return Err(
                    node.error(format!("a symbol is one ASCII letter or digit, not {text:?}"))
                );
            }
        };
        if pieces.iter().any(|piece| piece.name == name) {
            return Err(node.error("this name is already an entity"));
        }
        if let Some(other) = pieces.iter().find(|piece| piece.symbol.eq_ignore_ascii_case(&symbol))
        {
            let cause =
                format!("{:?} already has the symbol {text:?} (case is ignored)", other.name);
            return Err(node.error(cause));
        }
        pieces.push(PieceName { name: name.to_owned(), symbol, icon: None, plural: None });
    }
    Ok((pieces, entities))
}

fn read_by_piece(
    node: &Node,
    pieces: &mut [PieceName],
    field: fn(&mut PieceName) -> &mut Option<String>,
) -> Result<()> {
    let table = node.table(&pieces.iter().map(|piece| &piece.name).collect::<Vec<_>>())?;
    for piece in pieces {
        let text =
            table.read(&piece.name, |node| check_name(node, node.text()?).and(node.text()))?;
        *field(piece) = text.map(str::to_owned);
    }
    Ok(())
}

fn read_calibration(node: &Node) -> Result<Calibration> {
    let table = node.table(&["seconds", "exponent", "grader"])?;
    let exponent = table.read("exponent", |node| node.number(0.01..=10.0))?.unwrap_or(1.0);
    let grader =
        table.read("grader", |node| node.integer(1..=u32::MAX.into()))?.unwrap_or(1) as u32;
    Ok(Calibration { grader, seconds: table.require("seconds")?.number(1e-9..=1e9)?, exponent })
}

fn read_rules(node: &Node, pieces: &[PieceName], side: usize) -> Result<Vec<Rule>> {
    let names: Vec<&str> = pieces.iter().map(|piece| piece.name.as_str()).collect();
    let (mut rules, mut count) = (Vec::new(), 0);
    for item in node.items("one [[rules]] table for each rule")? {
        let rule = Rule::read(&item, &names, side)?;
        count += rule.each.iter().count();
        if count > MAX_RULES {
            let cause =
                format!("at most {MAX_RULES} rules, counting one for each name in \"each\"");
            return Err(item.error(cause));
        }
        rules.push(rule);
    }
    Ok(rules)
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
