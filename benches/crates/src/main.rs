//! Times a peer on the lines of standard input, and prints its successes and seconds: `peers JOB`.

use std::error::Error;
use std::hint::black_box;
use std::io::{read_to_string, stdin};
use std::time::Instant;

use qsolve::file::QueensFile;
use qsolve::heuristic::all_heuristics;
use qsolve::solveiter::solve_iter;
use qsolve::solvestate::{SolveState, SolveStrategy};
use sudoku::Sudoku;

fn is_unique(line: &str) -> bool {
    Sudoku::from_str_line(line).is_ok_and(|sudoku| sudoku.is_uniquely_solvable())
}

fn generates(_: &str) -> bool {
    black_box(Sudoku::generate().to_str_line()).len() == 81
}

/// `line` has qsolve's colours, with a slash after each row but the last.
fn solves_queens(line: &str) -> bool {
    line.replace('/', "\n").parse().is_ok_and(|file: QueensFile| {
        let start = SolveState::from(&file);
        let heuristics = all_heuristics(start.board);
        let last = solve_iter(start, SolveStrategy::Fast, &heuristics).last();
        last.is_some_and(|step| step.solve_state.complete())
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let job = match std::env::args().nth(1).as_deref() {
        Some("count") => is_unique,
        Some("generate") => generates,
        Some("queens") => solves_queens,
        _ => return Err("usage: peers count|generate|queens".into()),
    };
    let input = read_to_string(stdin())?;
    let start = Instant::now();
    let done = input.lines().filter(|line| job(line)).count();
    println!("{done} {}", start.elapsed().as_secs_f64());
    Ok(())
}
