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

/// Hands the table of techniques, in the order of trying, to a macro. A row has the name; its
/// finder in `solver/techniques`; the tier and weight; the rules that give it a use; and the techniques
/// that finish its work once part of its pattern is placed.
///
/// A change here raises GRADER_VERSION.
#[macro_export]
macro_rules! with_techniques {
    ($then:ident) => {
        $then! {
            BoxSingle box_single last_cells::in_areas Easy 1.0 Areas [],
            LineSingle line_single last_cells::in_lines Easy 1.5 Lines [],
            NakedSingle naked_single naked_single::find Easy 2.0 TakenCells [],
            NoPartner no_partner no_partner::find Easy 2.0 EntityNeeds [],
            LastPartner last_partner last_cells::around_pieces Easy 2.0 CountsAroundPieces [],
            Pairing pairing pairing::find Easy 2.5 OwnPartners [NoPartner, LastPartner],
            Intersection intersection intersection::find Medium 4.0 Crossings [],
            TakenCount taken_count taken_count::find Medium 4.0 SpareCells [],
            PartnerLine partner_line partner_line::find Medium 5.0 PartnerInUnits [],
            Pair pair subset::pairs Medium 6.0 ThreeEntities [BoxSingle, LineSingle, NakedSingle],
            Overlap overlap overlap::find Medium 6.0 FreeCounts [BoxSingle, LineSingle, NakedSingle, NoPartner, LastPartner, Pairing],
            SharedThreat shared_threat shared_threat::find Hard 10.0 Threats [LastPartner],
            UnitPartner unit_partner unit_partner::find Hard 12.0 EntityNeedsEntity [LastPartner, PartnerLine],
            Subset subset subset::larger Hard 14.0 FourEntities [Pair],
            Fish fish fish::find Hard 16.0 Quotas [LineSingle],
            Squeeze squeeze squeeze::find Hard 18.0 Blocks [SharedThreat, Intersection, BoxSingle, LineSingle],
            BandCount band_count band_count::find Hard 20.0 Shares [Intersection, BoxSingle, LineSingle],
        }
    };
}

macro_rules! techniques {
    ($($variant:ident $name:ident $file:ident::$finder:ident $tier:ident $weight:literal $applies:ident [$($simpler:ident),*],)*) => {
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
pub enum Use {
    Quotas,
    Lines,
    Areas,
    Crossings,
    Shares,
    Blocks,
    TakenCells,
    ThreeEntities,
    FourEntities,
    SpareCells,
    EntityNeeds,
    CountsAroundPieces,
    OwnPartners,
    FreeCounts,
    PartnerInUnits,
    EntityNeedsEntity,
    Threats,
}

impl Technique {
    pub fn is_for(self) -> Use {
        Self::USES[self as usize]
    }

    pub fn relies_on(self) -> &'static [Self] {
        Self::RELIES_ON[self as usize]
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|technique| technique.name() == name)
    }
}
