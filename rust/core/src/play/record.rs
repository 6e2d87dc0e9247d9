//! A step as hosts get it and packs store it; `docs/formats.md` describes it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::board::{Cells, Piece, Unit};
use crate::rules::Technique;
use crate::solver::{Arg, Mention, Running, Step};
use crate::sorting::sort_by_key;
use crate::wording::Wording;

/// Cells, each with an entity's name.
pub(super) type Pairs = Vec<(usize, String)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepRecord {
    pub technique: String,
    pub round: u32,
    pub cases: u32,
    pub key: String,
    pub args: Map<String, Value>,
    pub sources: Vec<usize>,
    #[serde(default)]
    pub causes: Vec<usize>,
    /// The place of its sentence: 0 for the units, and the rule file's from 1.
    #[serde(default)]
    pub rule: usize,
    pub placements: Pairs,
    pub eliminations: Pairs,
    pub empty: Vec<usize>,
    pub needs: Vec<usize>,
    #[serde(default)]
    pub notes: u32,
    pub text: String,
}

impl StepRecord {
    pub fn all(wording: Wording, steps: &[Step]) -> Vec<Self> {
        steps.iter().map(|step| Self::of(wording, step)).collect()
    }

    pub(super) fn of(wording: Wording, step: &Step) -> Self {
        let (rules, grid) = (wording.rules, &wording.rules.grid);
        let name = |piece: Piece| rules.file.name_of(piece).name.clone();
        let unit = |unit: &Unit| json!({"kind": unit.kind().name(), "number": unit.index() + 1});
        let mention = |mention: &Mention| match *mention {
            Mention::Piece(piece, cell) => json!({"piece": name(piece), "cell": grid.number[cell]}),
            Mention::PieceIn(piece, within) => json!({"piece": name(piece), "unit": unit(&within)}),
            Mention::Unit(whole) => json!({"unit": unit(&whole)}),
            Mention::Cell(cell) => json!({"cell": grid.number[cell]}),
            Mention::Number(number, cell) => json!({"number": number, "cell": grid.number[cell]}),
            Mention::Mark(mark, one, other) => {
                json!({"mark": name(mark), "cells": [grid.number[one], grid.number[other]]})
            }
            Mention::Board => json!({"board": true}),
            Mention::Rule => json!({"rule": true}),
        };
        let pairs = |layers: &[Cells]| {
            let of_entity = |entity| {
                grid.numbers(layers[entity]).into_iter().map(move |cell| (cell, name(entity)))
            };
            let mut pairs: Pairs = rules.entities().flat_map(of_entity).collect();
            sort_by_key(&mut pairs, |&(cell, _)| cell);
            pairs
        };
        let targets = [("targets", Arg::Cells(step.targets()))];
        let args = step.reason.args.iter().chain(&targets).map(|(key, arg)| {
            let value = match arg {
                Arg::Piece(piece) => name(*piece).into(),
                Arg::Pieces(set) => set.iter().map(name).collect(),
                Arg::Cell(cell) => grid.number[*cell].into(),
                Arg::Cells(cells) => grid.numbers(*cells).into(),
                Arg::Unit(one) => unit(one),
                Arg::Units(units) => units.iter().map(unit).collect(),
                Arg::Blocks(blocks) => blocks.iter().map(|&block| grid.numbers(block)).collect(),
                Arg::Count(count) | Arg::Running(Running { count, .. }) => (*count).into(),
                Arg::Mentions(mentions) => mentions.iter().map(mention).collect(),
            };
            (key.to_string(), value)
        });
        Self {
            technique: step.technique.map_or("empty", Technique::name).into(),
            round: step.round,
            cases: step.cases,
            key: step.reason.key.into(),
            args: args.collect(),
            sources: grid.numbers(step.reason.sources),
            causes: grid.numbers(step.causes),
            rule: step
                .reason
                .usage
                .as_ref()
                .and_then(|usage| rules.rule_of(usage))
                .map_or(0, |used| used.index + 1),
            placements: pairs(&step.placements),
            eliminations: pairs(&step.eliminations),
            empty: grid.numbers(step.empty),
            needs: step.needs.clone(),
            notes: step.notes,
            text: wording.step(step),
        }
    }
}
