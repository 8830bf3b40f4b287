//! What no later release may break. The fixtures here are never regenerated: a new format gets a new folder.

use std::fs;
use std::path::Path;

use crate::support::{Lab, RUNS, assert_has, parse_csv, project_file, timeless};

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn format_1() -> Lab {
    let lab = Lab::new();
    copy_folder(&project_file("tests/fixtures/format-1"), &lab.path("."));
    lab
}

#[test]
fn results_of_format_1_open_whole() {
    let lab = format_1();
    let stored = lab.rows(RUNS);
    lab.ok("report e.toml");
    assert_eq!(lab.run("0"), stored);
    // The folder also holds spare rows of n = 9, and a shard with the third repetition of each setting.
    lab.edit("e.toml", "n = 8", "n = [8, 9]");
    assert_eq!(lab.run("0").len(), 2 * stored.len());
    lab.edit("e.toml", "n = [8, 9]\nrepetitions = 2", "n = 8\nrepetitions = 3");
    assert_eq!(lab.run("0").len(), stored.len() * 3 / 2);
}

/// Every folder among the fixtures is an experiment with its stored runs.
#[test]
fn every_algorithm_still_gives_its_pinned_runs() {
    let mut unpinned = crate::contract::registry();
    for folder in fs::read_dir(project_file("tests/fixtures"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        let [experiment, runs] = ["e.toml", RUNS].map(|file| fs::read_to_string(folder.join(file)).unwrap());
        let pinned = timeless(parse_csv(&runs));
        assert_eq!(timeless(Lab::rows_of(&experiment)), pinned);
        unpinned.retain(|name, _| pinned.iter().all(|row| row["algorithm"] != *name));
    }
    assert!(unpinned.is_empty(), "{unpinned:?}");
}

#[test]
fn columns_keep_their_names_and_order() {
    let lab = Lab::with(crate::support::SMALL);
    lab.run("40");
    let setting = "algorithm,n,width,heuristic,ties,start,";
    assert!(lab.read(RUNS).starts_with(&format!(
        "{setting}repetition,seed,status,conflicts,nodes,steps,backtracks,solutions,duration_us,board,note\n"
    )));
    assert!(
        lab.read("results/e/summary.csv")
            .starts_with(&format!("{setting}runs,failures,failure_rate,mean_nodes,mean_duration_us,"))
    );
    assert_has(
        &lab.ok("compare e.toml --format csv"),
        &["n,factor,a,b,metric,seeds,effect,low,high,test,p,p_holm"],
    );
}

#[test]
fn the_library_runs_solves_and_counts() {
    let lab = Lab::with(crate::support::SMALL);
    let experiment = nqbench::Experiment::load(lab.path("e.toml")).unwrap();
    assert_eq!(experiment.summaries(lab.path(".")).unwrap()[0].runs, 0);
    let summary: nqbench::Summary = experiment.run(lab.path(".")).unwrap().remove(0);
    let rows = lab.run("0");
    assert_eq!((summary.runs, summary.setting["width"].as_str()), (20, "4"));
    assert_eq!(summary.failures as usize, rows[..20].iter().filter(|row| row["status"] == "failed").count());
    let outcome: nqbench::Outcome =
        nqbench::solve("beam", 8, rows[0]["seed"].parse().unwrap(), &[("width", "4")]).unwrap();
    assert_eq!(
        [outcome.status.to_string(), outcome.nodes.unwrap().to_string()],
        [&*rows[0]["status"], &*rows[0]["nodes"]]
    );
    assert!(matches!(nqbench::solve("beam", 8, 1, &[("widht", "4")]), Err(nqbench::Error::BadInput(_))));
    assert_eq!(nqbench::count(9).unwrap(), 352);
}
