//! Partners of one's own: the one thing that a rule can ask which is no count.

use smallvec::{SmallVec, smallvec};

use super::{Family, Outlook};
use crate::board::{Cell, CellMap, Cells};

const USUAL_SUBJECTS: usize = 24;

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

    fn suitors(&self, outlook: &Outlook) -> SmallVec<[Suitor<'_>; USUAL_SUBJECTS]> {
        let mut suitors = SmallVec::new();
        for ways in &self.needs {
            let (need, holders) = (&ways[0], ways.iter().map(|way| outlook.holders(way)));
            let sight = need.on(outlook.grid, outlook.sure);
            let suitor = |cell| Suitor { need, cell, around: sight.around(cell) };
            suitors.extend(holders.collect::<Cells>().into_iter().map(suitor));
        }
        suitors
    }

    /// A subject that has a partner to itself is out of the way, which may leave another one to itself.
    #[inline]
    fn is_plainly_served(&self, outlook: &Outlook, partners: Cells) -> bool {
        let [ways] = &self.needs[..] else { return false };
        let sight = ways[0].on(outlook.grid, outlook.sure);
        let mut subjects: Cells = ways.iter().map(|way| outlook.holders(way)).collect();
        while subjects.any() {
            let served = subjects & sight.seeing(partners - sight.seen_twice_from(subjects));
            if served.is_empty() {
                return false;
            }
            subjects -= served;
        }
        true
    }

    /// If the cells of `partners` cannot give each subject its own: some that have too few between them.
    pub fn rivals(&self, outlook: &Outlook, partners: Cells) -> Option<Vec<Suitor<'_>>> {
        if self.is_plainly_served(outlook, partners) {
            return None;
        }
        let suitors = self.suitors(outlook);
        let (mut owners, mut taken) = (CellMap::filled(0u16), Cells::NONE);
        // For each cell that the search for a free one has reached: the suitor that would move to it.
        let (mut movers, mut queue) =
            (CellMap::filled(0u16), SmallVec::<[u16; USUAL_SUBJECTS]>::new());
        let mut holds: SmallVec<[Cell; USUAL_SUBJECTS]> = smallvec![Cell::default(); suitors.len()];
        let at = |suitor: u16| suitors[usize::from(suitor)];
        for first in 0..suitors.len() as u16 {
            let (mut reached, mut next) = (Cells::NONE, 0);
            queue.clear();
            queue.push(first);
            let mut cell = loop {
                let Some(&suitor) = queue.get(next) else {
                    return Some(queue.into_iter().map(at).collect());
                };
                let new = (at(suitor).around & partners) - reached;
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
                cell = std::mem::replace(&mut holds[usize::from(suitor)], cell);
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
