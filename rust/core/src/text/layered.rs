//! Finds the puzzles that have layers, or no boxes, in a file: each is one block, or a block for each layer.

use super::blocks::Block;
use super::entries::with_entries;
use super::parts::{Role, arrange, stacked};
use super::{Findings, Found};
use crate::rules::RuleSet;

/// How many puzzles are looked at to tell whether cells come before their other layers, or after.
const PUZZLES_LOOKED_AT: usize = 32;

const LACKS_CELLS: &str = "this map has no cells, though others in the file have theirs";
const UNPAIRED: &str = "a layer is missing here or below, so it is not clear which belong together";

/// The blocks of the first puzzle: one for each layer at most, and any solution.
fn first_puzzle(blocks: &[Block]) -> &[Block] {
    let (first, mut taken, mut has_solution) = (blocks[0].part, [false; 4], false);
    for (place, Block { part, found, .. }) in blocks.iter().enumerate() {
        if part.role == Role::Puzzle || !part.is_as_large_as(&first) {
            return &blocks[..place.max(1)];
        }
        // A solution may repeat the layers that go with it.
        let is_repeated = has_solution
            && first.role == Role::Cells
            && part.role != Role::Cells
            && blocks[..place].iter().filter(|block| block.found.text == found.text).count() == 1;
        if is_repeated || part.is_solved && !first.is_solved && !has_solution {
            has_solution = true;
            continue;
        }
        let is_terrain = taken[Role::Cells as usize]
            && part.may_be_terrain
            && blocks.get(place + 1).is_none_or(|next| next.part.role != Role::Terrain);
        let role = if is_terrain { Role::Terrain } else { part.role };
        if std::mem::replace(&mut taken[role as usize], true) {
            return &blocks[..place];
        }
    }
    blocks
}

fn place_of_cells(blocks: &[Block]) -> Option<usize> {
    blocks.iter().position(|block| block.part.role == Role::Cells && !block.part.is_solved)
}

/// Where the cells come second, how many blocks there are up to a layer that is then left without any.
fn unpaired(blocks: &[Block]) -> Option<usize> {
    let (first, mut length) = (blocks[0].part, 0);
    for _ in 0..PUZZLES_LOOKED_AT {
        let part = blocks.get(length)?.part;
        let own = (part.role == first.role && part.is_as_large_as(&first))
            .then(|| first_puzzle(&blocks[length..]))?;
        length += own.len();
        if place_of_cells(own).is_none() {
            return Some(length);
        }
    }
    None
}

impl RuleSet {
    pub(super) fn find_layered<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Findings {
        let (blocks, skipped) = self.blocks(lines);
        let (mut findings, mut rest) = (Findings { puzzles: Vec::new(), skipped }, &blocks[..]);
        let mut do_cells_lead = None;
        while !rest.is_empty() {
            let (mut own, mut problem) = (first_puzzle(rest), None);
            if let Some(cells @ 1..) = place_of_cells(own)
                && do_cells_lead != Some(false)
                && let Some(length) = unpaired(rest)
            {
                match do_cells_lead.is_some() || !self.shows_pieces() {
                    true => own = &own[..cells],
                    false => (own, problem) = (&rest[..length], Some(UNPAIRED)),
                }
            }
            match place_of_cells(own) {
                Some(place) if own.len() > 1 && problem.is_none() => {
                    do_cells_lead = Some(place == 0)
                }
                None if own[0].part.role == Role::Regions && self.shows_pieces() => {
                    problem = do_cells_lead.map(|_| LACKS_CELLS);
                }
                _ => {}
            }
            findings.puzzles.push(Found { problem: problem.map(String::from), ..self.joined(own) });
            rest = &rest[own.len()..];
        }
        findings.drop_solutions(|next, puzzle| {
            let Ok((rules, puzzle)) = self.read_layers(puzzle, None) else { return false };
            self.read_layers(next, Some((&rules, &puzzle))).is_ok_and(|(same, next)| {
                same.grid.regions() == rules.grid.regions()
                    && same.grid.side == rules.grid.side
                    && rules.completes(&next, &puzzle)
            })
        });
        findings
    }

    fn joined(&self, blocks: &[Block]) -> Found {
        let parts = Vec::from_iter(blocks.iter().map(|block| block.part));
        let texts = Vec::from_iter(blocks.iter().map(|block| block.found.text.as_str()));
        let chosen = arrange(&parts);
        let mut text = stacked(&texts, &chosen);
        for block in blocks.iter().filter(|_| self.has_entries) {
            text = with_entries(text, &block.entries);
        }
        Found {
            text,
            last_line: blocks[blocks.len() - 1].found.last_line,
            is_damaged: chosen.iter().any(|&place| !parts[place].is_read),
            ..blocks[0].found.clone()
        }
    }

    /// Whether a puzzle's cells are more than blanks, as a rule.
    pub(super) fn shows_pieces(&self) -> bool {
        self.file.max_givens > 0 || !self.file.cast.clues().is_empty()
    }
}
