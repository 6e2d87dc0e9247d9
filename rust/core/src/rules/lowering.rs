//! From a rule file to families. This is the one place that knows what each key means.

use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::{Cast, HERE, Regions};

use super::{Family, Guard, Origin, RuleFile, Scope, Side, Usage};
use crate::board::{Grid, IndexSet, Span, Unit, UnitKind};

/// A whole game.
#[derive(Debug)]
pub(crate) struct Families {
    /// For each span of units in turn: what they hold of each entity, then of all together.
    pub of_units: Vec<Family>,
    /// One thing in a cell. Unlike a rule, it counts each piece that is there.
    pub of_cells: Family,
    /// Those with a guard, in the order of their normal form.
    pub of_rules: Vec<Family>,
    /// For each unit, where its families start in `of_units`.
    starts: [u16; Unit::SLOTS],
    per_unit: usize,
}

impl Families {
    pub fn of(file: &RuleFile, grid: &Grid) -> Self {
        let (cast, layout) = (file.cast, &file.layout);
        let always = |scope: &Scope, entities: IndexSet, side, count, origin| Family {
            guard: Guard::Always,
            unless: None,
            scope: scope.clone(),
            entities,
            drawn: IndexSet::default(),
            side,
            count,
            is_implied: matches!(origin, Origin::Total),
            origin,
        };
        let (entities, mut of_units) = (cast.entities().collect(), Vec::new());
        let mut starts = [0; Unit::SLOTS];
        let areas = (layout.regions != Regions::None).then_some(Span::Areas);
        for span in areas.into_iter().chain([Span::Rows, Span::Columns]).chain(grid.extra_spans()) {
            let regions = (0..grid.side).map(|index| Unit::new(UnitKind::Region, index));
            let regions = regions.filter(|_| span == Span::Areas && layout.has_own_regions());
            for unit in grid.units_in(span).iter().copied().chain(regions) {
                starts[unit.slot()] = of_units.len() as u16;
            }
            let (scope, quota) = (&Scope::of_units(span), layout.per_unit);
            for entity in cast.entities() {
                of_units.push(always(
                    scope,
                    IndexSet::of(entity),
                    Side::Both,
                    quota,
                    Origin::Quota,
                ));
            }
            let total = quota * cast.entities().len() as u32;
            of_units.push(always(scope, entities, Side::Both, total, Origin::Total));
        }
        let cell = &Scope::around(grid, &[HERE], IndexSet::default());
        Self {
            of_units,
            of_cells: Family {
                drawn: cast.clues().collect(),
                ..always(cell, entities, Side::Most, 1, Origin::Cell)
            },
            of_rules: file.roles.relations.iter().flat_map(|one| lower(one, cast, grid)).collect(),
            starts,
            per_unit: cast.entities().len() + 1,
        }
    }

    /// Whether there is no rule, and no clue.
    #[inline]
    pub fn are_only_units(&self) -> bool {
        self.of_rules.is_empty() && self.of_cells.drawn.is_empty()
    }

    /// What `unit` holds of each entity, then of all together.
    #[inline]
    pub fn of_unit(&self, unit: Unit) -> &[Family] {
        &self.of_units[self.starts[unit.slot()].into()..][..self.per_unit]
    }
}

/// A family for each side of a relation's bounds, exception aside.
pub(super) fn sides(relation: &Relation, cast: Cast, grid: &Grid) -> Vec<Family> {
    let &Relation { each, sees, ref offsets, at_least, at_most, blocked_by, .. } = relation;
    let scope = Scope::around(grid, offsets, blocked_by);
    let family = |(side, count)| Family {
        guard: if cast.entities().contains(&each) {
            Guard::Entity(each)
        } else {
            Guard::Drawn(each)
        },
        unless: None,
        scope: scope.clone(),
        entities: sees & cast.entities().collect(),
        drawn: sees & cast.drawn().collect(),
        side,
        count,
        is_implied: false,
        origin: Origin::Rule(Usage {
            side,
            each,
            sees,
            offsets: offsets.clone(),
            blocked_by,
            unless: None,
        }),
    };
    let least = (at_least > 0).then_some((Side::Least, at_least));
    least.into_iter().chain(at_most.map(|most| (Side::Most, most))).map(family).collect()
}

/// A rule with an exception says "this or that". So each half becomes a family, which binds just the
/// pieces that can no longer keep the other.
fn lower(relation: &Relation, cast: Cast, grid: &Grid) -> Vec<Family> {
    let mut main = sides(relation, cast, grid);
    let Some(unless) = relation.unless.as_deref().map(|unless| sides(unless, cast, grid)) else {
        // The normal form has each ban both ways.
        main.iter_mut()
            .for_each(|one| one.is_implied = one.is_ban() && one.counted() > relation.each);
        return main;
    };
    let excused = |family: &Family, by: &Family, is_implied| Family {
        unless: Some(by.clone().into()),
        is_implied,
        ..family.clone()
    };
    let pairs = main.iter().flat_map(|main| unless.iter().map(move |unless| (main, unless)));
    pairs
        .flat_map(|(main, unless)| [excused(main, unless, false), excused(unless, main, true)])
        .collect()
}
