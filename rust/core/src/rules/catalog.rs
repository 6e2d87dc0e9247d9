//! The techniques' names, tiers and weights: the defaults, and a rule set's resolved table.

use serde::{Deserialize, Serialize};

use super::{Bound, Rules};
use crate::board::Piece;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Easy,
    Medium,
    Hard,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];
    pub const NAMES: [&str; 3] = ["easy", "medium", "hard"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tier| tier.name() == name)
    }

    pub(super) fn lowest_default_weight(self) -> f64 {
        let defaults = Technique::ALL.map(Technique::default_setting);
        let of_tier = defaults.iter().filter(|setting| setting.tier == self);
        of_tier.map(|setting| setting.weight).fold(f64::INFINITY, f64::min)
    }
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
pub struct Setting {
    pub tier: Tier,
    pub weight: f64,
    pub enabled: bool,
}

/// Hands the table of techniques, in the order of trying, to a macro. A row has the name, which is
/// also that of its file in `solver/techniques`; the tier and weight; the rules that give it a use;
/// and the techniques that finish its work once part of its pattern is placed.
///
/// A change here raises GRADER_VERSION.
macro_rules! with_techniques {
    ($then:ident) => {
        $then! {
            BoxSingle box_single Easy 1.0 Always [],
            LineSingle line_single Easy 1.5 Always [],
            NakedSingle naked_single Easy 2.0 TwoEntities [],
            NoPartner no_partner Easy 2.0 EntityNeeds [],
            LastPartner last_partner Easy 2.0 EntityIsNeeded [],
            Intersection intersection Medium 4.0 Always [],
            TakenCount taken_count Medium 4.0 SpareCells [],
            PartnerLine partner_line Medium 5.0 EntityIsNeeded [],
            Pair pair Medium 6.0 ThreeEntities [BoxSingle, LineSingle, NakedSingle],
            SharedThreat shared_threat Hard 10.0 Threats [LastPartner],
            UnitPartner unit_partner Hard 12.0 EntityNeedsEntity [LastPartner, PartnerLine],
            Subset subset Hard 14.0 FourEntities [Pair],
            Fish fish Hard 16.0 Always [LineSingle],
        }
    };
}
pub(crate) use with_techniques;

macro_rules! techniques {
    ($($variant:ident $name:ident $tier:ident $weight:literal $applies:ident [$($simpler:ident),*],)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
        pub enum Technique { $($variant),* }

        impl Technique {
            pub const COUNT: usize = [$($weight),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];
            pub const NAMES: [&str; Self::COUNT] = [$(stringify!($name)),*];
            const USES: [Use; Self::COUNT] = [$(Use::$applies),*];
            const RELIES_ON: [&[Self]; Self::COUNT] = [$(&[$(Self::$simpler),*]),*];

            pub fn default_setting(self) -> Setting {
                let (tier, weight) = [$((Tier::$tier, $weight)),*][self as usize];
                Setting { tier, weight, enabled: true }
            }
        }
    };
}

with_techniques!(techniques);

/// What rules must have for a technique to be of use.
#[derive(Clone, Copy)]
enum Use {
    Always,
    TwoEntities,
    ThreeEntities,
    FourEntities,
    SpareCells,
    EntityNeeds,
    EntityIsNeeded,
    EntityNeedsEntity,
    Threats,
}

impl Rules {
    pub fn applies(&self, technique: Technique) -> bool {
        let held_by_entity = |need: &Bound| self.is_entity(need.each);
        let sees_entity = |bound: &Bound| !bound.entities.is_empty();
        let (entities, mut needs) = (self.file.entities, self.needs.iter());
        match Technique::USES[technique as usize] {
            Use::Always => true,
            Use::TwoEntities => entities >= 2,
            Use::ThreeEntities => entities >= 3,
            Use::FourEntities => entities >= 4,
            Use::SpareCells => entities >= 2 && !self.is_dense(),
            Use::EntityNeeds => needs.any(held_by_entity),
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

    /// Whether placing `entity` can close candidates outside its own cell and units.
    pub(crate) fn threatens(&self, entity: Piece) -> bool {
        let involves = |cap: &Bound| {
            cap.entities.contains(entity) || (cap.each == entity && !cap.entities.is_empty())
        };
        !self.entity_bans[entity].is_empty() || self.caps.iter().any(involves)
    }

    pub(crate) fn techniques_up_to(&self, tier: Tier) -> &[Technique] {
        let all = self.techniques();
        &all[..all.partition_point(|&technique| self.setting(technique).tier <= tier)]
    }

    /// Whether knowing more never stalls the techniques up to `tier`. Then their order is free.
    pub(crate) fn is_monotone(&self, tier: Tier) -> bool {
        let allowed = self.techniques_up_to(tier);
        let mut simpler =
            allowed.iter().flat_map(|&technique| Technique::RELIES_ON[technique as usize]);
        simpler.all(|technique| allowed.contains(technique) || !self.applies(*technique))
    }
}

impl Technique {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|technique| technique.name() == name)
    }
}
