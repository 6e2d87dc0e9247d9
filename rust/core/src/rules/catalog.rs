//! The techniques' names, tiers and weights: the defaults, and a rule set's resolved table.

use serde::{Deserialize, Serialize};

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

macro_rules! techniques {
    ($($variant:ident $name:literal $tier:ident $weight:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
        pub enum Technique { $($variant),* }

        impl Technique {
            pub const COUNT: usize = [$($name),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];
            pub const NAMES: [&str; Self::COUNT] = [$($name),*];

            pub fn default_setting(self) -> Setting {
                let (tier, weight) = [$((Tier::$tier, $weight)),*][self as usize];
                Setting { tier, weight, enabled: true }
            }
        }
    };
}

// A change here raises GRADER_VERSION.
techniques! {
    BoxSingle "box_single" Easy 1.0,
    LineSingle "line_single" Easy 1.5,
    NakedSingle "naked_single" Easy 2.0,
    NoPartner "no_partner" Easy 2.0,
    LastPartner "last_partner" Easy 2.0,
    Intersection "intersection" Medium 4.0,
    PartnerLine "partner_line" Medium 5.0,
    Pair "pair" Medium 6.0,
    SharedThreat "shared_threat" Hard 10.0,
    UnitPartner "unit_partner" Hard 12.0,
    Subset "subset" Hard 14.0,
    Fish "fish" Hard 16.0,
}

impl Technique {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|technique| technique.name() == name)
    }
}
