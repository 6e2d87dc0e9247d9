//! Sentences for players. Every word comes from a catalogue, which a translation can replace.

use pawdoku_base::catalogue::{Catalogue, Phrase};

use crate::board::{Cell, Cells, IndexSet, Offset, Piece, Unit, UnitKind};
use crate::rules::{Kind, ReachName, Rule, Rules, Technique};
use crate::solver::{Arg, Mention, Step};

/// One rule set in one language.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub rules: &'a Rules,
    pub catalogue: &'a Catalogue,
}

pub(crate) fn cell<'a>(cell: Cell) -> Phrase<'a> {
    let (row, column) = (Phrase::Number(cell.row() + 1), Phrase::Number(cell.column() + 1));
    Phrase::message("cell", [("row", row), ("column", column)])
}

/// What tells a unit from the others of its kind.
fn number<'a>(unit: Unit) -> Phrase<'a> {
    if unit.kind() == UnitKind::Region {
        Phrase::Text(unit.letter())
    } else {
        Phrase::Number(unit.index() + 1)
    }
}

fn unit<'a>(unit: Unit) -> Phrase<'a> {
    Phrase::message(format!("unit.{}", unit.kind().name()), [("number", number(unit))])
}

fn offset<'a>((rows, columns): Offset) -> Phrase<'a> {
    let way = |(count, ways): (i8, [&str; 2])| {
        let key = format!("offset.{}", ways[usize::from(count > 0)]);
        (count != 0)
            .then(|| Phrase::message(key, [("count", Phrase::Number(count.unsigned_abs().into()))]))
    };
    [(rows, ["up", "down"]), (columns, ["left", "right"])]
        .into_iter()
        .filter_map(way)
        .collect::<Phrase>()
        .apart()
}

fn reach<'a>(rule: &Rule) -> Phrase<'a> {
    match rule.reach {
        Some(name) => Phrase::message(format!("reach.{}", name.name()), []),
        None => Phrase::message(
            "reach.offsets",
            [("offsets", rule.offsets.iter().copied().map(offset).collect())],
        ),
    }
}

impl<'a> Wording<'a> {
    pub(crate) fn say(
        self,
        key: &str,
        slots: impl IntoIterator<Item = (&'a str, Phrase<'a>)>,
    ) -> String {
        self.catalogue.say(&Phrase::message(key, slots), &[])
    }

    pub(crate) fn join<'b>(self, sentences: impl IntoIterator<Item = &'b str>) -> String {
        self.catalogue.say(&sentences.into_iter().map(Phrase::Text).collect(), &["sentences"])
    }

    pub(crate) fn piece(self, piece: Piece) -> Phrase<'a> {
        Phrase::Piece(&self.rules.file.pieces[piece])
    }

    fn pieces(self, pieces: IndexSet) -> Phrase<'a> {
        pieces.iter().map(|piece| self.piece(piece)).collect()
    }

    /// A piece's name as players read it.
    pub fn label(self, piece: Piece) -> String {
        self.catalogue.say(&self.piece(piece), &[])
    }

    pub fn title(self) -> &'a str {
        self.catalogue.text(self.rules.file.title())
    }

    /// The rules for players: that of the units, then one sentence for each of the rule file.
    pub fn sentences(self) -> Vec<String> {
        let mut sentences = vec![self.units()];
        let mut has_explained_rays = false;
        for rule in &self.rules.file.rules {
            let remark = match rule.reach {
                Some(ReachName::Orthogonal) => Some("remark.orthogonal"),
                Some(name)
                    if name.is_ray() && !std::mem::replace(&mut has_explained_rays, true) =>
                {
                    Some("remark.ray")
                }
                _ => None,
            };
            let pieces = [("each", self.pieces(rule.each)), ("sees", self.pieces(rule.sees))];
            let sharing =
                self.rules.allows_sharing(rule).then(|| self.say("remark.shared", pieces));
            let sharing =
                sharing.filter(|remark| sentences.iter().all(|earlier| !earlier.ends_with(remark)));
            let parts = [Some(self.rule(rule)), remark.map(|key| self.say(key, [])), sharing];
            sentences.push(self.join(parts.iter().flatten().map(String::as_str)));
        }
        sentences
    }

    fn units(self) -> String {
        let (grid, layout) = (&self.rules.grid, &self.rules.file.layout);
        let entities = ("entities", self.pieces(self.rules.entities().collect()));
        let mut kinds = vec!["row", "column"];
        kinds.extend(
            layout.box_shape().map(|_| "box").or(layout.has_own_regions().then_some("region")),
        );
        let kinds = kinds.iter().map(|kind| Phrase::message(format!("kind.{kind}"), [])).collect();
        let key = if layout.box_shape().is_some() && grid.quota() == 1 {
            "rule.units"
        } else {
            "rule.quota"
        };
        let mut parts = vec![self.say(key, [entities, ("kinds", kinds), self.quota()])];
        parts.extend(layout.has_diagonals.then(|| self.say("rule.diagonals", [])));
        for &group in grid.extra_units().iter().filter(|unit| unit.kind() == UnitKind::Group) {
            let cells = grid.cells_of(group).into_iter().map(cell).collect();
            parts.push(self.say("rule.group", [("unit", unit(group)), ("cells", cells)]));
        }
        // Without boxes the entities may fill one side and not another, so this goes by the usual one.
        parts.extend((self.rules.load() < layout.side).then(|| self.say("rule.empty", [])));
        self.join(parts.iter().map(String::as_str))
    }

    fn quota(self) -> (&'a str, Phrase<'a>) {
        ("quota", Phrase::Number(self.rules.grid.quota() as usize))
    }

    fn rule(self, rule: &'a Rule) -> String {
        if let Some(text) = rule.text.as_ref().filter(|text| !text.is_empty()) {
            return self.catalogue.text(text).to_owned();
        }
        let (key, count) = match rule.kind {
            Kind::None => ("rule.none", 0),
            Kind::AtLeast(count) => ("rule.at_least", count),
            Kind::AtMost(count) => ("rule.at_most", count),
            Kind::Exactly(count) => ("rule.exactly", count),
            Kind::Between(_, most) => ("rule.between", most),
        };
        let number = |count: u32| Phrase::Number(count as usize);
        let pieces = [("each", self.pieces(rule.each)), ("sees", self.pieces(rule.sees))];
        let rest = [
            ("reach", reach(rule)),
            ("count", number(count)),
            ("least", number(rule.kind.least())),
        ];
        self.say(key, pieces.into_iter().chain(rest))
    }

    pub fn step(self, step: &Step) -> String {
        let mut placements: Vec<_> = (self.rules.entities())
            .flat_map(|entity| {
                step.placements[entity].into_iter().map(move |place| (place, entity))
            })
            .collect();
        placements.sort_unstable();
        let placement = |(place, entity)| {
            Phrase::message("placement", [("entity", self.piece(entity)), ("cell", cell(place))])
        };
        let conclusions = [
            ("targets", step.targets().into_iter().map(cell).collect()),
            ("placements", placements.into_iter().map(placement).collect()),
        ];
        let mut slots: Vec<_> =
            step.reason.args.iter().map(|(name, arg)| (*name, self.arg(arg))).collect();
        let rule = step.reason.usage.as_ref().and_then(|usage| self.rules.rule_of(usage));
        let rule = rule.map(|index| &self.rules.file.rules[index]);
        let reach = rule
            .filter(|rule| rule.reach.is_some())
            .map_or(Phrase::message("reach.own", []), reach);
        let text = rule.map(|rule| self.rule(rule)).unwrap_or_default();
        let count = |name: &str| {
            let units = step.reason.args.iter().find(|(known, _)| *known == name);
            Phrase::Number(if let Some((_, Arg::Units(units))) = units { units.len() } else { 0 })
        };
        slots.extend([("unit_count", count("units")), ("other_count", count("other_units"))]);
        let wanted =
            Phrase::message("wanted", slots.iter().cloned().chain([("seen", Phrase::Number(0))]));
        let layout = &self.rules.file.layout;
        let has_three_kinds = layout.box_shape().is_some() && !layout.has_extra_units();
        let clash =
            if has_three_kinds && layout.per_unit == 1 { "clash.boxes" } else { "clash.units" };
        if let Some((_, Arg::Blocks(blocks))) =
            step.reason.args.iter().find(|(name, _)| *name == "blocks")
        {
            let covered = blocks.iter().copied().collect::<Cells>().len();
            let overlap = blocks.iter().map(|block| block.len()).sum::<u32>() - covered;
            slots.push(("overlap", Phrase::Number(overlap as usize)));
        }
        if step.technique == Some(Technique::BandCount) {
            let parts = [("band", "band"), ("most", "band.most"), ("least", "band.least")];
            slots.extend(parts.map(|(name, key)| (name, Phrase::message(key, slots.clone()))));
        }
        slots.extend(conclusions.into_iter().chain([
            ("reach", reach),
            ("rule", Phrase::Text(&text)),
            ("wanted", wanted),
            ("clash", Phrase::message(clash, [])),
            self.quota(),
        ]));
        self.catalogue.say(&Phrase::message(step.reason.key, slots), &[])
    }

    fn arg(self, arg: &Arg) -> Phrase<'a> {
        match arg {
            Arg::Piece(piece) => self.piece(*piece),
            Arg::Pieces(pieces) => self.pieces(*pieces),
            Arg::Cell(place) => cell(*place),
            Arg::Cells(cells) => cells.into_iter().map(cell).collect(),
            Arg::Unit(one) => unit(*one),
            Arg::Units(units) => match units[..] {
                [first, _, ..] => {
                    let key = format!("units.{}", first.kind().name());
                    Phrase::message(key, [("numbers", units.iter().copied().map(number).collect())])
                }
                _ => units.iter().copied().map(unit).collect(),
            },
            Arg::Blocks(blocks) => {
                blocks.iter().map(|&block| self.arg(&Arg::Cells(block)).apart()).collect()
            }
            Arg::Count(count) => Phrase::Number(*count as usize),
            Arg::Mentions(mentions) => {
                mentions.iter().map(|&mention| self.mention(mention)).collect()
            }
        }
    }

    fn mention(self, mention: Mention) -> Phrase<'a> {
        match mention {
            Mention::Piece(piece, place) => {
                Phrase::message("mention.at", [("piece", self.piece(piece)), ("cell", cell(place))])
            }
            Mention::PieceIn(piece, within) => Phrase::message(
                "mention.in",
                [("piece", self.piece(piece)), ("unit", unit(within))],
            ),
            Mention::Unit(whole) => unit(whole),
        }
    }
}
