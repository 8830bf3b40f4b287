use std::io::{BufRead, BufReader};

use crate::support::{Lab, RUNS, SMALL, assert_has, finish, number, parse_csv, project_file};

#[test]
fn run_writes_its_files_and_says_where() {
    let lab = Lab::new();
    lab.write("mes expériences/é 1.toml", SMALL);
    let output = lab.ends(0, "run 'mes expériences/é 1.toml' --out 'my out'");
    for file in [
        "results/é 1/runs.csv",
        "results/é 1/summary.csv",
        "results/é 1/report.html",
        "results/é 1/report.md",
    ] {
        assert!(output.stderr.contains(file) && lab.path(&format!("my out/{file}")).exists());
    }
    assert_eq!(lab.list("my out/plots/é 1").len(), 9);
    assert!(lab.read("my out/results/é 1/report.md").contains("(../../plots/%C3%A9%201/failures.svg)"));
    assert!(!(output.stdout + &output.stderr).contains('\u{1b}'));
    assert_eq!(lab.ends(0, "run 'mes expériences/é 1.toml' --quiet").stderr, "");
}

#[test]
fn the_summary_follows_from_the_rows() {
    let lab = Lab::with(SMALL);
    let printed = lab.ok("run e.toml --no-report --format csv");
    assert_eq!(printed, lab.read("results/e/summary.csv"));
    assert!(!lab.path("plots").exists());
    let json: serde_json::Value =
        serde_json::from_str(&lab.ok("run e.toml --no-report --format json")).unwrap();
    for (index, (summary, rows)) in parse_csv(&printed).iter().zip(lab.rows(RUNS).chunks(20)).enumerate() {
        let solved: Vec<_> = rows.iter().filter(|row| row["status"] == "solved").collect();
        let mean = |column| solved.iter().map(|row| number(row, column)).sum::<f64>() / solved.len() as f64;
        let total = |column| rows.iter().map(|row| number(row, column)).sum::<f64>();
        let expected = [
            ("failure_rate", 1.0 - solved.len() as f64 / 20.0),
            ("mean_nodes", mean("nodes")),
            ("mean_duration_us", mean("duration_us")),
            ("mean_conflicts", total("conflicts") / 20.0),
            ("ert", total("nodes") / solved.len() as f64),
        ];
        for (column, value) in expected {
            assert!((number(summary, column) - value).abs() < 1e-9, "{column}");
            assert_eq!(json[index][column].as_f64(), Some(number(summary, column)));
        }
    }
}

#[test]
fn a_figure_that_does_not_exist_is_empty() {
    let summary =
        &parse_csv(&Lab::with("[[grid]]\nalgorithm = 'beam'\nn = 3").ok("run e.toml --format csv"))[0];
    assert_eq!(
        ["failure_rate", "mean_nodes", "sd_nodes", "mean_backtracks", "ert"].map(|column| &summary[column]),
        ["1", "", "", "", "inf"]
    );
}

#[test]
fn a_dry_run_lists_the_settings_and_touches_nothing() {
    let lab = Lab::with(SMALL);
    assert_has(&lab.ok("run e.toml --dry-run"), &["2 settings, 40 runs, 40 to do", "8 4 20 20", "8 8 20 20"]);
    assert_eq!(lab.list("."), ["./e.toml"]);
}

#[test]
fn solve_shows_the_board_and_its_figures() {
    let lab = Lab::new();
    let genetic = "solve genetic --n-queen 8 --population 100 --crossover-probability 0.8 --mutation-probability 0.2 \
                   --generations 100 --selection fps --crossover pmx --mutation swap_mutation";
    let text = lab.ok(genetic);
    assert_has(
        &text,
        &[
            "selection = roulette",
            "mutation = swap",
            "best fitness",
            "mean",
            "worst",
            " of 28 (",
            "nodes",
            "time",
        ],
    );
    assert_eq!(text.matches('♛').count(), 8);
    let line = |text: &str, name: &str| {
        text.lines().find(|line| line.starts_with(name)).unwrap()[name.len()..].trim().to_owned()
    };
    assert_eq!(
        line(&lab.ok(&format!("{genetic} --seed {}", line(&text, "seed"))), "board"),
        line(&text, "board")
    );
    assert_has(
        &lab.ok("solve backtracking --trace"),
        &["113 nodes: 0 conflicts", "28 of 28 (100.0%)", "[0, 4, 7, 5, 2, 6, 1, 3]"],
    );
    assert!(
        lab.ok("solve min-conflicts --ascii").is_ascii()
            && !lab.ok("solve min_conflicts -n 100").contains('♛')
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let lab = Lab::new();
    let mut child = lab.start("solutions 20 --style list");
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .starts_with("[0, 2, 4,")
    );
    let output = finish(child);
    assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""));
}

#[test]
fn init_has_every_shipped_experiment_and_never_overwrites() {
    let lab = Lab::new();
    let names: Vec<String> =
        lab.ok("init").lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    for file in std::fs::read_dir(project_file("experiments"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
    {
        assert!(names.iter().any(|name| file.ends_with(format!("{name}.toml"))), "{file:?}");
    }
    for name in &names {
        lab.ok(&format!("init {name}"));
        lab.ok(&format!("run experiments/{name}.toml --dry-run"));
    }
    lab.write("experiments/beam.toml", "mine");
    assert_has(&lab.ends(1, "init beam").stderr, &["never overwrites"]);
    assert_eq!(lab.read("experiments/beam.toml"), "mine");
}

#[test]
fn every_help_has_an_example_and_completions_know_the_flags() {
    let lab = Lab::new();
    let commands_in = |help: String| -> Vec<String> {
        let listed = help
            .lines()
            .skip_while(|line| !["Commands:", "Algorithms:"].contains(line))
            .skip(1)
            .take_while(|line| !line.is_empty());
        listed
            .filter(|line| !line.starts_with("   "))
            .map(|line| line.split_whitespace().next().unwrap().to_owned())
            .filter(|name| name != "help")
            .collect()
    };
    let algorithms = commands_in(lab.ok("solve --help")).into_iter().map(|name| format!("solve {name}"));
    let commands: Vec<String> =
        commands_in(lab.ok("--help")).into_iter().chain(algorithms).chain([String::new()]).collect();
    assert!(commands.len() > 25);
    commands.iter().for_each(|command| {
        assert_has(&lab.ok(&format!("{command} --help")), &["Example", &format!("nqbench {command}")])
    });
    ["bash", "zsh", "fish"]
        .iter()
        .for_each(|shell| assert_has(&lab.ok(&format!("completions {shell}")), &["tabu-size", "dry-run"]));
}

#[test]
fn a_wildcard_that_the_shell_left_alone_is_expanded() {
    let lab = Lab::new();
    for file in ["my [study]/a.toml", "my [study]/b.toml", "my [study]/.hidden.toml"] {
        lab.write(file, "[[grid]]\nalgorithm = 'beam'\nn = 6");
    }
    lab.ok("run 'my [study]/*.toml' --no-report");
    assert_eq!(lab.list("results"), ["results/a", "results/b"]);
    assert_has(&lab.ends(2, "run none/*.toml").stderr, &["none/*.toml"]);
}

#[test]
fn a_closed_pipe_skips_no_experiment_and_hides_no_fault() {
    let experiment = "[[grid]]\nalgorithm = 'beam'\nn = 8\nrepetitions = 3";
    let lab = Lab::with(experiment);
    lab.write("f.toml", experiment);
    let unread = |arguments: &str| {
        let (_, closed) = std::io::pipe().unwrap();
        lab.command(arguments).stdout(closed).output().unwrap().status.code()
    };
    assert_eq!(unread("run e.toml f.toml --no-report"), Some(0));
    assert_eq!(lab.rows("results/f/runs.csv").len(), 3);
    lab.edit("e.toml", "= 3", "= 4");
    assert_eq!(unread("verify e.toml"), Some(1));
}
