//! Which techniques a rule set gives a use.

use pawdoku_base::rule_file::{Regions, Use};

use super::{Bound, Rules, Technique, Tier};
use crate::board::{PLAIN, Piece};

impl Rules {
    pub fn applies(&self, technique: Technique) -> bool {
        let held_by_entity = |need: &Bound| self.is_entity(need.each);
        let sees_entity = |bound: &Bound| !bound.entities.is_empty();
        let (entities, mut needs) = (self.entities().len(), self.needs.iter());
        let layout = &self.file.layout;
        let has_areas = layout.regions != Regions::None || !layout.groups.is_empty();
        let is_uneven = layout.per_unit > 1 || layout.has_own_regions();
        match technique.is_for() {
            Use::Always => true,
            Use::Areas => has_areas,
            Use::Crossings => has_areas || !self.needs.is_empty() || !self.caps.is_empty(),
            Use::TwoEntities => entities >= 2,
            Use::ThreeEntities => entities >= 3 && layout.per_unit == 1,
            Use::FourEntities => entities >= 4 && layout.per_unit == 1,
            Use::Shares => is_uneven && layout.regions != Regions::None,
            Use::Blocks => is_uneven && self.entities().any(|entity| self.keeps_apart(entity)),
            Use::SpareCells => entities >= 2 && !self.is_dense(),
            Use::EntityNeeds => needs.any(held_by_entity) || self.has_indirect_caps(),
            Use::EntityIsNeeded => needs.any(sees_entity),
            Use::EntityNeedsEntity => needs.any(|need| held_by_entity(need) && sees_entity(need)),
            Use::Threats => {
                self.entities().any(|entity| self.threatens(entity))
                    || needs.any(|need| {
                        sees_entity(need) && (need.count > 1 || need.entities.only().is_none())
                    })
            }
        }
    }

    /// Whether it takes a deduction to see that some upper bound binds a piece.
    fn has_indirect_caps(&self) -> bool {
        self.caps.iter().any(|cap| !cap.is_direct())
    }

    /// Whether what the cells of one unit all close for `entity` can be more than an intersection.
    pub(crate) fn threatens(&self, entity: Piece) -> bool {
        let involves = |cap: &Bound| {
            cap.is_direct()
                && (cap.entities.contains(entity)
                    || (cap.each == entity && !cap.entities.is_empty()))
        };
        let layout = &self.file.layout;
        let is_uneven =
            || layout.per_unit > 1 || layout.has_own_regions() || layout.has_extra_units();
        (!PLAIN && is_uneven())
            || !self.entity_bans[entity].is_empty()
            || self.caps.iter().any(involves)
    }

    /// Whether no two of `entity` may touch, so that a 2×2 block holds one at most.
    pub(crate) fn keeps_apart(&self, entity: Piece) -> bool {
        self.entity_bans[entity].iter().any(|ban| ban.piece == entity && ban.reach.covers_king)
    }

    #[inline]
    pub(crate) fn techniques_up_to(&self, tier: Tier) -> &[Technique] {
        &self.order[..self.tiers[tier as usize].0]
    }

    /// Whether knowing more never stalls the techniques up to `tier`. Then their order is free.
    #[inline]
    pub(crate) fn is_monotone(&self, tier: Tier) -> bool {
        self.tiers[tier as usize].1
    }

    pub(crate) fn have_simpler_cases(&self, allowed: &[Technique]) -> bool {
        let simpler = allowed.iter().flat_map(|&technique| technique.relies_on());
        // A fish of regions shrinks to an intersection.
        let shrunk = !PLAIN && allowed.contains(&Technique::Fish);
        // What fills such a bound closes nothing directly.
        let filled = self.has_indirect_caps() && allowed.contains(&Technique::Intersection);
        let mut simpler = (simpler.chain(shrunk.then_some(&Technique::Intersection)))
            .chain(filled.then_some(&Technique::NoPartner));
        simpler.all(|technique| allowed.contains(technique) || !self.applies(*technique))
    }
}
