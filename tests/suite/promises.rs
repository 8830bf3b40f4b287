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

fn fixture(name: &str) -> Lab {
    let lab = Lab::new();
    copy_folder(&project_file("tests/fixtures").join(name), &lab.path("."));
    lab
}

#[test]
fn results_of_format_1_open_whole() {
    let lab = fixture("format-1");
    let stored = lab.rows(RUNS);
    lab.ok("report e.toml");
    assert_eq!(lab.run("0"), stored);
    // The folder also holds spare rows of n = 9, and a shard with the third repetition of each setting.
    lab.edit("e.toml", "n = 8", "n = [8, 9]");
    assert_eq!(lab.run("0").len(), 2 * stored.len());
    lab.edit("e.toml", "n = [8, 9]\nrepetitions = 2", "n = 8\nrepetitions = 3");
    assert_eq!(lab.run("0").len(), stored.len() * 3 / 2);
}

/// This cell's stored id leaves out `restart_schedule`, as the ids of release 462fe93 do.
#[test]
fn a_cell_whose_id_was_corrected_is_still_read() {
    let lab = fixture("folders/tuned-schedule");
    lab.ok("report e.toml");
    assert_eq!(lab.rows("results/e/summary.csv")[0]["runs"], "30");
}

/// The first release was killed here after an edit. It left a journal, an unfinished shard and spare rows.
#[test]
fn what_the_first_release_left_half_done_opens_whole() {
    let lab = fixture("folders/interrupted");
    let files =
        ["journal", "shards", "spare"].map(|folder| lab.list(&format!("results/e/{folder}"))).concat();
    let files = files.iter().map(String::as_str).chain([RUNS]).filter(|file| !file.ends_with(".toml"));
    let durations = |rows: Vec<crate::support::Row>| rows.into_iter().map(|row| row["duration_us"].clone());
    let mut before: Vec<String> = files.flat_map(|file| durations(lab.rows(file))).collect();
    assert_eq!(lab.run("0").len(), 6);
    let spare = lab.list("results/e/spare").remove(0);
    let mut after: Vec<String> = durations([lab.rows(RUNS), lab.rows(&spare)].concat()).collect();
    before.sort();
    after.sort();
    assert_eq!(after, before);
}

/// The first release could not read this folder back, because it has columns `maxiter` and `max_iter`.
#[test]
fn a_folder_that_the_first_release_locked_itself_out_of_opens() {
    let lab = fixture("folders/locked");
    lab.write("e.toml", crate::support::SMALL);
    lab.run("40");
    let spare = lab.rows(&lab.list("results/e/spare")[0]);
    let mut cells: Vec<_> = spare.iter().map(|row| [row["maxiter"].as_str(), &row["max_iter"]]).collect();
    cells.sort();
    assert_eq!(cells, [["", "10"], ["10", ""]]);
}

#[test]
fn the_first_releases_rows_are_not_taken_for_others_after_a_spreadsheet() {
    let lab = fixture("format-1");
    lab.write(RUNS, lab.read(RUNS).replace(",0.95,", ",0.9,"));
    assert_has(&lab.ends(2, "run e.toml").stderr, &["`cooling` is `0.9` where nqbench wrote `0.95`"]);
}

#[test]
fn a_manifest_that_lists_its_files_contents_keeps_its_meaning() {
    let lab = fixture("folders/with-contents");
    let stored = lab.rows(RUNS);
    lab.write(RUNS, lab.read(RUNS).replace(",0.85,", ",0.9,"));
    assert_eq!(lab.run("0"), stored);
    lab.edit("e.toml", "cooling = 0.85", "cooling = [0.85, 0.5]");
    assert!(lab.run("0").iter().all(|row| row["Label"] == "mine"));
}

#[test]
fn stored_winners_are_not_tuned_again() {
    let lab = fixture("tuned");
    let stored = lab.rows(RUNS);
    assert_eq!(lab.planned("tuning_runs", ""), 0.0);
    assert_eq!(lab.run("0"), stored);
}

/// Every folder among the fixtures that has an experiment also has its pinned runs.
#[test]
fn every_algorithm_still_gives_its_pinned_runs() {
    let mut unpinned = crate::contract::registry();
    for folder in fs::read_dir(project_file("tests/fixtures"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.join("e.toml").exists())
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
