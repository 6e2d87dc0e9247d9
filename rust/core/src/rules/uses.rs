//! Which techniques a rule set gives a use.

use pawdoku_base::rule_file::{MAX_PLAIN_SIDE, Regions, Use};

use super::{Family, Guard, Rules, Side, Technique, Tier};
use crate::board::{MAX_SIDE, Piece, Span};

impl Rules {
    /// For some puzzle: one whose map draws plain boxes has no use for what is made for regions.
    pub fn applies(&self, technique: Technique) -> bool {
        let is_by_entity = |need: &Family| need.guard.entity().is_some();
        let sees_entity = |need: &Family| !need.entities.is_empty();
        let (entities, mut needs) = (self.entities().len(), self.plan.needs.iter());
        let counted = || {
            let all = self.families.of_units.iter().chain(self.by_count());
            all.filter(|family| !(family.guard == Guard::Always && family.count == 0))
        };
        let spans = || counted().filter_map(|family| family.scope.span());
        let (has_areas, has_quotas) = (spans().any(|span| !span.is_of_lines()), self.load() > 0);
        let mut by_count = self.by_count().iter();
        let layout = &self.file.layout;
        let may_have_shares = has_quotas && (self.holds_several() || layout.has_own_regions());
        match technique.is_for() {
            Use::Quotas => has_quotas,
            Use::Lines => spans().any(Span::is_of_lines),
            Use::Areas => has_areas,
            Use::Crossings => {
                let mut rules = self.families.of_rules.iter();
                let is_bound = |one: &Family| one.is_between_pieces && !one.is_ban();
                match has_quotas {
                    true => layout.regions != Regions::None || has_areas || rules.any(is_bound),
                    false => {
                        needs.any(sees_entity)
                            && rules.any(|one| is_bound(one) && one.side == Side::Most)
                    }
                }
            }
            Use::TakenCells => {
                entities >= 2 && (has_quotas || needs.any(sees_entity))
                    || by_count.any(|family| {
                        self.is_about_empty_cells(family) && !self.is_met_by_any_entity(family)
                    })
            }
            Use::ThreeEntities => entities >= 3 && !self.holds_several(),
            Use::FourEntities => entities >= 4 && !self.holds_several(),
            Use::Shares => may_have_shares && layout.regions != Regions::None,
            Use::Blocks => {
                may_have_shares && self.rationed().any(|entity| self.keeps_apart(entity))
            }
            Use::SpareCells => entities >= 2 && !self.is_dense() && !self.has_free_entities(),
            Use::EntityNeeds => needs.chain(by_count).any(is_by_entity) || self.has_indirect_caps(),
            Use::CountsAroundPieces => {
                needs.any(sees_entity) || by_count.any(|family| family.scope.span().is_none())
            }
            Use::OwnPartners => !self.matchings().is_empty(),
            Use::FreeCounts => self.weighs_ways(),
            Use::PartnerInUnits => {
                needs.any(|need| need.entities.iter().any(|entity| self.has_quota(entity)))
            }
            Use::EntityNeedsEntity => needs.any(|need| {
                need.guard.entity().is_some_and(|entity| self.has_quota(entity))
                    && sees_entity(need)
            }),
            Use::Threats => {
                layout.has_own_regions()
                    || self.weighs_ways()
                    || self.entities().any(|entity| self.threatens(entity))
                    || needs.any(|need| {
                        sees_entity(need) && (need.count > 1 || need.entities.only().is_none())
                    })
            }
        }
    }

    /// Whether every cell holds one of two entities, under rules that players fill its lines by.
    #[inline]
    pub(crate) fn is_either_or(&self) -> bool {
        self.weighs_ways() && self.is_dense() && self.entities().len() == 2
    }

    /// Whether one entity in its scope is all that it asks, whichever that is.
    pub(crate) fn is_met_by_any_entity(&self, family: &Family) -> bool {
        let is_plain_need =
            family.side == Side::Least && family.unless.is_none() && family.empty_of.is_empty();
        is_plain_need && family.count == 1 && family.entities.len() == self.entities().len()
    }

    /// Whether it is a rule for each empty cell.
    pub(crate) fn is_about_empty_cells(&self, family: &Family) -> bool {
        matches!(family.guard, Guard::Without(pieces) if pieces.contains(0))
    }

    /// Whether a unit can hold more than one of some entity.
    #[inline]
    pub(crate) fn holds_several(&self) -> bool {
        self.one_each().is_none()
            && (self.load() > self.entities().len() || self.has_free_entities())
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
        let weighs = self.weighs_ways() && allowed.contains(&Technique::SharedThreat);
        let simpler = simpler.chain(if weighs { Technique::Overlap.relies_on() } else { &[] });
        let mut simpler = (simpler.chain(shrunk.then_some(&Technique::Intersection)))
            .chain(filled.then_some(&Technique::NoPartner));
        simpler.all(|technique| allowed.contains(technique) || !self.applies(*technique))
    }
}
