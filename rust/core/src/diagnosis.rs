//! For designers: whether any board obeys the rules, or has some clue; and if not, where it fails.

use pawdoku_base::catalogue::Phrase;
use pawdoku_base::work::Meter;
use serde::Serialize;

use crate::board::{Board, Cell, Cells, Piece, Unit};
use crate::random::Random;
use crate::rules::{Outlook, Rules, sized};
use crate::search::{DRAWING_COST, Leeway, NotPlanted, plant, plant_nodes};
use crate::wording::Wording;

/// Short searches find a board sooner than a long one, which alone can prove that there is none.
const SHORT_SEARCHES: usize = 128;
const PROOF_NODES: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// `None` if none was found, and none was proved not to exist.
    pub exists: Option<bool>,
    /// A unit that is plainly left no cell, as a sentence.
    pub witness: Option<String>,
}

/// Whether some board obeys the rules; with `clue`, one that has such a clue.
pub fn fit(wording: Wording, clue: Option<Piece>, meter: &mut Meter) -> Fit {
    let rules = wording.rules;
    let with_clue = |clue: Piece, cell: Cell| {
        let mut board = Board::BLANK;
        board.put(clue, Cells::of(cell));
        board
    };
    let exists = find_any(
        rules,
        match clue {
            Some(clue) => rules.grid.cells.iter().map(|&cell| with_clue(clue, cell)).collect(),
            None => vec![Board::BLANK],
        },
        meter,
    );
    let middle = Cell::at(rules.grid.side / 2, rules.grid.side / 2);
    let witness = || match clue {
        Some(clue) => {
            let (entity, unit) = starved(rules, &with_clue(clue, middle))?;
            let bans = rules.plan.bans[clue].iter().filter(|ban| ban.counted() == entity);
            let seen: Cells =
                bans.map(|ban| ban.on(&rules.grid, &Board::BLANK).around(middle)).collect();
            let is_all_seen = (rules.grid.cells_of(unit) - seen - Cells::of(middle)).is_empty();
            let how = if is_all_seen { "sees all of" } else { "closes too much of" };
            let entity = wording.catalogue.say(&wording.piece(entity), &["a"]);
            Some(format!("At {middle}, for one, it {how} {unit}, which must hold {entity}."))
        }
        None => starved(rules, &Board::BLANK).map(|(entity, unit)| unfit(wording, entity, unit)),
    };
    Fit { exists, witness: (exists == Some(false)).then(witness).flatten() }
}

/// Whether one of `starts` can be completed.
fn find_any(rules: &Rules, mut starts: Vec<Board>, meter: &mut Meter) -> Option<bool> {
    let (random, drawn) = (&mut Random::new(0, 0), &Leeway::of(rules.cast.drawn()));
    let rounds = SHORT_SEARCHES.div_ceil(starts.len());
    let budget = PROOF_NODES / if rules.remedies().is_empty() { 1 } else { DRAWING_COST };
    for round in 0..=rounds {
        let share = budget / starts.len().max(1) as u64;
        let (limit, mut open) =
            (if round < rounds { plant_nodes(rules) } else { share }, Vec::new());
        for start in starts {
            match sized!(rules, N => plant::<N>(rules, &start, drawn, random, limit, meter)) {
                Ok(_) => return Some(true),
                Err(NotPlanted::Impossible) => {}
                Err(NotPlanted::NodeLimit) => open.push(start),
            }
        }
        starts = open;
    }
    starts.is_empty().then_some(false)
}

fn anything_beside(rules: &Rules, board: &Board) -> Board {
    rules.with_room_for(0..rules.cast.drawn().end, board)
}

/// An entity and a unit that has too few cells for it, whatever is added to `board`.
fn starved(rules: &Rules, board: &Board) -> Option<(Piece, Unit)> {
    let maybe = anything_beside(rules, board);
    rules.entities().find_map(|entity| {
        let room = rules.room_for(entity, board, &maybe);
        let unit = rules.grid.units.iter().find(|&&unit| rules.lacking(unit, entity, room) > 0)?;
        Some((entity, *unit))
    })
}

fn unfit(wording: Wording, entity: Piece, unit: Unit) -> String {
    let (rules, say) =
        (wording.rules, |phrase: &Phrase, form| wording.catalogue.say(phrase, &[form]));
    let (maybe, name) = (anything_beside(rules, &Board::BLANK), say(&wording.piece(entity), "a"));
    let lapse =
        rules.plan.needs.iter().filter(|need| need.guard.entity() == Some(entity)).find_map(
            |need| {
                let (usage, left) = (
                    need.usage()?,
                    rules.grid.cells_of(unit)
                        - Outlook::between(&rules.grid, &Board::BLANK, &maybe).hopeless(need),
                );
                let used = rules.rule_of(&usage).filter(|_| left.is_empty())?;
                Some(say(&wording.lapse("lapse", &usage, used.clause), ""))
            },
        );
    match lapse {
        Some(lapse) => format!("In {unit}, {name} {lapse}, but {unit} must hold one."),
        None => format!("Too few cells of {unit} can hold {name}."),
    }
}
