//! Sentences for players. Every word comes from a catalogue, which a translation can replace.

mod rules;

use pawdoku_base::catalogue::{Catalogue, Phrase};

use crate::board::{Cell, Cells, IndexSet, Piece, Unit, UnitKind};
use crate::rules::{Rules, Technique};
use crate::solver::{Arg, Mention, Running, Step};
use crate::sorting::sort;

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

pub(crate) fn unit<'a>(unit: Unit) -> Phrase<'a> {
    Phrase::message(format!("unit.{}", unit.kind().name()), [("number", number(unit))])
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

    pub(crate) fn quota(self) -> (&'a str, Phrase<'a>) {
        ("quota", Phrase::Number(self.rules.file.layout.per_unit as usize))
    }

    pub fn step(self, step: &Step) -> String {
        let mut placements: Vec<_> = (self.rules.entities())
            .flat_map(|entity| {
                step.placements[entity].into_iter().map(move |place| (place, entity))
            })
            .collect();
        sort(&mut placements);
        let placement = |(place, entity)| {
            Phrase::message("placement", [("entity", self.piece(entity)), ("cell", cell(place))])
        };
        let conclusions = [
            ("targets", step.targets().into_iter().map(cell).collect()),
            ("placements", placements.into_iter().map(placement).collect()),
        ];
        let mut slots: Vec<_> =
            step.reason.args.iter().map(|(name, arg)| (*name, self.arg(arg))).collect();
        let usage = step.reason.usage.as_ref();
        let used = usage.and_then(|usage| Some((usage, self.rules.rule_of(usage)?)));
        let reach = used.map_or(Phrase::message("reach.own", []), |(usage, used)| {
            self.short_reach(usage.each, used.clause)
        });
        let text = used.map(|(_, used)| self.rule(&self.rules.file.rules[used.index]));
        let text = text.unwrap_or_default();
        let mut unexcused = step.reason.unexcused.iter().filter_map(|usage| self.lapses(usage));
        // That technique's own sentences tell both.
        if step.technique == Some(Technique::NoPartner) {
            slots.extend(unexcused.next().into_iter().flat_map(|lapses| lapses.in_step));
        }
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
        let phrases = [Phrase::message(step.reason.key, slots)].into_iter();
        let phrases = phrases.chain(unexcused.map(|lapses| lapses.remark));
        self.catalogue.say(&phrases.collect(), &["sentences"])
    }

    /// Where a step starts, without what it concludes.
    pub(crate) fn look(self, step: &Step) -> String {
        let args = &step.reason.args;
        let has = |names: &[&str]| names.iter().all(|name| args.iter().any(|(own, _)| own == name));
        let key = match () {
            _ if step.technique == Some(Technique::NoPartner) => "look.targets",
            _ if has(&["piece", "cell"]) => "look.piece",
            _ if has(&["units", "entity"]) => "look.units",
            _ if has(&["unit", "entity"]) && step.technique != Some(Technique::NakedSingle) => {
                "look.entity"
            }
            _ if has(&["unit"]) => "look.unit",
            _ => "look.cells",
        };
        let is_at_sources = step.reason.sources.any() && key != "look.targets";
        let cells = if is_at_sources { step.reason.sources } else { step.targets() };
        let slots = args.iter().map(|(name, arg)| (*name, self.arg(arg)));
        self.say(key, slots.chain([("sources", self.arg(&Arg::Cells(cells))), self.quota()]))
    }

    /// A title and the idea, for players. `name` is a technique's, or `empty`.
    pub fn lesson(self, name: &str) -> [String; 2] {
        let kind =
            if self.rules.file.layout.has_own_regions() { "kind.region" } else { "kind.box" };
        ["title", "lesson"].map(|part| {
            self.say(&format!("{part}.{name}"), [("kind", Phrase::message(kind, [])), self.quota()])
        })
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
            Arg::Count(count) | Arg::Running(Running { count, .. }) => {
                Phrase::Number(*count as usize)
            }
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
