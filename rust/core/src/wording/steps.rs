//! A step in words.

use pawdoku_base::catalogue::Phrase;
use pawdoku_base::rule_file::PerUnit;

use super::{Wording, cell, number, unit};
use crate::board::{Cells, IndexSet, Piece};
use crate::rules::Technique;
use crate::solver::{Arg, Mention, Running, Step};
use crate::sorting::sort;

fn named<'s>(step: &'s Step, name: &str) -> Option<&'s Arg> {
    step.reason.args.iter().find(|(known, _)| *known == name).map(|(_, arg)| arg)
}

fn entity_of(step: &Step) -> Option<Piece> {
    if let Some(&Arg::Piece(entity)) = named(step, "entity") { Some(entity) } else { None }
}

impl<'a> Wording<'a> {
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
            ("outcome", self.outcome(step)),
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
            Phrase::Number(if let Some(Arg::Units(units)) = named(step, name) {
                units.len()
            } else {
                0
            })
        };
        slots.extend([("unit_count", count("units")), ("other_count", count("other_units"))]);
        let wanted =
            Phrase::message("wanted", slots.iter().cloned().chain([("seen", Phrase::Number(0))]));
        let layout = &self.rules.file.layout;
        let has_three_kinds = layout.box_shape().is_some() && !layout.has_extra_units();
        let clash = if has_three_kinds && layout.per_unit == PerUnit::Each(1) {
            "clash.boxes"
        } else {
            "clash.units"
        };
        if let Some(Arg::Blocks(blocks)) = named(step, "blocks") {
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
            self.quota(entity_of(step)),
        ]));
        // Earlier steps of its round may have given its subject all that it lacked, or left it no choice.
        let is_met = matches!(named(step, "count"), Some(Arg::Running(Running { count: 0, .. })));
        let key = match step.reason.key {
            _ if is_met && named(step, "subject").is_some() => "count.met",
            "overlap.fill" if named(step, "shared") == Some(&Arg::Cells(Cells::NONE)) => {
                "count.fill"
            }
            key => key,
        };
        let phrases = [Phrase::message(key, slots)].into_iter();
        let phrases = phrases.chain(unexcused.map(|lapses| lapses.remark));
        let said = self.catalogue.say(&phrases.collect(), &["sentences"]);
        // A reach that has no name is told by its rule.
        let needs_rule = step.reason.cites || said.contains(&self.say("reach.own", []));
        match needs_rule && !said.contains(&text) {
            true => self
                .join([said.as_str(), &self.say("remark.rule", [("rule", Phrase::Text(&text))])]),
            false => said,
        }
    }

    /// All that a step concludes. Cells that its sentence has just listed are "there".
    fn outcome(self, step: &Step) -> Phrase<'a> {
        let entities = self.rules.entities();
        let listed = |cells: Cells| ("cells", self.arg(&Arg::Cells(cells)));
        // A count of several entities does not tell which of them fills a cell.
        let counted = match named(step, "partners") {
            Some(Arg::Pieces(pieces)) if step.reason.key.starts_with("count.fill") => {
                pieces.iter().filter(|piece| entities.contains(piece)).collect()
            }
            _ => IndexSet::default(),
        };
        let placed =
            entities.clone().filter(|&entity| step.placements[entity].any()).map(|entity| {
                let is_listed = named(step, "cells") == Some(&Arg::Cells(step.placements[entity]));
                let key = if is_listed { "outcome.there" } else { "outcome.place" };
                let slots = [("entity", self.piece(entity)), listed(step.placements[entity])];
                let others = IndexSet(counted.0 & !(1 << entity));
                match others.is_empty() || others == counted {
                    true => Phrase::message(key, slots),
                    false => Phrase::message(
                        "outcome.only",
                        slots.into_iter().chain([("others", self.pieces(others))]),
                    ),
                }
            });
        let mut parts = Vec::from_iter(placed);
        let empty = entities
            .clone()
            .fold(self.rules.grid.all, |cells, entity| cells & step.eliminations[entity]);
        parts.extend(empty.any().then(|| Phrase::message("outcome.empty", [listed(empty)])));
        let out = |entity: Piece| step.eliminations[entity] - empty;
        for entity in entities.clone().filter(|&entity| out(entity).any()) {
            let alike: IndexSet =
                entities.clone().filter(|&other| out(other) == out(entity)).collect();
            if alike.nth(0) == entity {
                parts.push(Phrase::message(
                    "outcome.out",
                    [("entities", self.pieces(alike)), listed(out(entity))],
                ));
            }
        }
        Phrase::message("outcome", [("parts", Phrase::List(parts))])
    }

    /// Where a step starts, without what it concludes.
    pub(crate) fn look(self, step: &Step) -> String {
        let args = &step.reason.args;
        let has = |names: &[&str]| names.iter().all(|name| named(step, name).is_some());
        let key = match () {
            _ if has(&["subject"]) => "look.subject",
            _ if matches!(step.technique, Some(Technique::NoPartner | Technique::Pairing)) => {
                "look.targets"
            }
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
        self.say(
            key,
            slots.chain([("sources", self.arg(&Arg::Cells(cells))), self.quota(entity_of(step))]),
        )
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
            Mention::Cell(place) => Phrase::message("mention.cell", [("cell", cell(place))]),
            Mention::Number(number, place) => Phrase::message(
                "mention.number",
                [("number", Phrase::Number(number as usize)), ("cell", cell(place))],
            ),
            Mention::Mark(mark, one, other) => Phrase::message(
                "mention.mark",
                [("mark", self.piece(mark)), ("cell", cell(one)), ("other_cell", cell(other))],
            ),
            Mention::Board => Phrase::message("mention.board", []),
            Mention::Rule => Phrase::message("mention.rule", []),
        }
    }
}
