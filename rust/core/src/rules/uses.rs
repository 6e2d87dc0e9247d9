//! Which techniques a rule set gives a use.

use pawdoku_base::rule_file::{MAX_PLAIN_SIDE, Regions, Use};

use super::{Family, Guard, Rules, Technique, Tier};
use crate::board::{MAX_SIDE, Piece};

impl Rules {
    /// For some puzzle: one whose map draws plain boxes has no use for what is made for regions.
    pub fn applies(&self, technique: Technique) -> bool {
        let is_by_entity = |need: &Family| need.guard.entity().is_some();
        let sees_entity = |need: &Family| !need.entities.is_empty();
        let (entities, mut needs) = (self.entities().len(), self.plan.needs.iter());
        let mut spans = self.families.of_units.iter().filter_map(|family| family.scope.span());
        let has_areas = spans.any(|span| !span.is_of_lines());
        let layout = &self.file.layout;
        let may_have_shares = self.holds_several() || layout.has_own_regions();
        match technique.is_for() {
            Use::Always => true,
            Use::Areas => has_areas,
            Use::Crossings => has_areas || self.families.of_rules.iter().any(|one| !one.is_ban()),
            Use::TwoEntities => entities >= 2,
            Use::ThreeEntities => entities >= 3 && !self.holds_several(),
            Use::FourEntities => entities >= 4 && !self.holds_several(),
            Use::Shares => may_have_shares && layout.regions != Regions::None,
            Use::Blocks => {
                may_have_shares && self.entities().any(|entity| self.keeps_apart(entity))
            }
            Use::SpareCells => entities >= 2 && !self.is_dense(),
            Use::EntityNeeds => needs.any(is_by_entity) || self.has_indirect_caps(),
            Use::EntityIsNeeded => needs.any(sees_entity),
            Use::EntityNeedsEntity => needs.any(|need| is_by_entity(need) && sees_entity(need)),
            Use::Threats => {
                layout.has_own_regions()
                    || self.entities().any(|entity| self.threatens(entity))
                    || needs.any(|need| {
                        sees_entity(need) && (need.count > 1 || need.entities.only().is_none())
                    })
            }
        }
    }

    /// Whether a unit holds more than one of some entity.
    #[inline]
    pub(crate) fn holds_several(&self) -> bool {
        self.one_each().is_none() && self.load() > self.entities().len()
    }

    /// Whether a region or a line can have just a part of what it lacks in some place, in ways that
    /// intersections and fish do not tell. `squeeze` and `band_count` are for such puzzles.
    #[inline]
    pub(crate) fn has_shares(&self) -> bool {
        self.holds_several() || self.grid.has_uneven_areas()
    }

    /// Whether fish are sought over boxes and regions. Among plain boxes they are nearly all
    /// intersections.
    #[inline]
    pub(crate) fn has_fish_over_areas(&self) -> bool {
        let is_large = MAX_SIDE > MAX_PLAIN_SIDE && self.grid.side > MAX_PLAIN_SIDE;
        is_large || self.holds_several() || self.grid.has_uneven_units()
    }

    /// Whether it takes a deduction to see that some upper bound binds a piece.
    fn has_indirect_caps(&self) -> bool {
        self.plan.caps.iter().any(|cap| !cap.is_direct())
    }

    /// Whether what the cells of one unit all close for `entity` can be more than an intersection.
    #[inline]
    pub(crate) fn threatens(&self, entity: Piece) -> bool {
        let involves = |cap: &Family| {
            let is_own = cap.guard == Guard::Entity(entity) && !cap.entities.is_empty();
            // What a clue bans is closed from the start.
            cap.is_direct() && (is_own || cap.entities.contains(entity) && !cap.is_ban())
        };
        self.holds_several()
            || self.grid.has_uneven_units()
            || !self.plan.bans[entity].is_empty()
            || self.plan.caps.iter().any(involves)
    }

    /// Whether no two of `entity` may touch, so that a 2×2 block holds one at most.
    pub(crate) fn keeps_apart(&self, entity: Piece) -> bool {
        let is_on_itself = |ban: &&Family| ban.is_ban() && ban.counted() == entity;
        self.plan.guarded_by[entity].iter().filter(is_on_itself).any(|ban| ban.scope.covers_king)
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
        let over_areas = self.has_fish_over_areas() || self.file.layout.has_own_regions();
        let shrunk = over_areas && allowed.contains(&Technique::Fish);
        // What fills such a bound closes nothing directly.
        let filled = self.has_indirect_caps() && allowed.contains(&Technique::Intersection);
        let mut simpler = (simpler.chain(shrunk.then_some(&Technique::Intersection)))
            .chain(filled.then_some(&Technique::NoPartner));
        simpler.all(|technique| allowed.contains(technique) || !self.applies(*technique))
    }
}
