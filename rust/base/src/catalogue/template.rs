//! The syntax of a message; `docs/messages.md` describes it.

use std::iter::Peekable;
use std::str::Chars;

const MAX_NESTING: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Template(pub Vec<Part>);

#[derive(Clone, Debug)]
pub(super) enum Part {
    Text(String),
    Slot(Slot),
}

/// `{name:form:form}`, or with choices `{name|pattern,pattern=text|*=text}`.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: String,
    pub is_capitalised: bool,
    pub forms: Vec<String>,
    pub choices: Vec<(Vec<String>, Template)>,
}

type Source<'a> = Peekable<Chars<'a>>;

impl Template {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut source = text.chars().peekable();
        let template = parts(&mut source, 0)?;
        source.next().map_or(Ok(template), |_| Err("a } closes no slot; write \\} for one".into()))
    }

    /// Those within choices too.
    pub fn slots(&self) -> Vec<&Slot> {
        let mut slots = Vec::new();
        for part in &self.0 {
            if let Part::Slot(slot) = part {
                slots.push(slot);
                slots.extend(
                    slot.choices
                        .iter()
                        .flat_map(|(_, template)| template.slots())
                        .filter(|slot| slot.name != "*"),
                );
            }
        }
        slots
    }
}

impl Slot {
    /// The first choice with a pattern that fits: the text itself, `start*`, `*end` or `*`. With it,
    /// what the star stood for.
    pub fn choose(&self, subject: &str) -> Option<(&Template, String)> {
        let lowercase = subject.to_lowercase();
        let starred = |pattern: &String| match pattern.split_once('*') {
            Some((start, end)) => {
                let length = lowercase.strip_prefix(start)?.strip_suffix(end)?.chars().count();
                Some(subject.chars().skip(start.chars().count()).take(length).collect())
            }
            None => (lowercase == *pattern).then(String::new),
        };
        self.choices
            .iter()
            .find_map(|(patterns, template)| Some((template, patterns.iter().find_map(starred)?)))
    }
}

fn parts(source: &mut Source, depth: usize) -> Result<Template, String> {
    let mut parts = Vec::new();
    while let Some(next) = source.next_if(|&next| next != '}' && (next != '|' || depth == 0)) {
        let literal = match next {
            '{' => {
                parts.push(Part::Slot(slot(source, depth + 1)?));
                continue;
            }
            '\\' => source.next().unwrap_or(next),
            _ => next,
        };
        match parts.last_mut() {
            Some(Part::Text(text)) => text.push(literal),
            _ => parts.push(Part::Text(literal.into())),
        }
    }
    Ok(Template(parts))
}

fn until(source: &mut Source, ends: &str) -> String {
    std::iter::from_fn(|| source.next_if(|&next| !ends.contains(next))).collect()
}

fn slot(source: &mut Source, depth: usize) -> Result<Slot, String> {
    if depth > MAX_NESTING {
        return Err(format!("slots may nest at most {MAX_NESTING} deep"));
    }
    let head = until(source, "{|}");
    let mut words = head.split(':').map(str::trim);
    let name = words.next().unwrap_or_default();
    let mut choices: Vec<(Vec<String>, Template)> = Vec::new();
    while source.next_if_eq(&'|').is_some() {
        let patterns = until(source, "{|}=").to_lowercase();
        source.next_if_eq(&'=').ok_or(format!("a choice of {{{name}}} lacks its ="))?;
        let patterns = patterns.split(',').map(|pattern| pattern.trim().to_owned());
        choices.push((patterns.collect(), parts(source, depth)?));
    }
    source.next_if_eq(&'}').ok_or(format!("{{{name} is not closed"))?;
    if choices.last().is_some_and(|(patterns, _)| patterns != &["*"]) {
        return Err(format!("the last choice of {{{name}}} must be *="));
    }
    Ok(Slot {
        name: name.to_lowercase(),
        is_capitalised: name.starts_with(char::is_uppercase),
        forms: words.map(str::to_owned).collect(),
        choices,
    })
}
