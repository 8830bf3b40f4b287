//! Published tables, as people paste them.

use std::collections::BTreeSet;

use crate::support::{Lab, assert_has, project_file};

const GRID: &str = "n = 8\nrepetitions = 20\n[[grid]]\nalgorithm = 'beam'\nwidth = [8, 16]";

/// The printed row of width 16, and the notes.
fn beside_width_16(published: &str, table: &str) -> (String, String) {
    let lab = Lab::with(&format!("published = {published}\n{GRID}"));
    lab.write("t", table);
    let output = lab.ends(0, "run e.toml --no-report");
    (output.stdout.lines().last().unwrap().to_owned(), output.stderr)
}

#[test]
fn the_beam_table_as_pasted_gives_the_same_comparison_as_its_csv() {
    let lab = Lab::new();
    lab.ok("init beam");
    // The two readings must agree at any number of runs.
    lab.edit("experiments/beam.toml", "10_000", "100");
    lab.edit("experiments/beam.toml", "1_000", "10");
    lab.ok("run experiments/beam.toml");
    let results = || {
        lab.read("results/beam/report.md")
            .split("## Results")
            .nth(1)
            .unwrap()
            .split("## Methods")
            .next()
            .unwrap()
            .to_owned()
    };
    let from_csv = results();
    assert_has(&from_csv, &["7,622"]);
    lab.write(
        "experiments/published/beam.csv",
        std::fs::read(project_file("tests/fixtures/beam-as-pasted.md")).unwrap(),
    );
    let said = lab.ends(0, "report experiments/beam.toml").stderr;
    assert_eq!(results(), from_csv);
    assert_has(
        &said,
        &["“*Iterations count” as runs", "“Avg. duration” as mean_duration", "24 published figures"],
    );
}

#[test]
fn units_separators_marks_and_ordinary_words_are_understood() {
    for table in [
        "Table 2\n\nAlgorithm | N | Beam width | Solved | Nodes expanded | Time (ms)\n--|--|--|--|--|--\nBeam search | 8×8 | 16 | 45/50 | **7,777**† | 2.5\nAnt colony | 8 | - | 1/2 | 3 | 4\n\n† on a laptop",
        "Board size\tWidth\tSuccess rate (%)\tAverage nodes [1]\tAvg. time\n8-queens\t16\t90\t7 777 ± 12\t2,500 µs\n* a footnote\n",
        "\\toprule\n$n$ & Width & Failures (\\%) & Mean nodes & Runtime, s \\\\\n\\midrule\n$8 \\times 8$ & 16 & 10.0 & \\textbf{7,777} & 0.0025 \\\\\n",
        "Queens   Beam width   Trials   Successes   Nodes   Time\n8        16           1,000    900         7777    2.5 ms\n",
    ] {
        assert_has(&beside_width_16("'t'", table).0, &["10.0", "7,777", "2.50 ms"]);
    }
}

#[test]
fn no_column_or_row_is_dropped_or_misplaced_in_silence() {
    let table = "n,k,nodes,Time,source\n8,16,7777,3,a book\n";
    let (row, said) = beside_width_16("'t'", table);
    assert!(!row.contains("7,777"));
    assert_has(&said, &["“k” may be a parameter", "“Time” (cannot use `3`", "“source”"]);
    let named = "{ file = 't', columns = { k = 'width', time = 'mean_duration_us', source = 'ignore' } }";
    let (row, said) = beside_width_16(named, table);
    assert_has(&row, &["7,777", " 3 µs"]);
    assert!(!said.contains("source"), "an ignored column needs no note: {said}");
    let (row, said) =
        beside_width_16("'t'", "Algorithm,Beam width,nodes\nbeam,40,7777\nbeam with restarts,16,7777\n");
    assert!(!row.contains("7,777"));
    assert_has(
        &said,
        &[
            "(line 2) are left out, because the experiment has no such setting",
            "“beam with restarts” is no value",
        ],
    );
}

#[test]
fn merged_cells_headings_and_powers_are_read_as_a_person_would() {
    let table = |rows: &str| format!("Table 3: in thousands\n\n| n | Width | Nodes |\n|---|---|---|\n{rows}");
    for (rows, is_ours) in [
        ("| 8 | 8 | 1 |\n| | 16 | 7777 |", true),
        ("| 20 | 8 | 1 |\n| | 16 | 7777 |", false),
        ("| **Global heuristic** | | |\n| 8 | 16 | 7777 |", true),
        ("| **Local heuristic** | | |\n| 8 | 16 | 7777 |", false),
        ("| With restarts | | |\n| 8 | 16 | 7777 |", false),
        ("| 8 | 16 | 7.777 × 10³ |\n| 8 | 8 | 0.5 |", true),
    ] {
        let (row, said) = beside_width_16("'t'", &table(rows));
        assert_eq!(row.contains("7,777"), is_ours, "{rows}\n{said}");
        assert_has(&said, &["“Table 3: in thousands”"]);
    }
    let latex = "n & Width & Nodes \\\\\n\\multirow{2}{*}{8} & 8 & 1 \\\\\n & 16 & $10^{4}$ \\\\\n";
    assert_has(&beside_width_16("'t'", latex).0, &["10,000"]);
}

#[test]
fn a_speed_is_not_taken_for_a_count() {
    for (header, is_count) in [("Nodes/s", false), ("Avg. nodes", true)] {
        let (row, _) = beside_width_16("'t'", &format!("width,{header}\n8,900000\n16,800000\n"));
        assert_eq!(row.contains("800,000"), is_count, "{row}");
    }
}

const TWO_ALGORITHMS: &str =
    "n = [6, 8]\nrepetitions = 30\n[[grid]]\nalgorithm = ['hill_climbing', 'genetic']";

/// Each published figure that the report holds against a setting, and the terminal's notes.
fn landed(published: &str, table: &str, grid: &str) -> (Vec<String>, String) {
    // One small figure takes a quarter of the time of the automatic ones.
    let lab = Lab::with(&format!("{published}\n{grid}\n[[plot]]\nsize = [300, 300]"));
    lab.write("t", table);
    let said = lab.ends(0, "run e.toml").stderr;
    let report = lab.read("results/e/report.md");
    let rows = report
        .lines()
        .skip_while(|line| !line.contains("| Verdict"))
        .take_while(|line| line.starts_with('|'));
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split('|').map(str::trim).collect()).collect();
    let figure = |row: &Vec<&str>| {
        let place = |title: &str| rows[0].iter().position(|known| *known == title).unwrap();
        format!("{} {}", row[1..place("Figure")].join(" "), row[place("Published")])
    };
    let mut figures: Vec<String> = rows.iter().skip(2).map(figure).collect();
    figures.sort();
    (figures, said)
}

fn proposal(said: &str) -> &str {
    let start = said.find("published = {").unwrap_or_else(|| panic!("{said}"));
    said[start..].lines().next().unwrap().trim_end_matches('`')
}

const FAILURES: [&str; 4] =
    ["genetic 6 20.0", "genetic 8 10.0", "hill_climbing 6 90.0", "hill_climbing 8 80.0"];

#[test]
fn sizes_algorithms_and_figures_may_run_either_way() {
    for table in [
        "Success rate (%)\n\n| Algorithm | 6 | 8 |\n|---|---|---|\n| Hill climbing | 10 | 20 |\n| Genetic | 80 | 90 |",
        "Success rate,N = 6,N = 8\nhill_climbing,0.1,0.2\ngenetic,0.8,0.9",
        "| N | Hill climbing solved | Genetic algorithm solved |\n|---|---|---|\n| 6 | 1/10 | 8/10 |\n| 8 | 2/10 | 9/10 |",
        "n;Verfahren;success_rate\n6;hill_climbing;0,1\n8;hill_climbing;0,2\n6;genetic;0,8\n8;genetic;0,9\n8;hill_climb;0,5",
    ] {
        let (figures, said) = landed("published = 't'", table, TWO_ALGORITHMS);
        assert_eq!(figures, FAILURES, "{table}\n{said}");
    }
    let table = "| Metric | Hill climbing | Genetic |\n|---|---|---|\n| **Success rate** | 20% | 90% |";
    let (figures, _) = landed("published = { file = 't', where = { n = 8 } }", table, TWO_ALGORITHMS);
    assert_eq!(figures, [FAILURES[1], FAILURES[3]]);
}

#[test]
fn the_proposed_key_is_enough_and_nothing_lands_before_it() {
    for table in [
        "Algoritmo,Reinas,Porcentaje de éxito,Desv.\nHC,6,10,1\nHC,8,20,1\nGA,6,80,1\nGA,8,90,1\nACO,8,5,1",
        "| Who | queen_count | Solved |\n|---|---|---|\n| HC | 6 | 3 |\n| | 8 | 6 |\n| GA | 6 | 24 |\n| | 8 | 27 |\n\nOf 30 runs each.",
        "Table 4: how often they succeed\n\nKind   6x6   8x8\nHC     10%   20%\nGA     80%   90%",
        "N\tHC success\tGA success\n6\t0.1\t0.8\n8\t0.2\t0.9",
    ] {
        let (figures, said) = landed("published = 't'", table, TWO_ALGORITHMS);
        assert!(figures.is_empty(), "{table}\n{said}");
        let (figures, again) = landed(proposal(&said), table, TWO_ALGORITHMS);
        assert_eq!(figures, FAILURES, "{said}\n{again}");
        assert!(!again.contains("published = {"), "{again}");
    }
    let counting = "n = [6, 8]\n[[grid]]\nalgorithm = 'count'";
    let (_, said) = landed("published = 't'", "N,Count\n6,4\n8,92", counting);
    assert_eq!(landed(proposal(&said), "N,Count\n6,4\n8,92", counting).0, ["count 6 4", "count 8 92"]);
}

#[test]
fn a_figure_does_not_land_where_the_table_leaves_the_setting_open() {
    let only_climbing = TWO_ALGORITHMS.replace(", 'genetic'", "");
    for (table, grid) in [
        ("n,success_rate\n8,0.9", TWO_ALGORITHMS),
        ("algorithm,success_rate\ngenetic,0.9", TWO_ALGORITHMS),
        ("Simulated annealing\n\n| n | Success rate |\n|--|--|\n| 8 | 94% |", &only_climbing),
        (
            "16 queens\n\n| Runs | Success rate |\n|--|--|\n| 50 | 94% |",
            &only_climbing.replace("[6, 8]", "8"),
        ),
        ("n & Solved (\\%) & Solved (\\%) \\\\\n8 & 14 & 94 \\\\", &only_climbing),
        ("n,success_rate,Who\n8,0.9,GA", &only_climbing),
        ("n,Who,success_rate\n8,genetic,0.9", &only_climbing),
        ("algorithm,Kind,n,success_rate\nhill_climbing,with restarts,8,0.9", &only_climbing),
    ] {
        assert_eq!(landed("published = 't'", table, grid).0, [""; 0], "{table}");
    }
}

#[test]
fn a_column_can_be_scaled_and_the_verdict_says_what_a_step_is() {
    let published =
        "published = { file = 't', columns = { Generations = { is = 'mean_steps', scale = 0.5 } } }";
    let (table, grid) = ("N,Generations\n6,24\n8,> 100", TWO_ALGORITHMS.replace("'hill_climbing', ", ""));
    let (figures, said) = landed(published, table, &grid);
    assert_eq!(figures, ["genetic 6 12"]);
    assert_has(&said, &["a step is a generation", "“> 100”"]);
    assert_has(
        proposal(&landed("published = 't'", "N,Generations\n6,24", &grid).1),
        &[r#""Generations" = "mean_steps""#],
    );
}

#[test]
fn our_own_summary_is_reproduced_and_our_runs_are_pointed_to_import() {
    let grid = format!("{TWO_ALGORITHMS}\n[[grid]]\nalgorithm = 'external'\ncommand = ['echo', 'None']");
    let lab = Lab::with(&grid);
    lab.ok("run e.toml --no-report");
    let (figures, said) = landed("published = 't'", &lab.read("results/e/summary.csv"), &grid);
    // Each of the six settings has its figures, and no key is proposed.
    let settings: BTreeSet<_> =
        figures.iter().map(|figure| Vec::from_iter(figure.split(' ').take(2))).collect();
    assert_eq!(settings.len(), 6, "{figures:?}");
    assert!(figures.len() > 20 && !said.contains("published = {"), "{said}");
    assert_has(&said, &["published figures are reproduced", "All "]);
    for runs in [&lab.read("results/e/runs.csv"), "algorithm,n,nodes\ngenetic,8,5\ngenetic,8,9"] {
        let (figures, said) = landed("published = 't'", runs, &grid);
        assert!(figures.is_empty() && said.contains("[[import]]"), "{said}");
    }
}

#[test]
fn the_tabu_table_as_pasted_needs_no_key() {
    let grid = "n = 8\nrepetitions = 20\n[[grid]]\nalgorithm = 'tabu'\ntabu_size = [8, 16]\nheuristic = ['local', 'global']";
    let read = |path: &str| std::fs::read_to_string(project_file(path)).unwrap();
    let (figures, _) = landed("published = 't'", &read("tests/fixtures/tabu-as-pasted.md"), grid);
    assert_eq!(figures, landed("published = 't'", &read("experiments/published/tabu.csv"), grid).0);
    assert_eq!(figures.len(), 12);
}

#[test]
fn a_parameter_may_be_in_percent_and_an_odd_cell_or_line_costs_only_itself() {
    let grid =
        "n = 8\nrepetitions = 20\n[[grid]]\nalgorithm = 'genetic'\nmutation_probability = [0.01, 0.2, 1]";
    for table in
        ["Mutation rate (%),Nodes\n1,500\n20,700\n100,2.5k", "Run,Mutation rate,Nodes\n1,1%,500\n2,20%,700"]
    {
        let published =
            if table.starts_with("Run") { "{ file = 't', columns = { Run = 'ignore' } }" } else { "'t'" };
        let (figures, said) = landed(&format!("published = {published}"), table, grid);
        assert!(
            figures.len() == 2 && figures[0].ends_with("0.01 500") && figures[1].ends_with("0.2 700"),
            "{figures:?}{said}"
        );
    }
    let (_, said) = landed("published = 't'", "n  Success rate  Mean nodes\n8  14%  200\n10       300", grid);
    assert_has(&said, &["“10 300”"]);
}
