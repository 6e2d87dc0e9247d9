//! Which pieces on the board close a candidate directly.

use super::Mention;
use crate::board::{Cell, Cells, Layers, MAX_SIDE, Piece};
use crate::solver::Position;

/// A piece, and what it closes.
struct Blocker {
    piece: Piece,
    cell: Cell,
    closes: Layers,
    /// For an upper bound: the pieces that fill it.
    helpers: Cells,
}

pub(super) struct Blockers(Vec<Blocker>);

impl Blockers {
    pub fn of(position: &Position<MAX_SIDE>) -> Self {
        let (rules, board, mut blockers) = (position.rules, position.to_board(), Vec::new());
        for piece in 0..rules.cast.marks().start {
            for cell in board.cells_of(piece) {
                // The terrain of a cell is plain to see, and is not told as a cause.
                let (own, mut closes) = (Cells::of(cell), <Layers>::default());
                if rules.is_entity(piece) && rules.quota(piece) == 1 {
                    closes[piece] = rules.grid.peers(cell);
                }
                for ban in &rules.plan.bans[piece] {
                    closes[ban.counted()] |= position.sight(ban).around(cell) - own;
                }
                blockers.push(Blocker { piece, cell, closes, helpers: Cells::NONE });
            }
        }
        for entity in rules.entities().filter(|&entity| rules.quota(entity) > 1) {
            for &unit in
                rules.grid.units.iter().filter(|&&unit| position.lacking(unit, entity) == 0)
            {
                let mut closes = <Layers>::default();
                closes[entity] = rules.grid.cells_of(unit);
                let helpers = closes[entity] & position.placed[entity];
                blockers.extend(helpers.first().map(|cell| Blocker {
                    piece: entity,
                    cell,
                    closes,
                    helpers,
                }));
            }
        }
        for cap in rules.plan.caps.iter().filter(|cap| cap.is_direct()) {
            let (sight, seen) = (position.sight(cap), position.seen(cap));
            let Some(holder) = cap.guard.piece() else { continue };
            for cell in position.full_holders(cap) {
                let (around, mut closes) = (sight.around(cell), <Layers>::default());
                cap.entities.iter().for_each(|entity| closes[entity] = around);
                blockers.push(Blocker { piece: holder, cell, closes, helpers: around & seen });
            }
            let crowded = position.binding(cap) & position.lost(cap);
            for spot in crowded.into_iter().filter(|_| rules.is_entity(holder)) {
                let (helpers, mut closes) = (sight.around(spot) & seen, <Layers>::default());
                closes[holder] = Cells::of(spot);
                let first = helpers.first().and_then(|cell| {
                    Some((
                        cap.sees().iter().find(|&piece| board.cells_of(piece).contains(cell))?,
                        cell,
                    ))
                });
                blockers.extend(first.map(|(piece, cell)| Blocker {
                    piece,
                    cell,
                    closes,
                    helpers,
                }));
            }
        }
        Self(blockers)
    }

    /// A few pieces that together close `premises`: all their cells, and how to name each.
    pub fn closing(
        &self,
        position: &Position<MAX_SIDE>,
        mut premises: Layers,
    ) -> (Cells, Vec<Mention>) {
        let (mut causes, mut mentions, grid) = (Cells::NONE, Vec::new(), position.grid());
        loop {
            let gain = |blocker: &&Blocker| {
                position
                    .entities()
                    .map(|entity| (blocker.closes[entity] & premises[entity]).len())
                    .sum::<u32>()
            };
            let Some(best) = self.0.iter().rev().max_by_key(gain).filter(|best| gain(best) > 0)
            else {
                return (causes, mentions);
            };
            let closed: Layers =
                std::array::from_fn(|entity| best.closes[entity] & premises[entity]);
            let cells: Cells = closed.into_iter().collect();
            let is_own_kind = closed
                .iter()
                .enumerate()
                .all(|(entity, cells)| entity == best.piece || cells.is_empty());
            let unit = grid.units_of(best.cell).iter().copied().rfind(|&unit| {
                is_own_kind
                    && position.rules.has_quota(best.piece)
                    && position.lacking(unit, best.piece) == 0
                    && (cells - grid.cells_of(unit)).is_empty()
            });
            mentions.push(unit.map_or(Mention::Piece(best.piece, best.cell), |unit| {
                Mention::PieceIn(best.piece, unit)
            }));
            causes |= best.helpers | Cells::of(best.cell);
            premises.iter_mut().zip(closed).for_each(|(left, closed)| *left -= closed);
        }
    }
}
