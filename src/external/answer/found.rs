//! A board that was found in a solver's output.

use std::ops::Range;

use crate::queens::check;
use crate::search::choices;

choices! {
    /// The values of the `answer` key.
    pub enum Form {
        Any = "any",
        List = "list",
        Pairs = "pairs",
        Squares = "squares",
        Grid = "grid",
        Matrix = "matrix",
        Dimacs = "dimacs",
        Json = "json",
        Count = "count",
    }
}

impl Form {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Any => "a board",
            Self::List => "a list of columns",
            Self::Pairs => "coordinate pairs",
            Self::Squares => "named squares",
            Self::Grid => "a drawn grid",
            Self::Matrix => "a 0/1 matrix",
            Self::Dimacs => "a DIMACS model",
            Self::Json => "a JSON answer",
            Self::Count => "a count",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// The column of each row's queen, from 0.
    Board(Vec<u32>),
    /// The solver says that it has none, as with `"board": null`.
    Absent,
    /// It is clear what the solver means, and that is no solution. The text says why.
    Illegal(String),
    /// It looks like a board, but cannot be read as one. The text says why.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub struct Found {
    pub form: Form,
    /// Its bytes in the output.
    pub span: Range<usize>,
    pub placement: Placement,
    /// Whether it could as well be something else, such as a row of a table or the scores of a population.
    pub is_loose: bool,
}

impl Found {
    pub fn new(form: Form, span: Range<usize>, placement: Placement) -> Self {
        Self { form, span, placement, is_loose: false }
    }

    pub fn loose(self, is_loose: bool) -> Self {
        Self { is_loose, ..self }
    }

    pub fn has_form(&self, wanted: Form) -> bool {
        wanted == Form::Any || wanted == self.form
    }

    pub fn conflicts(&self) -> Option<u64> {
        match &self.placement {
            Placement::Board(board) => check::conflicts(board),
            _ => None,
        }
    }

    pub fn is_solution(&self) -> bool {
        self.conflicts() == Some(0)
    }

    pub fn is_readable(&self) -> bool {
        !matches!(self.placement, Placement::Unreadable(_))
    }
}

impl Placement {
    pub fn of_columns(columns: &[i64], n: usize) -> Self {
        if let Some(board) = from_zero(columns, n) {
            return Self::Board(board);
        }
        if columns.iter().all(|column| (-1..n as i64).contains(column)) {
            return Self::Illegal("the solver left some queens unplaced, as -1".to_owned());
        }
        Self::off_the_board(columns, n)
    }

    pub fn off_the_board(coordinates: &[i64], n: usize) -> Self {
        let furthest_off = coordinates.iter().max_by_key(|&&coordinate| (2 * coordinate - n as i64).abs());
        Self::Unreadable(format!(
            "the solver's {} is off the board; print rows and columns from 0 to {}, or from 1 to {n}",
            furthest_off.unwrap_or(&0),
            n - 1
        ))
    }

    /// `queens` are rows and columns from 0, all on the board.
    pub fn of_queens(queens: &[(u32, u32)], n: usize) -> Self {
        if queens.len() != n {
            return Self::Illegal(format!(
                "the number of queens on the solver's board is {}, not {n}",
                queens.len()
            ));
        }
        // Many solvers keep one queen in each column. Mirroring such a board changes no conflict.
        let mirrored = || by_row(queens.iter().map(|&(row, column)| (column, row)), n);
        match by_row(queens.iter().copied(), n).or_else(mirrored) {
            Some(board) => Self::Board(board),
            None => Self::Illegal("the solver's queens share both rows and columns".to_owned()),
        }
    }

    /// `cells` says for each square, row by row, whether it has a queen.
    pub fn of_cells(cells: impl Iterator<Item = bool>, n: usize) -> Self {
        let occupied = cells.enumerate().filter(|(_, has_queen)| *has_queen);
        let queens: Vec<(u32, u32)> =
            occupied.map(|(index, _)| ((index / n) as u32, (index % n) as u32)).collect();
        Self::of_queens(&queens, n)
    }
}

/// Coordinates that count from 1 are moved to count from 0. Where neither 0 nor n occurs, both readings
/// have the same conflicts, so nothing is guessed.
pub fn from_zero(coordinates: &[i64], n: usize) -> Option<Vec<u32>> {
    let first = i64::from(coordinates.contains(&(n as i64)));
    let on_board = |&coordinate: &i64| {
        (first..first + n as i64).contains(&coordinate).then(|| (coordinate - first) as u32)
    };
    coordinates.iter().map(on_board).collect()
}

/// A few such numbers are a solver's mistake, and more are no coordinates at all.
pub fn are_far_off(coordinates: &[i64], n: usize) -> bool {
    let strays = coordinates.iter().filter(|coordinate| !(-1..=n as i64).contains(coordinate));
    strays.count() > n.div_ceil(4)
}

fn by_row(queens: impl Iterator<Item = (u32, u32)>, n: usize) -> Option<Vec<u32>> {
    let mut columns = vec![None; n];
    for (row, column) in queens {
        columns[row as usize] = Some(column);
    }
    columns.into_iter().collect()
}
