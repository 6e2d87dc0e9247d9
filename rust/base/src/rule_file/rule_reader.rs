//! Reads the `[[rules]]` entries, and says what is wrong with one.

use super::node::{Node, Result, Table};
use super::pieces::SUBJECTS;
use super::reach::{HERE, ReachName, read_reach};
use super::{
    Cast, Clause, Kind, Layout, MAX_PIECES_WITH_NUMBERS, MAX_RULES, PieceName, Regions, Rule,
};
use crate::indices::{CELL, EMPTY, IndexSet, Piece, REGION, ROW};
use crate::sorting::sort;

const CLAUSE_KEYS: [&str; 6] = ["sees", "within", "at_least", "at_most", "exactly", "blocked_by"];
const NO_REGIONS: &str = "these rules have no boxes or regions; change \"regions\"";
/// Each costs the solver two more families.
const MAX_GAPS: usize = 16;

/// What the file's rules may name.
pub(super) struct RuleReader<'a> {
    pub pieces: &'a [PieceName],
    pub cast: Cast,
    pub layout: &'a Layout,
}

impl RuleReader<'_> {
    pub fn rules(&self, node: &Node) -> Result<Vec<Rule>> {
        let (mut rules, mut count) = (Vec::new(), 0);
        for item in node.items("one [[rules]] table for each rule")? {
            let rule = self.rule(&item, &rules)?;
            count +=
                rule.each.len() * rule.clauses().map(|one| 1 + one.gaps.len()).product::<usize>();
            if count > MAX_RULES {
                let cause =
                    format!("at most {MAX_RULES} rules, counting one for each name in \"each\"");
                return Err(item.error(cause));
            }
            rules.push(rule);
        }
        Ok(rules)
    }

    fn rule(&self, node: &Node, earlier: &[Rule]) -> Result<Rule> {
        let keys = [&["each"], &CLAUSE_KEYS[..], &["unless", "own", "hide", "text"]].concat();
        let table = node.table(&keys)?;
        let each = self.subjects(table.require("each")?)?;
        let main = self.clause(node, &table, each)?;
        if main.kind == Kind::Number {
            self.check_numbered(table.require("exactly")?, each, earlier)?;
        }
        let flag = |key, fits: bool, cause: &str| match table.get(key) {
            Some(node) if node.flag()? && !fits => Err(node.error(cause)),
            node => node.map_or(Ok(false), Node::flag),
        };
        Ok(Rule {
            each,
            own: flag("own", main.kind.least() == 1, "a partner of one's own needs at_least = 1")?,
            hide: flag(
                "hide",
                main.kind == Kind::Number,
                "only the numbers of a rule with exactly = \"number\" can be hidden",
            )?,
            main,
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
            let cause = match key {
                "unless" => format!("exceptions do not nest; {keys}"),
                "each" => format!("it is about the rule's own piece; {keys}"),
                "exactly" if node.is_text() => {
                    "an exception has no number of its own; give a count, or a list of counts"
                        .into()
                }
                _ => continue,
            };
            return Err(node.error(cause));
        }
        self.clause(node, &node.table(&CLAUSE_KEYS)?, each)
    }

    fn clause(&self, node: &Node, table: &Table, each: IndexSet) -> Result<Clause> {
        let sees = self.seen(table.require("sees")?)?;
        let (reaches, offsets, in_region) =
            match each.iter().find(|&one| self.sees_own_cells(one)) {
                Some(subject) => match table.get("within").or(table.get("blocked_by")) {
                    Some(node) => {
                        return Err(node
                            .error(format!("{}, so leave this key out", self.own_cells(subject))));
                    }
                    None => Default::default(),
                },
                None => read_reach(table.require("within")?, self.layout.widest_side())?,
            };
        if offsets.contains(&HERE) {
            self.check_here(table.require("within")?, each, sees)?;
        }
        if in_region && self.layout.regions == Regions::None {
            return Err(table.require("within")?.error(NO_REGIONS));
        }
        let blocked_by =
            table.read("blocked_by", |node| self.blockers(node, &reaches))?.unwrap_or_default();
        let (kind, gaps) = self.bounds(node, table)?;
        Ok(Clause { sees, offsets, reaches, in_region, blocked_by, kind, gaps })
    }

    fn bounds(&self, node: &Node, table: &Table) -> Result<(Kind, Vec<u32>)> {
        let count = |node: &Node| Ok(node.integer(0..=self.layout.most_cells() - 1)? as u32);
        let bound = |node: &Node| match node.text() {
            Ok("number") => Err(node.error("only exactly takes \"number\"")),
            _ => count(node),
        };
        let bounds = (table.read("at_least", bound)?, table.read("at_most", bound)?);
        let exactly = match (bounds, table.get("exactly")) {
            ((None, None), None) => {
                return Err(node.error("a rule needs at_least, at_most or exactly"));
            }
            ((None, None), Some(exactly)) => exactly,
            (_, Some(_)) => return Err(node.error("exactly cannot stand with at_least or at_most")),
            ((Some(least), Some(most)), None) if least > most => {
                return Err(node.error(format!("at_least ({least}) is more than at_most ({most})")));
            }
            ((least, most), None) => return Ok((Kind::of(least.unwrap_or(0), most), Vec::new())),
        };
        if exactly.is_text() {
            return exactly.choice("count", &["number"]).map(|_| (Kind::Number, Vec::new()));
        }
        let items = exactly.items("").unwrap_or_else(|_| vec![exactly.clone()]);
        let mut counts: Vec<_> = items.iter().map(count).collect::<Result<_>>()?;
        sort(&mut counts);
        let Some((&least, &most)) = counts.first().zip(counts.last()) else {
            return Err(exactly.error("the list is empty; give the counts that are allowed"));
        };
        let gaps = Vec::from_iter((least..most).filter(|count| !counts.contains(count)));
        if gaps.len() > MAX_GAPS {
            return Err(exactly.error(format!(
                "the list may leave out at most {MAX_GAPS} counts between its ends"
            )));
        }
        Ok((Kind::of(least, Some(most)), gaps))
    }

    /// Pieces, or some of the `others`, which start at `EMPTY`. A piece keeps a name that it has taken.
    fn named(&self, node: &Node, others: &[&str]) -> Result<IndexSet> {
        let items = node.one_or_more("a name or a list of names")?;
        if items.is_empty() {
            return Err(node.error("the list is empty; name at least one entity or clue"));
        }
        let own = self.pieces.iter().map(|piece| piece.name.as_str());
        let names: Vec<_> = own.chain(others.iter().copied()).collect();
        let piece = |item: &Node| {
            let index = item.choice("piece", &names)?;
            Ok(match index.checked_sub(self.pieces.len()) {
                Some(other) if other == SUBJECTS.len() => REGION,
                Some(other) => EMPTY + other,
                None => index,
            })
        };
        items.iter().map(piece).collect()
    }

    fn subjects(&self, node: &Node) -> Result<IndexSet> {
        let each = self.named(node, &[&SUBJECTS[..], &["box"]].concat())?;
        if each.contains(REGION) && self.layout.regions == Regions::None {
            return Err(node.error(NO_REGIONS));
        }
        let find = |wanted| each.iter().find(|&one| self.sees_own_cells(one) == wanted);
        match find(true).zip(find(false)) {
            Some((one, other)) => Err(node.error(format!(
                "{}, but {} needs \"within\"; give each a rule of its own",
                self.own_cells(one),
                self.name(other)
            ))),
            None => Ok(each),
        }
    }

    fn seen(&self, node: &Node) -> Result<IndexSet> {
        let sees = self.named(node, &SUBJECTS[..1])?;
        match sees.iter().find(|piece| self.cast.marks().contains(piece)) {
            Some(mark) => Err(node.error(format!(
                "{} is a mark, which is in no cell; name it in \"each\" or \"blocked_by\"",
                self.name(mark)
            ))),
            None => Ok(sees),
        }
    }

    fn sees_own_cells(&self, subject: Piece) -> bool {
        subject >= ROW || self.cast.marks().contains(&subject)
    }

    fn own_cells(&self, subject: Piece) -> String {
        match subject >= ROW {
            true => format!("a {} sees its own cells", self.name(subject)),
            false => format!("the mark {} sees the two cells beside it", self.name(subject)),
        }
    }

    fn name(&self, piece: Piece) -> &str {
        &self.pieces.get(piece).unwrap_or_else(|| PieceName::of_subject(piece, self.layout)).name
    }

    fn names(&self, pieces: impl Iterator<Item = usize>) -> String {
        pieces.map(|piece| self.name(piece)).collect::<Vec<_>>().join(", ")
    }

    /// A number stands on something that the puzzle shows, and means one thing there.
    fn check_numbered(&self, node: &Node, each: IndexSet, earlier: &[Rule]) -> Result<()> {
        if let Some(other) = each.iter().find(|one| *one < CELL && !self.cast.clues().contains(one))
        {
            return Err(node.error(format!(
                "a number stands on a clue, a cell, a row, a column, a region or the board, and {} is none",
                self.name(other)
            )));
        }
        if self.cast.edges().end > MAX_PIECES_WITH_NUMBERS {
            return Err(node.error(format!(
                "rules with numbers take at most {MAX_PIECES_WITH_NUMBERS} pieces in all, where a mark counts as two"
            )));
        }
        let numbered = earlier.iter().zip(1..).filter(|(rule, _)| rule.main.kind == Kind::Number);
        let mut shared = numbered.filter_map(|(rule, number): (_, usize)| {
            Some(((rule.each & each).iter().next()?, number))
        });
        shared.next().map_or(Ok(()), |(subject, number)| {
            let name = self.name(subject);
            Err(node.error(format!(
                "rule {number} already gives each {name} a number, and a place has one at most"
            )))
        })
    }

    /// Only terrain shares a cell with a piece.
    fn check_here(&self, node: &Node, each: IndexSet, sees: IndexSet) -> Result<()> {
        let terrain = self.cast.terrain();
        let cause = if each == IndexSet::of(CELL) {
            return Ok(());
        } else if terrain.is_empty() {
            "these rules have none; add a [terrain] table, or look around with orthogonal or king"
                .into()
        } else if !(each | sees).iter().any(|piece| terrain.contains(&piece)) {
            format!("this rule names none; \"sees\" or \"each\" may name {}", self.names(terrain))
        } else if let Some(piece) = (each & sees).iter().next() {
            format!("{} would see itself; leave \"here\" out, and count one less", self.name(piece))
        } else {
            return Ok(());
        };
        Err(node.error(format!("\"here\" is a piece's own cell, for terrain, but {cause}")))
    }

    fn blockers(&self, node: &Node, reaches: &[ReachName]) -> Result<IndexSet> {
        let (blockers, clues, marks) =
            (self.named(node, &[])?, self.cast.clues(), self.cast.marks());
        if let Some(piece) =
            blockers.iter().find(|piece| !clues.contains(piece) && !marks.contains(piece))
        {
            let what = if piece < clues.start { "an entity" } else { "terrain" };
            let possible = match self.names(clues.chain(marks)) {
                names if names.is_empty() => "add one under [clues]".into(),
                names => format!("expected one of: {names}"),
            };
            let name = self.name(piece);
            return Err(node
                .error(format!("{name} is {what}, and only a clue or a mark blocks; {possible}")));
        }
        let has_mark = blockers.iter().any(|piece| marks.contains(&piece));
        let is_blocked =
            |reach: ReachName| reach.is_ray() || has_mark && reach == ReachName::Orthogonal;
        let what = match reaches.iter().find(|&&reach| !is_blocked(reach)) {
            Some(reach) => reach.name(),
            None if reaches.is_empty() => "a list of offsets",
            None => return Ok(blockers),
        };
        Err(node.error(match has_mark {
            true => format!(
                "a mark blocks only sight that crosses its edge, and {what} does not; \"within\" may be orthogonal, up, down, left or right, or a list of those"
            ),
            false => format!(
                "only a ray can be blocked, and {what} is none; \"within\" may be up, down, left or right, or a list of those"
            ),
        }))
    }
}
