//! A plug-in keeps the names that built-in parts have too.

use nqbench::{Board, Ending, Operator, Parameter, Program, Search};

use crate::support::{Lab, RUNS, Row, timeless};

fn turn(name: &'static str, parameter: &'static str) -> Program {
    let turn = Operator::mutation(name, move |child, _, values| {
        child.rotate_left(values.integer(parameter) as usize % child.len());
    });
    Program::new().operator(turn.parameter(Parameter::integer(parameter, 2, 1..=500, "")))
}

fn guess(name: &'static str, parameter: &'static str) -> Program {
    let guess = Search::new(name, "", move |run, values| {
        for _ in 0..values.integer(parameter) {
            run.count(1)?;
            let board = Board::permutation(run.n(), run.rng());
            run.offer(&board);
            if board.conflicts() == 0 {
                return Ok(Ending::Solved);
            }
        }
        Ok(Ending::GaveUp("No guess was right."))
    });
    Program::new().search(guess.parameter(Parameter::integer(parameter, 2, 1..=500, "")))
}

fn run(program: &Program, lab: &Lab, grid: &str) -> Vec<Row> {
    lab.write("e.toml", format!("[[grid]]\nn = 10\nrepetitions = 5\n{grid}"));
    program.load(lab.path("e.toml")).unwrap().run(lab.path(".")).unwrap();
    lab.rows(RUNS)
}

fn results(rows: &[Row]) -> Vec<[String; 3]> {
    rows.iter().map(|row| ["status", "nodes", "board"].map(|column| row[column].clone())).collect()
}

#[test]
fn a_part_runs_the_same_under_any_name() {
    for (name, parameter) in
        [("swap", "elite"), ("inversion", "population"), ("turn", "restart_after"), ("turn", "tune")]
    {
        let program = turn(name, parameter);
        program.check().unwrap();
        let grid = format!("algorithm = 'genetic'\nmutation = '{name}'\n{parameter} = 103");
        let plain = run(
            &turn("mine", "places"),
            &Lab::new(),
            "algorithm = 'genetic'\nmutation = 'mine'\nplaces = 103",
        );
        assert_eq!(results(&run(&program, &Lab::new(), &grid)), results(&plain), "{grid}");
    }
    for (name, parameter) in
        [("tabu", "restart_after"), ("genetic", "record"), ("external", "fixed"), ("beam", "goal")]
    {
        let program = guess(name, parameter);
        program.check().unwrap();
        let grid = format!("algorithm = '{name}'\n{parameter} = 40");
        let plain = run(&guess("mine", "tries"), &Lab::new(), "algorithm = 'mine'\ntries = 40");
        assert_eq!(results(&run(&program, &Lab::new(), &grid)), results(&plain), "{grid}");
    }
}

#[test]
fn rows_of_a_part_and_of_its_namesake_never_mix() {
    let swap = "algorithm = 'genetic'\nmutation = 'swap'";
    let with_elite = "algorithm = 'genetic'\nmutation = 'swap'\nelite = 30";
    let beam = "algorithm = 'beam'\nwidth = 2";
    for (program, grid) in
        [(turn("swap", "places"), swap), (turn("mine", "elite"), with_elite), (guess("beam", "width"), beam)]
    {
        let built_in = Program::new();
        let lab = Lab::new();
        let theirs = run(&built_in, &lab, grid);
        let own = run(&program, &lab, grid);
        assert_eq!(timeless(own.clone()), timeless(run(&program, &Lab::new(), grid)), "{grid}");
        assert_ne!(results(&own), results(&theirs), "{grid}");
        // The durations show that these are the stored rows, and not new ones.
        assert_eq!(run(&built_in, &lab, grid), theirs, "{grid}");
        assert_eq!(run(&program, &lab, grid), own, "{grid}");
    }
}

#[test]
fn a_hidden_selection_takes_its_parameter_with_it() {
    let any = Operator::selection("tournament", |conflicts, parents, rng, _| {
        parents.fill_with(|| rng.below(conflicts.len()));
    });
    let rows =
        run(&Program::new().operator(any), &Lab::new(), "algorithm = 'genetic'\nselection = 'tournament'");
    assert!(!rows[0].contains_key("tournament_size"));
}

#[test]
fn a_key_that_a_plug_in_had_first_passes_a_newer_built_in_parameter_by() {
    let grid = "algorithm = ['mine', 'beam']\nremember_start = 40";
    let rows = run(&guess("mine", "remember_start"), &Lab::new(), grid);
    assert_eq!(results(&rows[5..]), results(&run(&Program::new(), &Lab::new(), "algorithm = 'beam'")));
}

fn with_both_spellings() -> Program {
    let mut search = Search::new("mine", "", |run, values| {
        run.count((10 * values.integer("neighbourhood") + values.integer("neighborhood")) as u64)?;
        Ok(Ending::GaveUp("It only counts."))
    });
    for name in ["neighbourhood", "neighborhood"] {
        search = search.parameter(Parameter::integer(name, 1, 1..=9, ""));
    }
    Program::new().search(search)
}

#[test]
fn two_spellings_of_a_word_are_two_parameters_of_a_plug_in() {
    let program = with_both_spellings();
    for (keys, nodes) in [
        ("neighbourhood = 2", "21"),
        ("neighborhood = 3", "13"),
        ("neighborhood = 3\nneighbourhood = 2", "23"),
    ] {
        let grid = format!("algorithm = 'mine'\n{keys}");
        let lab = Lab::new();
        let rows = run(&program, &lab, &grid);
        assert_eq!(rows[0]["nodes"], nodes, "{keys}");
        assert_eq!(run(&program, &lab, &grid), rows, "{keys}");
    }
}

#[test]
fn an_exclusion_goes_by_the_exact_spelling() {
    let grid = "algorithm = 'mine'\nneighborhood = [2, 3]\nexclude = [{ neighborhood = 2 }]";
    assert_eq!(run(&with_both_spellings(), &Lab::new(), grid)[0]["nodes"], "13");
}

#[test]
fn a_built_in_key_cannot_be_given_in_both_spellings() {
    let lab =
        Lab::with("[[grid]]\nalgorithm = 'annealing'\nn = 8\nneighbourhood = 'move'\nneighborhood = 'swap'");
    assert!(lab.ends(2, "run e.toml").stderr.contains("are the same key"));
}

#[cfg(unix)]
fn beside_a_solver(key: &str, grids: &str) -> Lab {
    let lab = Lab::with(&format!(
        "n = 4\nrepetitions = 6\n[[grid]]\nalgorithm = 'external'\n{key} = [0, 2, 3]\n\
         command = ['sh', '-c', 'echo 1 3 0 2', '{{{key}}}']\n[[grid]]\n{grids}"
    ));
    lab.ok("run e.toml");
    lab
}

#[cfg(unix)]
#[test]
fn a_placeholder_keeps_its_column_and_figures_when_a_built_in_search_has_its_name() {
    let tuned = "algorithm = 'genetic'\nmax_nodes = 500\ntune_runs = 50\ntune = { population = [10, 20] }";
    for (grid, key) in [
        ("algorithm = 'hill_climbing'", "patience"),
        ("algorithm = 'beam'", "remember_start"),
        ("algorithm = 'genetic'", "local_steps"),
        (tuned, "local_steps"),
    ] {
        let [shared, own] = [key, "effort"].map(|key| {
            let lab = beside_a_solver(key, grid);
            let cells = Vec::from_iter(lab.rows(RUNS).iter().map(|row| row[key].clone()));
            (cells, lab.list("plots/e"))
        });
        assert_eq!(shared, own, "{grid}");
    }
}

#[cfg(unix)]
#[test]
fn a_built_in_search_that_is_given_the_key_shares_it_even_at_its_default() {
    let lab = beside_a_solver("local_steps", "algorithm = 'genetic'\nlocal_steps = 0");
    assert_eq!(lab.rows(RUNS).iter().filter(|row| row["local_steps"] == "0").count(), 12);
}
