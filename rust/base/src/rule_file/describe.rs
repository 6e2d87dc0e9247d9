//! A rule set as JSON, with the keys of a rule file.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Rule, RuleFile, Technique};
use crate::indices::{IndexSet, Piece};

impl RuleFile {
    /// The rule file with its defaults filled in and its reaches as offsets.
    pub fn to_json(&self) -> Value {
        let symbols = |pieces: std::ops::Range<Piece>| -> Map<_, _> {
            let pieces = self.pieces[pieces].iter();
            pieces.map(|piece| (piece.name.clone(), json!(char::from(piece.symbol)))).collect()
        };
        let setting = |technique: Technique| {
            (technique.name().to_owned(), json!(self.techniques[technique as usize]))
        };
        let icons = self
            .pieces
            .iter()
            .filter_map(|piece| Some((piece.name.clone(), json!(piece.icon.as_ref()?))));
        let mut value = Map::new();
        value.insert("name".into(), json!(self.name));
        value.insert("title".into(), json!(self.title()));
        value.extend(self.layout.keys().map(|(key, setting)| (key.to_owned(), setting)));
        let rest = json!({
            "max_givens": self.max_givens,
            "entities": symbols(0..self.entities),
            "clues": symbols(self.entities..self.pieces.len()),
            "rules": self.rules.iter().map(|rule| self.rule_to_json(rule)).collect::<Vec<_>>(),
            "techniques": Technique::ALL.into_iter().map(setting).collect::<Map<_, _>>(),
            "effort": self.player,
            "icons": icons.collect::<Map<_, _>>(),
        });
        value.extend(rest.as_object().cloned().unwrap_or_default());
        let mut value = Value::Object(value);
        for piece in self.pieces.iter().filter(|piece| piece.plural.is_some()) {
            value["plurals"][&piece.name] = json!(piece.plural);
        }
        if let Some(calibration) = self.calibration {
            value["calibration"] = json!(calibration);
        }
        value
    }

    fn rule_to_json(&self, rule: &Rule) -> Value {
        let names =
            |set: IndexSet| set.iter().map(|piece| &self.pieces[piece].name).collect::<Vec<_>>();
        let mut value =
            json!({"each": names(rule.each), "sees": names(rule.sees), "within": rule.offsets});
        if rule.kind.least() > 0 || rule.kind.most().is_none() {
            value["at_least"] = json!(rule.kind.least());
        }
        if let Some(most) = rule.kind.most() {
            value["at_most"] = json!(most);
        }
        if let Some(text) = &rule.text {
            value["text"] = json!(text);
        }
        value
    }
}

/// The rule file that says what `json`, in the form of [`RuleFile::to_json`], says.
pub fn json_to_rule_file(json: &Value) -> Result<String, String> {
    let table = toml::Table::deserialize(json).map_err(|error| error.to_string())?;
    toml::to_string(&table).map_err(|error| error.to_string())
}
