//! What is to be said, and the saying of it in a catalogue's language.

use std::cell::Cell;

use super::Catalogue;
use super::template::{Part, Slot, Template};
use crate::rule_file::PieceName;

/// Forms may refer to each other, so a sentence has a limit on depth and on the parts filled in.
const MAX_DEPTH: usize = 24;
const MAX_PARTS: usize = 100_000;

#[derive(Clone, Debug)]
pub enum Phrase<'a> {
    Text(&'a str),
    Number(usize),
    Piece(&'a PieceName),
    Message(String, Vec<(&'a str, Phrase<'a>)>),
    List(Vec<Phrase<'a>>),
    Apart(Box<Phrase<'a>>),
}

impl<'a> Phrase<'a> {
    pub fn message(
        key: impl Into<String>,
        slots: impl IntoIterator<Item = (&'a str, Self)>,
    ) -> Self {
        Self::Message(key.into(), slots.into_iter().collect())
    }

    /// As an item of a list, whose forms it does not take.
    pub fn apart(self) -> Self {
        Self::Apart(Box::new(self))
    }
}

impl<'a> FromIterator<Phrase<'a>> for Phrase<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl Catalogue {
    pub fn say(&self, phrase: &Phrase, forms: &[&str]) -> String {
        let forms: Vec<_> = forms.iter().map(|&form| form.to_owned()).collect();
        Speaker { catalogue: self, parts_left: Cell::new(MAX_PARTS) }.say(phrase, &forms, 0)
    }
}

struct Speaker<'a> {
    catalogue: &'a Catalogue,
    parts_left: Cell<usize>,
}

impl Speaker<'_> {
    /// The message that gives a `kind` of thing the first of `forms` that there is one for.
    fn in_form(&self, kind: &str, forms: &[String]) -> Option<&Template> {
        forms.iter().find_map(|form| self.catalogue.template(&format!("{kind}.{form}")))
    }

    fn say(&self, phrase: &Phrase, forms: &[String], depth: usize) -> String {
        match phrase {
            Phrase::Text(text) => (*text).to_owned(),
            Phrase::Apart(phrase) => self.say(phrase, &[], depth),
            Phrase::Number(number) => number.to_string(),
            Phrase::Piece(piece) => {
                let own =
                    |form: &str| self.catalogue.piece_form(&piece.name, form).map(str::to_owned);
                let slots = [("piece", phrase.clone())];
                // "Owl 2" has no plural of its own.
                let is_labelled = piece.is_labelled() && forms.iter().any(|form| form == "plural");
                let template = match is_labelled && self.catalogue.language() == "en" {
                    true => self.catalogue.template("piece.labelled"),
                    false => self.in_form("piece", forms),
                };
                (forms.iter().find_map(|form| own(form)))
                    .or_else(|| {
                        piece.plural.clone().filter(|_| forms.iter().any(|form| form == "plural"))
                    })
                    .or_else(|| Some(self.fill(template?, &slots, depth)))
                    .or_else(|| own("name"))
                    .unwrap_or_else(|| piece.spoken())
            }
            Phrase::Message(key, slots) => {
                let template = self.in_form(key, forms).or_else(|| self.catalogue.template(key));
                self.fill(template.expect("the English catalogue has every message"), slots, depth)
            }
            Phrase::List(items) => {
                let last = forms
                    .iter()
                    .find(|form| self.catalogue.template(&format!("list.{form}")).is_some());
                let last = last.map_or("and", String::as_str);
                let said = items.iter().map(|item| self.say(item, forms, depth)).zip(1..);
                let joined = said.reduce(|(first, _), (second, count)| {
                    let joint = if count < items.len() && matches!(last, "and" | "or") {
                        "comma"
                    } else {
                        last
                    };
                    let slots =
                        [("first", Phrase::Text(&first)), ("second", Phrase::Text(&second))];
                    (self.say(&Phrase::message(format!("list.{joint}"), slots), &[], depth), count)
                });
                joined.unwrap_or_default().0
            }
        }
    }

    fn fill(&self, template: &Template, slots: &[(&str, Phrase)], depth: usize) -> String {
        let mut said = String::new();
        for part in &template.0 {
            let text = match part {
                _ if depth > MAX_DEPTH || self.parts_left.get() == 0 => return "…".into(),
                Part::Text(text) => text,
                Part::Slot(slot) => &self.slot(slot, slots, depth + 1),
            };
            self.parts_left.set(self.parts_left.get().saturating_sub(1 + text.len() / 64));
            said += text;
        }
        said
    }

    fn slot(&self, slot: &Slot, slots: &[(&str, Phrase)], depth: usize) -> String {
        let value = slots.iter().find(|(name, _)| *name == slot.name);
        let (_, value) = value.expect("a message uses only the slots of the English one");
        let mut said = match value {
            Phrase::List(items) if !slot.choices.is_empty() && slot.forms.is_empty() => {
                items.len().to_string()
            }
            _ => self.say(value, &slot.forms, depth),
        };
        if let Some((template, starred)) = slot.choose(&said) {
            said = self.fill(template, &[&[("*", Phrase::Text(&starred))], slots].concat(), depth);
        }
        match said.chars().next() {
            Some(first) if slot.is_capitalised => {
                first.to_uppercase().chain(said.chars().skip(1)).collect()
            }
            _ => said,
        }
    }
}
