//! nqbench with one more mutation. Try it with:
//!
//!     cargo run --release --example own_mutation -- solve genetic -n 12 --mutation insert --reach 4

use std::process::ExitCode;

use nqbench::{Operator, Parameter, Program, Rng, Values};

/// Takes one queen's column out, and puts it back a few rows further down. A permutation stays one.
fn insert(child: &mut [usize], rng: &mut Rng, values: &Values) {
    let from = rng.below(child.len() - 1);
    let rows_below = child.len() - 1 - from;
    let reach = rows_below.min(values.integer("reach") as usize);
    let to = from + 1 + rng.below(reach);
    child[from..=to].rotate_left(1);
}

fn program() -> Program {
    let reach = Parameter::integer("reach", 3, 1..=1000, "The most rows that a column moves down");
    // Raise the revision whenever you change `insert`, so that old rows do not mix with new ones.
    let operator = Operator::mutation("insert", insert).parameter(reach).revision(1);
    Program::new().operator(operator)
}

fn main() -> ExitCode {
    program().main()
}

#[test]
fn it_keeps_the_contract() -> Result<(), nqbench::Error> {
    program().check()
}
