//! A language's messages: read, checked against the English ones, and written back.

mod phrase;
mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::rule_file::{RuleFile, suggest};
pub use phrase::Phrase;
use template::Template;

const FORMAT: u64 = 1;
const ENGLISH_FILE: &str = include_str!("../../data/messages.json");

/// The keys, or parts of keys, that only games with numbers, marks or free quotas have a use for.
#[rustfmt::skip]
const FOR_WIDE_COUNTS: &[&str] = &[
    "count", "counts", "outcome", "overlap", "pairing", "amount", "mention.cell", "mention.number",
    "mention.mark", "mention.board", "mention.rule", "list.clauses", "rule.equal", "rule.amounts",
    "rule.any", "rule.list", "rule.number", "rule.own", "unless.list", "remark.rule", "reach.in",
    "reach.beside", "reach.region", "look.subject", "naked_single.needed", "naked_single.run",
    "naked_single.rule", "no_partner.rule", "shared_threat.ways",
];

/// Younger than some whole translations. Where one lacks it, an older message stands in.
pub const WRONG_NOTE: &str = "hint.wrong_note";

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| {
    let file = serde_json::from_str(ENGLISH_FILE).map_err(|error| error.to_string());
    file.and_then(Catalogue::compile).expect("the English messages are tested")
});

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u64,
    language: String,
    #[serde(default)]
    messages: Map<String, Value>,
    /// For each piece of a rule file: its `name` and its other forms.
    #[serde(default)]
    pieces: BTreeMap<String, BTreeMap<String, String>>,
    /// The titles and rule texts of rule files, by their original wording.
    #[serde(default)]
    texts: BTreeMap<String, String>,
}

/// The reader would not say which key has a value of the wrong kind. Text must lie `depth` objects down.
fn check_kinds(path: &str, value: &Value, depth: usize) -> Result<(), String> {
    match (value, depth) {
        (Value::String(_), 0) => Ok(()),
        (_, 0) => Err(format!("{path}: expected text")),
        (Value::Object(fields), _) => fields
            .iter()
            .try_for_each(|(key, field)| check_kinds(&format!("{path}.{key}"), field, depth - 1)),
        _ => Err(format!("{path}: expected an object")),
    }
}

/// What it lacks is taken from the English one.
#[derive(Clone, Debug)]
pub struct Catalogue {
    templates: BTreeMap<String, Template>,
    language: String,
    pieces: BTreeMap<String, BTreeMap<String, String>>,
    texts: BTreeMap<String, String>,
    sources: Vec<(String, String)>,
}

impl Catalogue {
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    pub fn read(value: &Value) -> Result<Self, String> {
        if value["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err("this format of messages needs a newer pawdoku".into());
        }
        if value.get("format").is_some_and(|format| !format.is_u64()) {
            return Err("format: expected a whole number".into());
        }
        for (key, depth) in [("language", 0), ("messages", 1), ("pieces", 2), ("texts", 1)] {
            value.get(key).map_or(Ok(()), |field| check_kinds(key, field, depth))?;
        }
        let catalogue =
            Self::compile(File::deserialize(value).map_err(|error| error.to_string())?)?;
        for (key, template) in &catalogue.templates {
            catalogue.check(key, template).map_err(|cause| format!("messages.{key}: {cause}"))?;
        }
        Ok(catalogue)
    }

    fn compile(file: File) -> Result<Self, String> {
        let File { language, pieces, texts, .. } = file;
        let (mut templates, mut sources) = (BTreeMap::new(), Vec::new());
        for (key, text) in file.messages {
            let text = text.as_str().unwrap_or_default().to_owned();
            let template =
                Template::parse(&text).map_err(|cause| format!("messages.{key}: {cause}"))?;
            templates.insert(key.clone(), template);
            sources.push((key, text));
        }
        Ok(Self { templates, language, pieces, texts, sources })
    }

    /// A message may use the slots of the English one, in any form that the catalogue defines.
    fn check(&self, key: &str, template: &Template) -> Result<(), String> {
        let english = &ENGLISH.templates;
        let base = match key.rsplit_once('.') {
            _ if english.contains_key(key) => key,
            Some(("piece", _)) => "piece.a",
            Some((base, _)) if takes_forms(base) && english.contains_key(base) => base,
            _ => {
                return Err(format!(
                    "unknown message; {}",
                    suggest(key, &english.keys().collect::<Vec<_>>())
                ));
            }
        };
        let slots: BTreeSet<_> = english[base].slots().into_iter().map(|slot| &slot.name).collect();
        let keys =
            self.templates.keys().chain(english.keys()).filter_map(|key| key.rsplit_once('.'));
        let forms = keys.filter(|&(base, _)| takes_forms(base) || matches!(base, "piece" | "list"));
        let of_pieces = self.pieces.values().flat_map(BTreeMap::keys).map(String::as_str);
        let forms: BTreeSet<_> = forms.map(|(_, form)| form).chain(of_pieces).collect();
        for slot in template.slots() {
            if !slots.contains(&slot.name) {
                let hint = suggest(&slot.name, &Vec::from_iter(slots));
                return Err(format!("unknown slot {{{}}}; {hint}", slot.name));
            }
            if let Some(form) = slot.forms.iter().find(|form| !forms.contains(form.as_str())) {
                return Err(format!(
                    "unknown form {form:?}; {}",
                    suggest(form, &Vec::from_iter(forms))
                ));
            }
        }
        Ok(())
    }

    pub fn language(&self) -> &str {
        &self.language
    }

    /// The keys that it leaves to English. A piece's forms are each language's own affair.
    fn missing(&self) -> impl Iterator<Item = &str> {
        let keys = ENGLISH.sources.iter().map(|(key, _)| key.as_str());
        keys.filter(|&key| !key.starts_with("piece.") && !self.templates.contains_key(key))
    }

    /// Those of them that a player of `rules` could meet.
    pub fn untranslated(&self, rules: &RuleFile) -> impl Iterator<Item = &str> {
        let is_wide = |key: &str| {
            key.split('.').any(|part| FOR_WIDE_COUNTS.contains(&part))
                || FOR_WIDE_COUNTS.contains(&key)
        };
        let has_wide = rules.may_have_wide_counts();
        self.missing().filter(move |&key| key != WRONG_NOTE && (has_wide || !is_wide(key)))
    }

    pub fn has_own(&self, key: &str) -> bool {
        self.templates.contains_key(key)
    }

    fn template(&self, key: &str) -> Option<&Template> {
        self.templates.get(key).or_else(|| ENGLISH.templates.get(key))
    }

    fn piece_form(&self, piece: &str, form: &str) -> Option<&str> {
        Some(self.pieces.get(piece)?.get(form)?)
    }

    /// A designer's text, translated if the catalogue has it.
    pub fn text<'a>(&'a self, original: &'a str) -> &'a str {
        self.texts.get(original).map_or(original, String::as_str)
    }

    /// The file, with an entry for everything that `rules` give a translator to do.
    pub fn to_json(&self, rules: &RuleFile) -> Value {
        let missing: BTreeSet<_> = self.missing().collect();
        let english = ENGLISH.sources.iter().filter(|(key, _)| missing.contains(key.as_str()));
        let messages = self
            .sources
            .iter()
            .chain(english)
            .map(|(key, text)| (key.clone(), text.as_str().into()));
        let (mut pieces, mut texts) = (self.pieces.clone(), self.texts.clone());
        let named = rules
            .rules
            .iter()
            .flat_map(|rule| rule.clauses().map(|clause| rule.each | clause.sees));
        let subjects = named.flat_map(|named| named.iter()).map(|subject| rules.name_of(subject));
        for piece in rules.pieces.iter().chain(subjects) {
            let forms = pieces.entry(piece.name.clone()).or_default();
            forms.entry("name".into()).or_insert_with(|| piece.spoken());
            if let Some(plural) = &piece.plural {
                forms.entry("plural".into()).or_insert_with(|| plural.clone());
            }
        }
        let of_rules = rules.rules.iter().filter_map(|rule| rule.text.as_deref());
        for text in of_rules.chain([rules.title()]) {
            texts.entry(text.into()).or_insert_with(|| text.into());
        }
        let language = self.language.clone();
        serde_json::json!(File {
            format: FORMAT,
            language,
            messages: messages.collect(),
            pieces,
            texts
        })
    }
}

/// Whether `key` names a thing, which a language may need to inflect: `unit.row.dative`.
fn takes_forms(key: &str) -> bool {
    key == "cell"
        || ["unit.", "units.", "kind.", "reach.", "mention."]
            .iter()
            .any(|kind| key.starts_with(kind))
}
