//! Partners of one's own: the one thing that a rule can ask which is no count.

use super::{Family, Outlook};
use crate::board::{Cell, CellMap, Cells};

/// All the subjects of one rule with `own`.
#[derive(Clone, Debug)]
pub(crate) struct Matching {
    /// For each subject, its need of one partner: once for each way in which its exception can fail.
    pub needs: Vec<Vec<Family>>,
    /// The matching in which its partners ask the same of its subjects. Whoever pairs off in the one then
    /// does in the other.
    pub mirror: Option<usize>,
}

/// A subject that needs a partner.
#[derive(Clone, Copy)]
pub(crate) struct Suitor<'a> {
    pub need: &'a Family,
    pub cell: Cell,
    /// The cells that it sees.
    pub around: Cells,
}

impl Matching {
    /// Its subjects all count the same, so this family tells what.
    pub fn first(&self) -> &Family {
        &self.needs[0][0]
    }

    pub fn suitors(&self, outlook: &Outlook) -> Vec<Suitor<'_>> {
        let mut suitors = Vec::new();
        for ways in &self.needs {
            let (need, holders) = (&ways[0], ways.iter().map(|way| outlook.holders(way)));
            let sight = need.on(outlook.grid, outlook.sure);
            let suitor = |cell| Suitor { need, cell, around: sight.around(cell) };
            suitors.extend(holders.collect::<Cells>().into_iter().map(suitor));
        }
        suitors
    }

    /// If the cells of `partners` cannot give each subject its own: some that have too few between them.
    pub fn rivals(&self, outlook: &Outlook, partners: Cells) -> Option<Vec<Suitor<'_>>> {
        let suitors = self.suitors(outlook);
        let (mut owners, mut taken) = (CellMap::filled(0), Cells::NONE);
        // For each cell that the search for a free one has reached: the suitor that would move to it.
        let (mut movers, mut holds) = (CellMap::filled(0), vec![Cell::default(); suitors.len()]);
        let mut queue = Vec::new();
        for first in 0..suitors.len() {
            let (mut reached, mut next) = (Cells::NONE, 0);
            queue.clear();
            queue.push(first);
            let mut cell = loop {
                let Some(&suitor) = queue.get(next) else {
                    return Some(queue.iter().map(|&suitor| suitors[suitor]).collect());
                };
                let new = (suitors[suitor].around & partners) - reached;
                if let Some(free) = (new - taken).first() {
                    movers[free] = suitor;
                    break free;
                }
                for cell in new {
                    movers[cell] = suitor;
                    queue.push(owners[cell]);
                }
                (reached, next) = (reached | new, next + 1);
            };
            taken |= Cells::of(cell);
            // Each along the chain moves up, and leaves its partner to the one before.
            loop {
                let suitor = movers[cell];
                owners[cell] = suitor;
                cell = std::mem::replace(&mut holds[suitor], cell);
                if suitor == first {
                    break;
                }
            }
        }
        None
    }

    /// Those that have too few partners between them, whatever is yet placed.
    pub fn hopeless(&self, outlook: &Outlook) -> Option<Vec<Suitor<'_>>> {
        self.rivals(outlook, outlook.available(self.first()))
    }
}
