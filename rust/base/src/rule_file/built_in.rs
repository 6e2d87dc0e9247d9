//! The rule files that come with the engine.

macro_rules! rule_files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../data/rulesets/", $name, ".toml")))),*]
    };
}

/// Each one's name and text.
pub const BUILT_IN: &[(&str, &str)] = &rule_files!(
    "akari",
    "binairo",
    "christmas",
    "classic",
    "farm",
    "jigsaw",
    "minesweeper",
    "monsters",
    "museum",
    "paddock",
    "pets",
    "picnic",
    "pond",
    "queens",
    "river",
    "star-battle",
    "tango",
    "tents",
    "wolf-goat-cabbage"
);
