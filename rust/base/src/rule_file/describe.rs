//! A rule set as JSON, with the keys of a rule file.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Clause, HERE, Kind, Rule, RuleFile, Technique, Use};
use crate::indices::{IndexSet, Piece};

impl RuleFile {
    /// The rule file with its defaults filled in and its simple reaches as offsets.
    pub fn to_json(&self) -> Value {
        let symbols = |pieces: std::ops::Range<Piece>| -> Map<_, _> {
            let pieces = self.pieces[pieces].iter();
            pieces.map(|piece| (piece.name.clone(), json!(char::from(piece.symbol)))).collect()
        };
        let setting = |technique: Technique| {
            (technique.name().to_owned(), json!(self.techniques[technique as usize]))
        };
        // So the packs of other rules stay readable by the releases that lack these techniques.
        let is_written = |technique: &Technique| {
            let is_newer = matches!(technique.is_for(), Use::OwnPartners | Use::FreeCounts);
            let is_default = self.techniques[*technique as usize] == technique.default_setting();
            !(is_newer && is_default) || self.may_have_wide_counts()
        };
        let icons = self
            .pieces
            .iter()
            .filter_map(|piece| Some((piece.name.clone(), json!(piece.icon.as_ref()?))));
        let mut value = Map::new();
        value.insert("name".into(), json!(self.name));
        value.insert("title".into(), json!(self.title()));
        value
            .extend(self.layout.keys(&self.pieces).map(|(key, setting)| (key.to_owned(), setting)));
        let rest = json!({
            "max_givens": self.max_givens,
            "entities": symbols(self.cast.entities()),
            "clues": symbols(self.cast.clues()),
            "rules": self.rules.iter().map(|rule| self.rule_to_json(rule, false)).collect::<Vec<_>>(),
            "techniques": Technique::ALL.into_iter().filter(is_written).map(setting).collect::<Map<_, _>>(),
            "effort": self.player,
            "icons": icons.collect::<Map<_, _>>(),
        });
        value.extend(rest.as_object().cloned().unwrap_or_default());
        let mut value = Value::Object(value);
        if !self.cast.terrain().is_empty() {
            value["terrain"] = symbols(self.cast.terrain()).into();
        }
        if !self.cast.marks().is_empty() {
            value["marks"] = symbols(self.cast.marks()).into();
        }
        for piece in self.pieces.iter().filter(|piece| piece.density.is_some()) {
            value["density"][&piece.name] = json!(piece.density);
        }
        for piece in self.pieces.iter().filter(|piece| piece.plural.is_some()) {
            value["plurals"][&piece.name] = json!(piece.plural);
        }
        if let Some(calibration) = self.calibration {
            value["calibration"] = json!(calibration);
        }
        value
    }

    /// The rules with their reaches by name, so that they also fit a board of another side.
    pub fn rules_by_name(&self) -> Value {
        self.rules.iter().map(|rule| self.rule_to_json(rule, true)).collect()
    }

    fn names(&self, pieces: IndexSet) -> Value {
        pieces.iter().map(|piece| self.name_of(piece).name.as_str()).collect()
    }

    fn rule_to_json(&self, rule: &Rule, by_name: bool) -> Value {
        let mut value =
            self.with_clause(json!({"each": self.names(rule.each)}), &rule.main, by_name);
        if let Some(unless) = &rule.unless {
            value["unless"] = self.with_clause(json!({}), unless, by_name);
        }
        for (key, _) in [("own", rule.own), ("hide", rule.hide)].into_iter().filter(|flag| flag.1) {
            value[key] = json!(true);
        }
        if let Some(text) = &rule.text {
            value["text"] = json!(text);
        }
        value
    }

    fn with_clause(&self, mut value: Value, clause: &Clause, by_name: bool) -> Value {
        let offset = |&offset| if offset == HERE { json!("here") } else { json!(offset) };
        value["sees"] = self.names(clause.sees);
        if !clause.reaches.is_empty() && (by_name || !clause.is_spelled_out()) {
            value["within"] = clause.reaches.iter().map(|reach| reach.name()).collect();
        } else if !clause.offsets.is_empty() {
            let region = clause.in_region.then(|| json!("region"));
            value["within"] = clause.offsets.iter().map(offset).chain(region).collect();
        }
        if !clause.blocked_by.is_empty() {
            value["blocked_by"] = self.names(clause.blocked_by);
        }
        if clause.kind == Kind::Number || !clause.gaps.is_empty() {
            let is_number = clause.kind == Kind::Number;
            value["exactly"] = if is_number { json!("number") } else { clause.allowed().collect() };
            return value;
        }
        if clause.kind.least() > 0 || clause.kind.most().is_none() {
            value["at_least"] = json!(clause.kind.least());
        }
        if let Some(most) = clause.kind.most() {
            value["at_most"] = json!(most);
        }
        value
    }
}

impl Clause {
    /// Whether its offsets say all, its name included.
    pub(super) fn is_spelled_out(&self) -> bool {
        self.reaches.len() < 2
            && !self.in_region
            && self.blocked_by.is_empty()
            && !self.offsets.contains(&HERE)
    }
}

/// The rule file that says what `json`, in the form of [`RuleFile::to_json`], says.
pub fn json_to_rule_file(json: &Value) -> Result<String, String> {
    let table = toml::Table::deserialize(json).map_err(|error| error.to_string())?;
    toml::to_string(&table).map_err(|error| error.to_string())
}
