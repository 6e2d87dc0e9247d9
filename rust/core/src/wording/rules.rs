//! The rules in words.

use pawdoku_base::catalogue::Phrase;
use pawdoku_base::indices::{CELL, ROW};
use pawdoku_base::rule_file::{HERE, PerUnit};

use super::{Wording, cell, unit};
use crate::board::{Offset, Piece, UnitKind};
use crate::rules::{Clause, Kind, ReachName, Rule, Side, Usage};

/// The words that leave a player unsure about diagonals. A rule that is told in others, such as steps, may
/// well count them.
const WORDS_FOR_NEAR: [&str; 8] =
    ["next to", "beside", "touch", "adjacent", "neighbo", "near", "border", "side"];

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

/// How a piece fails a rule with an exception.
pub(super) struct Lapses<'a> {
    /// Both failures, for a step that tells them itself.
    pub in_step: [(&'a str, Phrase<'a>); 2],
    /// Why the piece is not excused, for a step that uses the other clause.
    pub remark: Phrase<'a>,
}

impl<'a> Wording<'a> {
    /// The rules for players: that of the units, then one sentence for each of the rule file.
    pub fn sentences(self) -> Vec<String> {
        let mut sentences = vec![self.units()];
        let mut has_explained_rays = false;
        for rule in &self.rules.file.rules {
            let looks = |is_meant: fn(ReachName) -> bool| {
                let is_free = |clause: &Clause, reach: ReachName| {
                    clause.blocked_by.is_empty() || !reach.is_ray()
                };
                rule.clauses().any(|clause| {
                    clause.reaches.iter().any(|&reach| is_meant(reach) && is_free(clause, reach))
                })
            };
            let text = rule.text.as_deref().unwrap_or_default().to_lowercase();
            let says_near =
                text.is_empty() || WORDS_FOR_NEAR.iter().any(|word| text.contains(word));
            let has_corners = looks(|reach| matches!(reach, ReachName::Diagonal | ReachName::King));
            let has_free_ray = looks(ReachName::is_ray);
            let remarks = [
                (
                    "remark.orthogonal",
                    looks(|reach| reach == ReachName::Orthogonal) && !has_corners && says_near,
                ),
                ("remark.ray", has_free_ray && !has_explained_rays),
            ];
            // Beside blocked rays, each free one must say so.
            has_explained_rays |= has_free_ray && self.rules.blockers().is_empty();
            let mut parts = vec![self.rule(rule)];
            parts
                .extend(remarks.iter().filter(|(_, fits)| *fits).map(|(key, _)| self.say(key, [])));
            let pieces = [("each", self.pieces(rule.each)), ("sees", self.pieces(rule.main.sees))];
            let sharing =
                self.rules.allows_sharing(rule).then(|| self.say("remark.shared", pieces));
            parts.extend(
                sharing.filter(|remark| sentences.iter().all(|earlier| !earlier.ends_with(remark))),
            );
            sentences.push(self.join(parts.iter().map(String::as_str)));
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
        let amount = |entity| {
            Phrase::message("amount", [("entity", self.piece(entity)), self.quota(Some(entity))])
        };
        let amounts = ("amounts", self.rules.rationed().map(amount).collect());
        let key = match layout.per_unit {
            PerUnit::Each(1) if layout.box_shape().is_some() => "rule.units",
            PerUnit::Each(_) => "rule.quota",
            PerUnit::Equal => "rule.equal",
            PerUnit::ByEntity(_) => "rule.amounts",
        };
        let mut parts = Vec::new();
        if self.rules.load() > 0 {
            parts.push(self.say(key, [entities, ("kinds", kinds), amounts, self.quota(None)]));
            parts.extend(layout.has_diagonals.then(|| self.say("rule.diagonals", [])));
            for &group in grid.listed_extras.iter().filter(|unit| unit.kind() == UnitKind::Group) {
                let cells = grid.cells_of(group).into_iter().map(cell).collect();
                parts.push(self.say("rule.group", [("unit", unit(group)), ("cells", cells)]));
            }
        }
        if self.rules.has_free_entities() {
            let free = self.rules.entities().filter(|&entity| !self.rules.has_quota(entity));
            parts.push(self.say("rule.any", [("entities", self.pieces(free.collect()))]));
        }
        // Without boxes the entities may fill one side and not another, so this goes by the usual one.
        let has_room = layout.per_unit != PerUnit::Equal && self.rules.load() < layout.side;
        parts.extend(has_room.then(|| self.say("rule.empty", [])));
        self.join(parts.iter().map(String::as_str))
    }

    /// One rule, without remarks.
    pub fn rule(self, rule: &'a Rule) -> String {
        if let Some(text) = rule.text.as_ref().filter(|text| !text.is_empty()) {
            return self.catalogue.text(text).to_owned();
        }
        let sentence = |(clause, start): (&Clause, &str)| {
            let (kind, count) = match clause.kind {
                _ if !clause.gaps.is_empty() => ("list", 0),
                Kind::Number => ("number", 0),
                Kind::None => ("none", 0),
                Kind::AtLeast(count) => ("at_least", count),
                Kind::AtMost(count) => ("at_most", count),
                Kind::Exactly(count) => ("exactly", count),
                Kind::Between(_, most) => ("between", most),
            };
            let slots = [
                ("each", self.pieces(rule.each)),
                ("sees", self.pieces(clause.sees)),
                ("reach", self.reach(rule.each.iter().next().unwrap_or(0), clause)),
                ("count", Phrase::Number(count as usize)),
                ("least", Phrase::Number(clause.kind.least() as usize)),
                ("counts", clause.allowed().map(|count| Phrase::Number(count as usize)).collect()),
            ];
            Phrase::message(format!("{start}.{kind}"), slots)
        };
        let sentences = rule.clauses().zip(["rule", "unless"]).map(sentence);
        let own =
            rule.own.then(|| Phrase::message("rule.own", [("sees", self.pieces(rule.main.sees))]));
        self.catalogue.say(&sentences.chain(own).collect(), &["sentences"])
    }

    fn reach(self, holder: Piece, clause: &Clause) -> Phrase<'a> {
        use ReachName::{Down, Here, Left, Right, Up};
        let named = |name: &str| Phrase::message(format!("reach.{name}"), [self.area_kind()]);
        let here = match holder {
            ROW.. => return named("in"),
            _ if self.rules.cast.marks().contains(&holder) => return named("beside"),
            CELL => "in",
            _ if self.rules.terrain().contains(&holder) => "on",
            _ => "under",
        };
        let has = |reach| clause.reaches.contains(&reach);
        let name = |&reach: &ReachName| match reach {
            Here => Some(here),
            Up if has(Down) => Some("column"),
            Left if has(Right) => Some("row"),
            Down if has(Up) => None,
            Right if has(Left) => None,
            _ => Some(reach.name()),
        };
        let mut names: Vec<_> = clause.reaches.iter().filter_map(name).collect();
        if names == ["column", "row"] {
            names = vec!["lines"];
        }
        let mut parts: Vec<_> = names.into_iter().map(named).collect();
        if parts.is_empty() {
            let offsets = clause.offsets.iter().copied().filter(|&offset| offset != HERE);
            parts.extend(clause.offsets.contains(&HERE).then(|| named(here)));
            parts.extend(clause.in_region.then(|| named("region")));
            parts.push(Phrase::message(
                "reach.offsets",
                [("offsets", offsets.map(offset).collect())],
            ));
        }
        let union = match parts.len() {
            1 => parts.remove(0),
            _ => Phrase::message("reach.union", [("reaches", Phrase::List(parts))]),
        };
        if clause.blocked_by.is_empty() {
            return union;
        }
        Phrase::message(
            "reach.blocked",
            [("reach", union), ("blockers", self.pieces(clause.blocked_by))],
        )
    }

    /// A list of offsets is too long for a step.
    pub(super) fn short_reach(self, holder: Piece, clause: &Clause) -> Phrase<'a> {
        if clause.reaches.is_empty() {
            Phrase::message("reach.own", [])
        } else {
            self.reach(holder, clause)
        }
    }

    /// That a piece would break one side of a clause, in a message of the family `start`.
    pub(crate) fn lapse(self, start: &str, usage: &Usage, clause: &Clause) -> Phrase<'a> {
        let (way, count) = match usage.side {
            Side::Least => ("few", clause.kind.least()),
            _ => ("many", clause.kind.most().unwrap_or(0)),
        };
        let slots = [
            ("each", self.piece(usage.each)),
            ("sees", self.pieces(clause.sees)),
            ("reach", self.short_reach(usage.each, clause)),
            ("count", Phrase::Number(count as usize)),
        ];
        Phrase::message(format!("{start}.{way}"), slots)
    }

    pub(super) fn lapses(self, usage: &Usage) -> Option<Lapses<'a>> {
        let used = self.rules.rule_of(usage)?;
        let (excuse, failed) = (usage.unless.as_deref()?, used.failed?);
        let mut both =
            [self.lapse("lapse", usage, used.clause), self.lapse("lapse", excuse, failed)];
        // In the order of the rule's own sentence.
        if !std::ptr::eq(used.clause, &self.rules.file.rules[used.index].main) {
            both.reverse();
        }
        let [main, unless] = both;
        let remark = self.lapse("remark", excuse, failed);
        Some(Lapses { in_step: [("lapse", main), ("other_lapse", unless)], remark })
    }
}
