//! What a designer asks of a board's look: a symmetry, and a sketch to keep.

use pawdoku_base::generation::Pattern;

use crate::board::{Board, Cells, IndexSet, Orbits};
use crate::rules::{Family, Rules};

#[derive(Clone, Debug)]
pub(super) struct Design {
    pub orbits: Orbits,
    /// The sketch's pieces and terrain.
    pub kept: Board,
    /// No clue or given goes here.
    pub barred: Cells,
    /// Whether the sketch has settled the regions and the terrain.
    pub keeps_layers: bool,
}

impl Design {
    pub fn new(
        rules: &Rules,
        pattern: Option<Pattern>,
        sketch: &Board,
        keeps_layers: bool,
    ) -> Self {
        let orbits = Orbits { pattern, side: rules.grid.side };
        let kept = sketch.solved_with(&[]);
        Self { orbits, kept, barred: orbits.through(sketch.marked), keeps_layers }
    }

    pub fn asks_nothing(&self) -> bool {
        self.orbits.are_single()
            && self.kept == Board::BLANK
            && self.barred.is_empty()
            && !self.keeps_layers
    }

    /// The sketch again, with the cells that stay free.
    pub fn sketch(&self) -> Board {
        let mut sketch = self.kept.clone();
        sketch.marked = self.barred;
        sketch
    }

    /// The clues, terrain and marks that may join the sketch, and so mend it.
    pub fn may_add(&self, rules: &Rules) -> IndexSet {
        rules
            .cast
            .drawn()
            .filter(|layer| !(self.keeps_layers && rules.terrain().contains(layer)))
            .collect()
    }

    /// Whether the image of a solution obeys the rules too.
    pub fn suits(&self, rules: &Rules) -> bool {
        let (grid, orbits) = (&rules.grid, self.orbits);
        let units = Vec::from_iter(grid.units.iter().map(|&unit| grid.cells_of(unit)));
        let sees_alike = |family: &Family| {
            let seen = |cells| family.on(grid, &Board::BLANK).seen_from(cells);
            let mut cells = grid.all.into_iter().map(Cells::of);
            cells.all(|cell| orbits.image(seen(cell)) == seen(orbits.image(cell)))
        };
        !orbits.are_single()
            && rules.terrain().is_empty()
            && !rules.file.has_entries()
            && orbits.permute(&units)
            && !rules
                .by_count()
                .iter()
                .any(|family| family.scope.needs_areas() && rules.grid.areas().is_empty())
            && rules.families.of_rules.iter().flat_map(Family::parts).all(sees_alike)
    }

    /// Why no puzzle can look so, where that shows at a glance.
    pub fn conflict(&self, rules: &Rules) -> Option<String> {
        if let Some(fault) = rules.first_fault(&self.kept, self.may_add(rules)) {
            return Some(format!("the sketch has no solution: {fault}"));
        }
        let (pattern, side) = (self.orbits.pattern?, rules.grid.side);
        let name = pattern.name();
        if let Some(cell) = (self.kept.filled() & self.barred).first() {
            return Some(format!(
                "the sketch cannot have {name} symmetry: the piece at {cell} faces an x"
            ));
        }
        if !self.orbits.permute(rules.grid.regions()) {
            return Some(format!("the sketch's regions do not have {name} symmetry"));
        }
        let draws_regions = rules.file.layout.has_own_regions() && !self.keeps_layers;
        (draws_regions && side % pattern.order() > 1).then(|| {
            format!(
                "regions with {name} symmetry come in fours around at most one in the middle, and a board of side {side} has {side}"
            )
        })
    }
}
