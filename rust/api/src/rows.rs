//! The result columns, in the one list that every host builds its rows from.

use std::borrow::Cow;

use pawdoku_base::results::{Extras, Grade, Graded, Status};
use pawdoku_base::rule_file::Technique;
use serde_json::Value;

use crate::Request;

/// Text that is not a board.
pub struct Unreadable {
    pub text: Option<String>,
    pub error: String,
}

pub type Row = Result<Graded, Unreadable>;
type Getter<T> = Box<dyn Fn(&Row) -> Option<T>>;

pub enum Column {
    Text(fn(&Row) -> Option<Cow<'_, str>>),
    Count(Getter<u32>),
    Number(Getter<f64>),
}

fn read(row: &Row) -> Option<&Graded> {
    row.as_ref().ok()
}

fn fair(row: &Row) -> Option<&Grade> {
    read(row)?.grade.as_ref()
}

pub fn extras(request: &mut Request) -> crate::Result<Extras> {
    Ok(Extras { effort: request.flag("effort")?, structure: request.flag("structure")? })
}

fn needed_rules(row: &Row) -> Option<Cow<'_, str>> {
    let needed = (1_u32..).zip(&read(row)?.structure.as_ref()?.needs).filter(|&(_, &needs)| needs);
    Some(Vec::from_iter(needed.map(|(number, _)| number.to_string())).join(" ").into())
}

pub fn columns(extras: Extras) -> Vec<(String, Column)> {
    use Column::Text;
    let count = |get: fn(&Row) -> Option<u32>| Column::Count(Box::new(get));
    let number = |get: fn(&Row) -> Option<f64>| Column::Number(Box::new(get));
    let head = [
        ("id", Text(|row| Some(read(row)?.id.to_string().into()))),
        (
            "puzzle",
            Text(|row| {
                row.as_ref()
                    .map_or_else(|bad| bad.text.as_deref(), |row| Some(row.puzzle.as_str()))
                    .map(Cow::from)
            }),
        ),
        ("solution", Text(|row| Some(read(row)?.solution.as_ref()?.as_str().into()))),
        (
            "status",
            Text(|row| Some(read(row).map_or(Status::Invalid, |row| row.status).name().into())),
        ),
        (
            "error",
            Text(|row| {
                row.as_ref()
                    .map_or_else(|bad| Some(&bad.error), |row| row.error.as_ref())
                    .map(Cow::from)
            }),
        ),
        ("clues", count(|row| Some(read(row)?.clues))),
        ("givens", count(|row| Some(read(row)?.givens))),
        ("tier", Text(|row| Some(fair(row)?.tier.name().into()))),
        ("hardest", Text(|row| Some(fair(row)?.hardest?.name().into()))),
        ("rounds", count(|row| Some(fair(row)?.rounds))),
        ("score", number(|row| Some(fair(row)?.score))),
    ];
    let uses = Technique::ALL.map(|technique| {
        let get = move |row: &Row| Some(fair(row)?.uses[technique as usize].into());
        (format!("uses_{}", technique.name()), Column::Count(Box::new(get)))
    });
    let tail = [
        ("opportunities", number(|row| Some(fair(row)?.opportunities))),
        ("bottlenecks", count(|row| Some(fair(row)?.bottlenecks))),
        ("cases", count(|row| Some(fair(row)?.cases))),
        ("trial_depth", count(|row| read(row)?.trial_depth)),
        ("side", count(|row| Some(read(row)?.side))),
    ];
    let effort = [
        ("effort", number(|row| Some(read(row)?.effort?.effort))),
        ("notes", count(|row| Some(read(row)?.effort?.notes))),
        ("empty_marks", count(|row| Some(read(row)?.effort?.empty_marks))),
    ];
    let structure = [
        ("needed_rules", Text(needed_rules)),
        ("crux", number(|row| read(row)?.structure.as_ref()?.crux)),
    ];
    let owned = |(name, column): (&str, Column)| (name.to_owned(), column);
    let tail = tail.into_iter().chain(effort.into_iter().filter(|_| extras.effort));
    let tail = tail.chain(structure.into_iter().filter(|_| extras.structure));
    head.into_iter().map(owned).chain(uses).chain(tail.map(owned)).collect()
}

pub(crate) fn to_json(columns: &[(String, Column)], row: &Row) -> Value {
    let value = |column: &Column| match column {
        Column::Text(get) => Value::from(get(row)),
        Column::Count(get) => get(row).into(),
        Column::Number(get) => get(row).into(),
    };
    columns.iter().map(|(name, column)| (name.as_str(), value(column))).collect()
}
