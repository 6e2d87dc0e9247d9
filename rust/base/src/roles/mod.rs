//! A rule set whatever its names and order: its pieces' roles, its symmetries and its hash.
//!
//! Ids rest on this and never change; `docs/formats.md` specifies them.

mod labelling;
mod normal;

use std::fmt::Write;

use sha2::{Digest, Sha256};

use crate::indices::{IndexSet, Offset, Piece, transposed};
use crate::results::PuzzleId;
use crate::rule_file::{Cast, Layout, PerUnit, Regions, Rule};
use crate::sorting::{sort, sort_by_key};
use labelling::{Labeller, Labels, TooSymmetric, relabel, twins};

/// What one piece, or other subject, must see. A ban between pieces has one piece in `sees`, and a mirror
/// relation.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Relation {
    pub each: Piece,
    pub sees: IndexSet,
    pub offsets: Vec<Offset>,
    pub at_least: u32,
    pub at_most: Option<u32>,
    pub blocked_by: IndexSet,
    /// It has the same `each`, and no `unless` of its own.
    pub unless: Option<Box<Relation>>,
    pub in_region: bool,
    pub gaps: Vec<u32>,
    pub is_number: bool,
    /// The subjects that all get different partners, `each` among them; or none.
    pub own: IndexSet,
}

impl Relation {
    fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.unless.as_deref())
    }

    /// A copy with `change` made to it and to its exception.
    fn changed(&self, change: impl Fn(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed.unless.as_deref_mut().map(change);
        changed
    }
}

/// A turn or mirror: an optional transposition, then optional flips.
#[derive(Clone, Copy, Debug)]
pub struct Turn(u8);

impl Turn {
    /// For a cell, `flip_about` is the last row; for an offset, 0.
    pub fn apply(self, (rows, columns): Offset, flip_about: i8) -> Offset {
        let (rows, columns) = if self.0 & 4 == 0 { (rows, columns) } else { (columns, rows) };
        let flip = |bit: u8, value: i8| if self.0 & bit == 0 { value } else { flip_about - value };
        (flip(2, rows), flip(1, columns))
    }

    /// Those that map the boxes of `layout` onto boxes.
    pub(crate) fn all(layout: &Layout) -> impl Iterator<Item = Self> {
        let is_square = layout.box_shape().is_none_or(|(rows, columns)| rows == columns);
        (0..if is_square { 8 } else { 4 }).map(Self)
    }

    fn of_subject(self, subject: Piece) -> Piece {
        if self.0 & 4 == 0 { subject } else { transposed(subject) }
    }

    pub(crate) fn of_subjects(self, subjects: IndexSet) -> IndexSet {
        subjects.iter().map(|subject| self.of_subject(subject)).collect()
    }

    pub(crate) fn offsets(self, offsets: &mut [Offset]) {
        offsets.iter_mut().for_each(|offset| *offset = self.apply(*offset, 0));
        sort(offsets);
    }

    fn of_relations(self, relations: &[Relation]) -> Vec<Relation> {
        let turn = |Relation { each, offsets, own, .. }: &mut Relation| {
            (*each, *own) = (self.of_subject(*each), self.of_subjects(*own));
            self.offsets(offsets);
        };
        relations.iter().map(|relation| relation.changed(turn)).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Roles {
    /// The rules in normal form.
    pub relations: Vec<Relation>,
    /// Each turn that maps the rules onto their canonical form, with a numbering that does: for each
    /// piece, the labels of its twins. Pieces take those in order of first appearance.
    pub symmetries: Vec<(Turn, Vec<IndexSet>)>,
    /// For each label, a piece that plays that role.
    pub pieces_by_label: Vec<Piece>,
    pub cast: Cast,
    hash: Sha256,
}

impl Roles {
    pub(crate) fn new(layout: &Layout, cast: Cast, rules: &[Rule]) -> Result<Self, TooSymmetric> {
        let relations = normal::normalise(rules);
        let classes = cast.classes(&layout.per_unit);
        let twins = twins(&relations, &classes);
        let mut labeller = Labeller::new(&classes, &twins);
        let base: Labels = labeller
            .candidates(&relations)?
            .into_iter()
            .min_by_key(|labels| relabel(&relations, labels))
            .expect("the search ends in at least one numbering");
        let canonical = relabel(&relations, &base);
        let mut symmetries = Vec::new();
        for turn in Turn::all(layout) {
            let turned = turn.of_relations(&relations);
            for labels in labeller.candidates(&turned)? {
                if relabel(&turned, &labels) == canonical {
                    let labels =
                        twins.iter().map(|class| class.iter().map(|piece| labels[piece]).collect());
                    symmetries.push((turn, labels.collect()));
                }
            }
        }
        let mut pieces_by_label: Vec<Piece> = (0..classes.len()).collect();
        sort_by_key(&mut pieces_by_label, |&piece| base[piece]);
        let hash = Sha256::new_with_prefix(describe(
            layout,
            &layout.per_unit.reordered(&pieces_by_label),
            cast,
            &canonical,
        ));
        Ok(Self { relations, symmetries, pieces_by_label, cast, hash })
    }

    /// The roles of `rules`, which are these with their pieces in the order of their labels.
    pub(crate) fn relabelled(&self, rules: &[Rule]) -> Self {
        let mut relabelled = Self { relations: normal::normalise(rules), ..self.clone() };
        for (_, labels) in &mut relabelled.symmetries {
            *labels = self.pieces_by_label.iter().map(|&piece| labels[piece]).collect();
        }
        sort(&mut relabelled.pieces_by_label);
        relabelled
    }

    /// How many pieces, itself included, `piece` can swap with while all others stay.
    pub fn twins_of(&self, piece: Piece) -> usize {
        self.symmetries[0].1[piece].len()
    }

    pub fn id(&self, form: &[u8]) -> PuzzleId {
        let digest = self.hash.clone().chain_update(form).finalize();
        PuzzleId(digest[..16].iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    /// Equal for two rule sets exactly when they give their puzzles the same ids.
    pub fn fingerprint(&self) -> String {
        format!("r{:032x}", self.id(&[]).0)
    }
}

/// The normalised rules as they are hashed. A key at its default leaves no trace.
fn describe(layout: &Layout, per_unit: &PerUnit, cast: Cast, relations: &[Relation]) -> String {
    let regions = match layout.regions {
        Regions::Boxes(rows, columns) => format!("{rows}x{columns}"),
        other => other.name().to_owned(),
    };
    let mut text = format!("pawdoku {regions} {} {}\n", cast.entities().len(), cast.clues().len());
    let pairs = |pairs: &[Offset]| -> String {
        pairs.iter().map(|(rows, columns)| format!(" {rows},{columns}")).collect()
    };
    let quota = |quota: &Option<u32>| quota.map_or(" any".to_owned(), |quota| format!(" {quota}"));
    match per_unit {
        PerUnit::Each(1) => {}
        PerUnit::Each(each) => text += &format!("per_unit {each}\n"),
        PerUnit::Equal => text += "per_unit equal\n",
        PerUnit::ByEntity(all) => {
            text += &format!("per_unit{}\n", String::from_iter(all.iter().map(quota)))
        }
    }
    if layout.has_diagonals {
        text.push_str("diagonals\n");
    }
    let mut groups: Vec<_> = layout.groups.iter().collect();
    sort(&mut groups);
    for group in groups {
        let _ = writeln!(text, "group{}", pairs(group));
    }
    if !cast.terrain().is_empty() {
        let _ = writeln!(text, "terrain {}", cast.terrain().len());
    }
    if !cast.marks().is_empty() {
        let _ = writeln!(text, "marks {}", cast.marks().len());
    }
    let part = |relation: &Relation| {
        let Relation { each, sees, offsets, at_least, at_most, blocked_by, own, .. } = relation;
        let at_most = at_most.map_or("*".to_owned(), |most| most.to_string());
        let blocked = (!blocked_by.is_empty()).then(|| format!(" blocked_by {}", blocked_by.0));
        let (offsets, blocked) = (pairs(offsets), blocked.unwrap_or_default());
        let mut part = format!("{each} {} {at_least} {at_most}{offsets}{blocked}", sees.0);
        part.extend(relation.in_region.then_some(" region"));
        part.extend(relation.gaps.iter().map(|gap| format!(" not {gap}")));
        part.extend(relation.is_number.then_some(" number"));
        part.extend((!own.is_empty()).then(|| format!(" own {}", own.0)));
        part
    };
    for relation in relations {
        let _ =
            writeln!(text, "{}", relation.parts().map(part).collect::<Vec<_>>().join(" unless "));
    }
    text.push('\n');
    text
}
