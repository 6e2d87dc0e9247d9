//! From a rule file to families. This is the one place that knows what each key means.

use pawdoku_base::indices::{CELL, EMPTY, ROW};
use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::{Cast, HERE, Regions};

use super::{Family, Guard, Matching, Origin, RuleFile, Scope, Side, Usage};
use crate::board::{Grid, IndexSet, Piece, Span, Unit, UnitKind, number_layer};

/// A whole game.
#[derive(Debug)]
pub(crate) struct Families {
    /// For each span of units in turn: what they hold of each entity, then of all together.
    pub of_units: Vec<Family>,
    /// One thing in a cell. Unlike a rule, it counts each piece that is there.
    pub of_cells: Family,
    /// Those with a guard, in the order of their normal form.
    pub of_rules: Vec<Family>,
    pub matchings: Vec<Matching>,
    /// Each subject that can show a number, and what that counts.
    pub numbered: Vec<(Piece, Family)>,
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
            empty_of: IndexSet::default(),
            side,
            count,
            numbers: None,
            is_between_pieces: false,
            is_implied: matches!(origin, Origin::Total) || count == 0,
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
            let (scope, mut total) = (&Scope::of_units(Some(span)), Side::Both);
            let quotas = || cast.entities().map(|entity| file.quota(entity, grid.side));
            for (entity, quota) in quotas().enumerate() {
                // An entity without a quota has one that always holds.
                let (side, count) = quota.map_or((Side::Least, 0), |quota| (Side::Both, quota));
                total = if quota.is_some() { total } else { Side::Least };
                of_units.push(always(scope, IndexSet::of(entity), side, count, Origin::Quota));
            }
            of_units.push(always(scope, entities, total, quotas().flatten().sum(), Origin::Total));
        }
        let cell = &Scope::around(grid, &[HERE]);
        let relations = &file.roles.relations;
        let numbered = relations.iter().filter(|relation| relation.is_number).map(|relation| {
            (
                relation.each,
                demands(relation, relation, relation.each, cast, grid).remove(0).remove(0),
            )
        });
        Self {
            of_units,
            of_cells: Family {
                drawn: cast.clues().collect(),
                ..always(cell, entities, Side::Most, 1, Origin::Cell)
            },
            of_rules: relations.iter().flat_map(|one| lower(one, cast, grid)).collect(),
            matchings: matchings(relations, cast, grid),
            numbered: numbered.collect(),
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

/// Families of which one must hold.
type Demand = Vec<Family>;

/// The layers that hold a subject, or the subject itself.
pub(super) fn layers_of(subject: Piece, cast: Cast) -> Vec<Piece> {
    if cast.marks().contains(&subject) { cast.layers_of(subject).into() } else { vec![subject] }
}

fn guard_and_scope(part: &Relation, layer: Piece, cast: Cast, grid: &Grid) -> (Guard, Scope) {
    let reach = || {
        let scope = Scope::around(grid, &part.offsets).up_to(part.blocked_by, cast);
        if part.in_region { scope.with_region() } else { scope }
    };
    match layer {
        ROW.. => (Guard::Units, Scope::of_units(Span::of(layer))),
        EMPTY => (Guard::Without(cast.standing().collect()), reach()),
        CELL => (Guard::Without(cast.clues().collect()), reach()),
        _ if cast.entities().contains(&layer) => (Guard::Entity(layer), reach()),
        _ if cast.edges().contains(&layer) => {
            let other = if layer == part.each { (0, 1) } else { (1, 0) };
            (Guard::Drawn(layer), Scope::around(grid, &[HERE, other]))
        }
        _ => (Guard::Drawn(layer), reach()),
    }
}

/// All that one `part` of a relation asks: each side of its bounds, and that the count is below or above
/// each gap.
pub(super) fn demands(
    whole: &Relation,
    part: &Relation,
    layer: Piece,
    cast: Cast,
    grid: &Grid,
) -> Vec<Demand> {
    let ((guard, scope), sees) = (guard_and_scope(part, layer, cast, grid), part.sees);
    let family = |side, count| Family {
        guard,
        unless: None,
        scope: scope.clone(),
        entities: sees & cast.entities().collect(),
        drawn: sees & cast.drawn().collect(),
        empty_of: cast.standing().filter(|_| sees.contains(EMPTY)).collect(),
        side,
        count,
        numbers: part.is_number.then(|| number_layer(layer)),
        is_between_pieces: whole.is_between_pieces(),
        is_implied: false,
        origin: Origin::Rule(Usage::of(whole, part, side)),
    };
    let size = if cast.edges().contains(&layer) { 2 } else { u32::MAX };
    let least = (part.at_least > 0 || part.is_number).then(|| family(Side::Least, part.at_least));
    let most = part.at_most.filter(|&most| most < size).or(part.is_number.then_some(0));
    let bounds = least.into_iter().chain(most.map(|most| family(Side::Most, most)));
    let gaps = part.gaps.chunk_by(|a, b| a + 1 == *b).map(|gap| {
        vec![family(Side::Most, gap[0] - 1), family(Side::Least, gap[gap.len() - 1] + 1)]
    });
    bounds.map(|bound| vec![bound]).chain(gaps).collect()
}

/// The member of `demand` at `index`, which binds only where all the others are lost.
pub(super) fn member(demand: &[Family], index: usize) -> Family {
    let others = demand.iter().enumerate().rev().filter(|&(other, _)| other != index);
    let unless =
        others.fold(None, |unless, (_, other)| Some(Box::new(Family { unless, ..other.clone() })));
    Family { unless, is_implied: index > 0, ..demand[index].clone() }
}

/// A rule with an exception says "this or that", for each demand of the one and each of the other.
fn with_exceptions(relation: &Relation, layer: Piece, cast: Cast, grid: &Grid) -> Vec<Vec<Demand>> {
    let excuses =
        relation.unless.as_deref().map(|unless| demands(relation, unless, layer, cast, grid));
    let excuses = excuses.unwrap_or(vec![Demand::new()]);
    let excused =
        |demand: Demand| excuses.iter().map(|excuse| [&demand[..], excuse].concat()).collect();
    demands(relation, relation, layer, cast, grid).into_iter().map(excused).collect()
}

/// Each member of a demand becomes a family, which binds just the subjects that can no longer keep another.
fn lower(relation: &Relation, cast: Cast, grid: &Grid) -> Vec<Family> {
    let layers = layers_of(relation.each, cast).into_iter();
    let demands = layers.flat_map(|layer| with_exceptions(relation, layer, cast, grid)).flatten();
    let mut families = Vec::new();
    demands
        .for_each(|demand| families.extend((0..demand.len()).map(|index| member(&demand, index))));
    // The normal form has each ban both ways.
    families
        .iter_mut()
        .for_each(|one| one.is_implied |= one.is_ban() && one.counted() > relation.each);
    families
}

fn matchings(relations: &[Relation], cast: Cast, grid: &Grid) -> Vec<Matching> {
    let mut all: Vec<(Relation, Matching)> = Vec::new();
    for relation in relations.iter().filter(|relation| !relation.own.is_empty()) {
        let unless =
            relation.unless.as_deref().map(|unless| Relation { each: 0, ..unless.clone() }.into());
        let rule =
            Relation { each: 0, at_most: None, gaps: Vec::new(), unless, ..relation.clone() };
        let index = all.iter().position(|(known, _)| *known == rule).unwrap_or(all.len());
        if index == all.len() {
            all.push((rule, Matching { needs: Vec::new(), mirror: None }));
        }
        for layer in layers_of(relation.each, cast) {
            let ways = with_exceptions(relation, layer, cast, grid).swap_remove(0);
            let need: Vec<_> = ways.iter().map(|demand| member(demand, 0)).collect();
            all[index].1.needs.extend((!need.is_empty()).then_some(need));
        }
    }
    all.retain(|(_, matching)| !matching.needs.is_empty());
    let is_mirror = |one: &Relation, other: &Relation| {
        let are_standing =
            (one.own | one.sees).iter().all(|piece| cast.standing().contains(&piece));
        let looks_back =
            one.offsets.iter().rev().map(|&(rows, columns)| (-rows, -columns)).collect();
        let mirror = Relation { own: one.sees, sees: one.own, offsets: looks_back, ..one.clone() };
        are_standing && one.unless.is_none() && one != other && *other == mirror
    };
    let with_mirror = |(rule, matching): &(Relation, Matching)| Matching {
        mirror: all.iter().position(|(other, _)| is_mirror(rule, other)),
        ..matching.clone()
    };
    all.iter().map(with_mirror).collect()
}
