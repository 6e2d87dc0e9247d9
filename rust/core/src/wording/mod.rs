//! Sentences for players. Every word comes from a catalogue, which a translation can replace.

mod rules;
mod steps;

use pawdoku_base::catalogue::{Catalogue, Phrase};

use crate::board::{Cell, IndexSet, Piece, Unit, UnitKind};
use crate::rules::{Rules, Technique};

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
        Phrase::Piece(self.rules.file.name_of(piece))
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

    /// How many of `entity` a unit holds, or else the most of any. No quota is worded as several.
    pub(crate) fn quota(self, entity: Option<Piece>) -> (&'a str, Phrase<'a>) {
        let meant = self.rules.entities().filter(|&one| entity.is_none_or(|entity| one == entity));
        let quotas =
            meant.map(|one| if self.rules.has_quota(one) { self.rules.quota(one) } else { 2 });
        ("quota", Phrase::Number(quotas.max().unwrap_or(1) as usize))
    }

    fn area_kind(self) -> (&'a str, Phrase<'a>) {
        let kind =
            if self.rules.file.layout.has_own_regions() { "kind.region" } else { "kind.box" };
        ("kind", Phrase::message(kind, []))
    }

    /// A title and the idea, for players. `name` is a technique's, or `empty`.
    pub fn lesson(self, name: &str) -> [String; 2] {
        use Technique::{BoxSingle, LastPartner, LineSingle, SharedThreat};
        let has_wide_form = matches!(
            Technique::named(name),
            Some(BoxSingle | LineSingle | LastPartner | SharedThreat)
        );
        let form = if has_wide_form && self.rules.weighs_ways() { ".counts" } else { "" };
        ["title", "lesson"].map(|part| {
            self.say(&format!("{part}.{name}{form}"), [self.area_kind(), self.quota(None)])
        })
    }
}
