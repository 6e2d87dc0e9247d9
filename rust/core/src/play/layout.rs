//! All that it takes to draw a board, so that no host works out its geometry.

use pawdoku_base::indices::CELL;
use serde::Serialize;

use crate::board::{Board, Cell, Cells, Piece, Unit, number_layer, numbered_place};
use crate::rules::{Family, RuleSet, Rules, Side};
use crate::sorting::sort_by_key;
use crate::text::TextError;

/// Paul Tol's "light" scheme, made to be told apart by the colour-blind and to carry black text.
const PALETTE: [&str; 9] = [
    "#77aadd", "#eedd88", "#ee8866", "#dddddd", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33",
    "#aaaa00",
];

/// Cells are places in puzzle text; `docs/engine.md` describes the fields.
#[derive(Clone, Debug, Serialize)]
pub struct Layout<'a> {
    side: usize,
    fills: bool,
    cells: Vec<Content<'a>>,
    borders: Vec<[u8; 2]>,
    units: Vec<UnitCells>,
    numbers: Vec<Place>,
    places: Vec<Place>,
    marks: Vec<Mark<'a>>,
}

#[derive(Clone, Debug, Serialize)]
struct Content<'a> {
    piece: Option<&'a str>,
    empty: bool,
    region: Option<usize>,
    letter: Option<&'static str>,
    colour: Option<&'static str>,
    terrain: Option<&'a str>,
    number: Option<u32>,
    lit: bool,
}

#[derive(Clone, Debug, Serialize)]
struct UnitCells {
    kind: &'static str,
    number: usize,
    cells: Vec<usize>,
}

/// With the number that it shows, or the largest that it could.
#[derive(Clone, Debug, Serialize)]
struct Place {
    place: String,
    kind: &'static str,
    cell: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    most: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
struct Mark<'a> {
    place: String,
    name: &'a str,
    cells: [u8; 2],
}

impl<'a> Layout<'a> {
    /// Of any board, even one whose map is half painted.
    pub fn of(set: &'a RuleSet, text: &str) -> Result<Self, TextError> {
        let (rules, board) = &set.read_unfinished(text)?;
        let grid = &rules.grid;
        let name = |piece: Piece| set.file.pieces[piece].name.as_str();
        let area = |cell: Cell| grid.area_kind().map(|_| grid.main_units(cell)[0]);
        let (colours, lettered) = (colours(grid.regions()), firsts_of_parts(grid.regions()));
        let numbered = board.cells_of(number_layer(CELL)).only_if(rules.has_numbers());
        let lit = lit_cells(rules, board);
        let content = |&cell: &Cell| Content {
            piece: board.piece_at(cell).map(name),
            empty: board.marked.contains(cell),
            region: area(cell).map(|unit| unit.index() + 1),
            letter: area(cell).filter(|_| lettered.contains(cell)).map(Unit::letter),
            colour: area(cell).and_then(|unit| colours.get(unit.index()).copied()),
            terrain: rules.terrain().find(|&kind| board.cells_of(kind).contains(cell)).map(name),
            number: numbered.contains(cell).then(|| board.number(number_layer(CELL), cell)),
            lit: lit.contains(cell),
        };
        let edges = grid
            .cells
            .iter()
            .flat_map(|&cell| [(0, 1), (1, 0)].map(|way| Some([cell, grid.step(cell, way)?])));
        let borders = edges.flatten().filter(|&[one, other]| area(one) != area(other));
        let main = &grid.units[..grid.units.len() - grid.extra_units().len()];
        let unit = |&unit: &Unit| UnitCells {
            kind: unit.kind().name(),
            number: unit.index() + 1,
            cells: grid.numbers(grid.cells_of(unit)),
        };
        let place = |layer: Piece, cell: Cell| Place {
            place: rules.place_name(layer, cell),
            kind: place_kind(numbered_place(layer)),
            cell: grid.number[cell],
            value: None,
            most: None,
        };
        let (mut numbers, mut places, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for (layer, cell) in rules.entries(board) {
            match rules.across(layer, cell) {
                Some(other) => marks.push(Mark {
                    place: rules.place_name(layer, cell),
                    name: name(rules.cast.piece_in(layer)),
                    cells: [grid.number[cell], grid.number[other]],
                }),
                None => numbers
                    .push(Place { value: Some(board.number(layer, cell)), ..place(layer, cell) }),
            }
        }
        for one in rules.numbered(board) {
            let with_most = |cell| Place {
                most: rules.largest_number(board, one.layer, cell),
                ..place(one.layer, cell)
            };
            places.extend(one.places.into_iter().map(with_most));
        }
        let units =
            main.iter().chain(&grid.listed_extras).filter(|&&unit| grid.cells_of(unit).any());
        Ok(Self {
            side: grid.side,
            fills: rules.is_dense(),
            cells: grid.cells.iter().map(content).collect(),
            borders: borders.map(|ends| ends.map(|cell| grid.number[cell])).collect(),
            units: units.map(unit).collect(),
            numbers,
            places,
            marks,
        })
    }
}

/// The kind of place at which a subject's number stands.
pub fn place_kind(subject: Piece) -> &'static str {
    ["cell", "row", "column", "region", "board"][subject.saturating_sub(CELL)]
}

/// The first cell of each connected part of each region.
fn firsts_of_parts(regions: &[Cells]) -> Cells {
    let mut firsts = Cells::NONE;
    for mut rest in regions.iter().copied() {
        while let Some(first) = rest.first().map(Cells::of) {
            (firsts, rest) = (firsts | first, rest - rest.reached_from(first));
        }
    }
    firsts
}

/// Each region has its own while they last, and then one that no neighbour has. Those with most
/// neighbours choose first.
fn colours(regions: &[Cells]) -> Vec<&'static str> {
    let touching = |index: usize| {
        (0..regions.len())
            .filter(move |&other| (regions[index].neighbours() & regions[other]).any())
    };
    let (mut order, mut chosen) = (Vec::from_iter(0..regions.len()), vec![None; regions.len()]);
    sort_by_key(&mut order, |&index| (usize::MAX - touching(index).count(), index));
    for index in order {
        let uses = |colour| chosen.iter().filter(|&&used| used == Some(colour)).count();
        let is_near = |colour| touching(index).any(|other| chosen[other] == Some(colour));
        chosen[index] = PALETTE.into_iter().min_by_key(|&colour| (is_near(colour), uses(colour)));
    }
    chosen.into_iter().flatten().collect()
}

/// Where rules ask each empty cell to see some entities: the cells that do, and those entities.
fn lit_cells(rules: &Rules, board: &Board) -> Cells {
    let wants_light = |family: &&Family| {
        rules.is_about_empty_cells(family)
            && family.side == Side::Least
            && family.empty_of.is_empty()
            && !family.entities.is_empty()
    };
    let served = |family: &Family| {
        (rules.grid.all - family.broken_on(&rules.grid, board) - board.filled())
            | board.cells_of_any(family.entities)
    };
    let needs = rules.by_count().iter().filter(wants_light);
    needs.map(served).reduce(|all, more| all & more).unwrap_or_default()
}
