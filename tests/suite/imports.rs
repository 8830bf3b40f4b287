//! Runs from elsewhere, as `[[import]]` reads them.

use crate::support::{Lab, RUNS, Row, SUMMARY, assert_has, each, number};

const OURS: &str = "[[grid]]\nalgorithm = 'min_conflicts'\nn = 4\nrepetitions = 20\n";

fn importing(keys: &str, table: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::with(&format!("{OURS}[[import]]\nfile = 'theirs.csv'\n{keys}"));
    lab.write("theirs.csv", table);
    lab
}

fn imported_summaries(lab: &Lab) -> Vec<Row> {
    lab.ok("run e.toml --no-report");
    lab.rows(SUMMARY).split_off(1)
}

#[test]
fn a_table_gives_the_same_figures_however_it_is_saved() {
    let plain = "n,solved,nodes,time_ms,memory\n4,true,1500,2.5,1.5\n4,false,3000,4,\n4,true,500,0.5,2.25\n";
    let in_utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables: [&[u8]; 9] = [
        plain.as_bytes(),
        &in_utf16,
        b"solved;nodes;time (ms);memory\nWAHR;1.500;2,5;1,5\nFALSCH;3.000;4;\nWAHR;500;0,5;2,25\n",
        b"solved\tnodes\ttime (ms)\tmemory\nyes\t1,500\t2.5\t1.5\nno\t3,000\t4\t\nyes\t500\t0.5\t2.25\n",
        b"My runs\r\n\r\nN;Success;Nodes expanded;Time (\xb5s);Memory\r\n4;1;1 500;2500,0;1,5\r\n4;0;3 000;4000;\r\n4;1;500;500;2,25",
        b",n,status,nodes,duration,memory\n0,4.0,Solved,\"1,500\",2.5 ms,1.5\n1,4,failed,3e3,0.004 s,NaN\n2,4,solved,500.0,500us,2.25\n",
        b"| Board size | Solved | Nodes | Runtime (s) | Memory |\n|--|--|--|--|--|\n| 4 x 4 | yes | **1500** | 0.0025 | 1.5 |\n| 4 x 4 | no | 3000 | 4e-3 | - |\n| 4 x 4 | yes | 500 | 0.0005 | 2.25 |\n",
        b"run\tfailed\tnodes\tduration_us\tmemory\n1\tFALSE\t1500\t2500\t1.5\n2\tTRUE\t3000\t4000\tNA\n3\tFALSE\t500\t500\t2.25\n",
        b"solved  nodes  time_ms  memory\ntrue    1500   2.5      1.5\nfalse   3000   4        -\ntrue    500    0.5      2.25\n",
    ];
    for table in tables {
        let [summary] = &imported_summaries(&importing("", table))[..] else { panic!("one setting") };
        assert_eq!(summary["mean_conflicts"], "");
        let columns = ["runs", "failures", "mean_nodes", "ert", "mean_duration_us", "ert_us", "mean_memory"];
        let expected = [3.0, 1.0, 1000.0, 2500.0, 1500.0, 3500.0, 1.875];
        assert_eq!(
            columns.map(|column| number(summary, column)),
            expected,
            "{}",
            String::from_utf8_lossy(table)
        );
    }
}

#[test]
fn imported_runs_are_never_stored_and_their_file_is_left_alone() {
    let table = "algorithm,solved,evals\nsa,1,10\nsa,0,30\nga,1,7\n";
    let lab = importing("label = '=<b>'\ncolumns = { evals = 'nodes' }", table);
    assert_has(&lab.ends(0, "run e.toml").stderr, &["unverified"]);
    assert_eq!(lab.rows(RUNS).len(), 20);
    assert!(!lab.rows(RUNS)[0].contains_key("label"));
    assert_eq!(lab.read("theirs.csv"), table);
    let labels: Vec<String> = lab.rows(SUMMARY).iter().map(|row| row["label"].clone()).collect();
    assert_eq!(labels, ["", "'=<b>: sa", "'=<b>: ga"]);
    assert_has(&lab.read("results/e/report.html"), &["&lt;b&gt;: sa", "unverified"]);
    lab.ok("verify e.toml");
    lab.run("0");
}

#[test]
fn boards_are_checked() {
    let table = "solved,board,conflicts\n1,\"[1, 3, 0, 2]\",0\n1,2 4 1 3,0\n1,0 1 2 3,0\n0,1 1 1 1,2\n";
    let lab = importing("", table);
    let summary = &imported_summaries(&lab)[0];
    assert_eq!(
        ["failures", "errors", "mean_conflicts"].map(|column| number(summary, column)),
        [2.0, 1.0, 3.0]
    );
    let json = lab.json("compare e.toml");
    assert_eq!(json["notes"].as_array().unwrap().len(), 1, "only the false claim is noted");
}

#[test]
fn a_column_that_may_be_a_parameter_is_not_guessed_at() {
    let table = |header: &str| format!("solved,{header}\n{}", "1,0.5\n0,2\n".repeat(4));
    assert_has(&importing("", table("heat")).ends(2, "run e.toml").stderr, &["`heat`", "\"parameter\""]);
    for (header, keys) in [
        ("heat", "columns = { heat = 'parameter' }"),
        ("temperature", ""),
        ("T0", "columns = { T0 = 'temperature' }"),
    ] {
        let summaries = imported_summaries(&importing(keys, table(header)));
        assert_eq!(Vec::from_iter(summaries.iter().map(|row| number(row, "failures"))), [0.0, 4.0]);
    }
    let summaries = imported_summaries(&importing("columns = { heat = 'measure' }", table("heat")));
    assert_eq!(number(&summaries[0], "mean_heat"), 1.25);
    // This has a parameter's name, but is how long each run took.
    let summaries = imported_summaries(&importing("", "solved,generations\n1,3\n1,9\n0,30\n"));
    assert_eq!(number(&summaries[0], "mean_generations"), 14.0);
}

#[test]
fn bad_input_is_refused_with_its_place_and_a_remedy() {
    for (keys, table, parts) in [
        ("", "solved,nodes\n1,5\n\n1,many\n", &["theirs.csv:4", "`nodes`", "`many`"][..]),
        ("", "solved,nodes\n1,-5\n", &["theirs.csv:2", "`-5`"]),
        ("", "solved,nodes\nperhaps,5\n", &["theirs.csv:2", "`perhaps`"]),
        ("", "solved,nodes\n,5\n", &["theirs.csv:2"]),
        ("", "solved,nodes\n1,5,6\n", &["theirs.csv:2", "3 cells"]),
        ("", "solved,time\n1,5\n", &["theirs.csv:2", "duration_ms"]),
        ("", "solved,board\n1,1 3 0\n", &["theirs.csv:2", "4 queens"]),
        ("", "solved,seed\n1,7\n1,8\n0,7\n", &["theirs.csv:4", "line 2"]),
        ("", "solved,memory\n1,7\n1,8\n0,lots\n", &["theirs.csv:4", "`lots`"]),
        ("", "run,solved,nodes\n1,1,5\n2,1,7\nTotal,1,12\n", &["theirs.csv:4"]),
        ("", "run,solved,nodes\n1,1,5\n2,1,7\nStd. dev.,0,1\n", &["theirs.csv:4"]),
        ("", "solved\ttime_ms\n1\t1,239\n", &["theirs.csv:2", "1,239"]),
        ("", "solved,fitness\n1,6\n0,5\n", &["fitness = \"fitness\""]),
        ("", "solved,kind\n1,a\n1,b\n0,a\n0,b\n1,b\n", &["`kind`", "\"parameter\""]),
        ("", "n,nodes\n4,5\n", &["solved = true"]),
        ("", "n,runs,solved\n4,50,45\n", &["one row per run"]),
        ("", "solved,nodes\n", &["no runs"]),
        ("", "", &["no header"]),
        ("n = 4", "n,solved\n4,1\n", &["remove `n`"]),
        ("label = 'min_conflicts'", "solved\n1\n", &["`label`"]),
        ("columns = { evals = 'nodse' }", "solved,evals\n1,5\n", &["e.toml:7", "`nodes`"]),
        ("columns = { eval = 'nodes' }", "solved,evals\n1,5\n", &["`evals`"]),
    ] {
        let lab = importing(keys, table);
        assert_has(&lab.ends(2, "run e.toml").stderr, parts);
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn a_folder_is_paired_if_it_has_our_seeds() {
    for (seed, is_paired) in [(1, true), (2, false)] {
        let lab = Lab::with(&format!("{OURS}[[import]]\nfile = 'results/other'"));
        lab.write("other.toml", format!("seed = {seed}\n{}", OURS.replace("20", "50")));
        lab.ok("run other.toml --no-report");
        lab.run("20");
        let claim = lab.first_claim("--metric ert");
        assert_eq!(claim["paired"], is_paired);
        assert_eq!(claim["identical"], is_paired);
        assert_eq!(claim["runs"], serde_json::json!([20, if is_paired { 20 } else { 50 }]));

        let mut theirs = lab.rows("results/other/summary.csv").remove(0);
        theirs.insert("label".to_owned(), "other".to_owned());
        let imported = &lab.rows(SUMMARY)[1];
        for column in ["label", "runs", "failures", "median_nodes", "max_nodes", "mean_steps"] {
            assert_eq!(imported[column], theirs[column]);
        }

        // An import is read after the experiment that makes it has run.
        lab.edit("other.toml", "50", "60");
        lab.ok("run other.toml e.toml --no-report");
        assert_eq!(lab.rows(SUMMARY)[1]["runs"], "60");
    }
}

#[test]
fn an_experiment_cannot_import_the_results_that_it_replaces() {
    let lab = Lab::with(OURS);
    lab.run("20");
    lab.write("e.toml", format!("{OURS}[[import]]\nfile = 'results/e'"));
    assert_has(&lab.ends(2, "run e.toml").stderr, &["import the copy"]);
}

#[cfg(unix)]
#[test]
fn an_imported_command_is_never_run() {
    let lab = Lab::with(&format!("{OURS}[[import]]\nfile = 'results/other'"));
    let command = "['sh', '-c', 'echo {repetition} >> calls; echo 1 3 0 2']";
    lab.write("other.toml", format!("[[grid]]\nalgorithm = 'external'\nn = 4\nrepetitions = 3\ncommand = {command}\ndepends = ['!calls']"));
    lab.ok("run other.toml --no-report --threads 1");
    for command in ["run e.toml", "report e.toml", "compare e.toml", "verify e.toml --all --external"] {
        lab.ok(command);
    }
    assert_eq!(lab.read("calls"), "1\n2\n3\n");
}

#[test]
fn every_run_of_unequal_settings_counts_in_an_average() {
    let lab = Lab::with("[[import]]\nfile = 'a.csv'\nn = 8\n[[import]]\nfile = 'b.csv'\nn = 8");
    let runs = |width: u32, solved: usize, failed: usize| {
        format!("{width},1\n").repeat(solved) + &format!("{width},0\n").repeat(failed)
    };
    lab.write("a.csv", format!("width,solved\n{}{}", runs(1, 9, 1), runs(2, 70, 30)));
    lab.write("b.csv", format!("width,solved\n{}{}", runs(1, 10, 40), runs(2, 8, 12)));
    let claim = lab.first_claim("--by label");
    assert!((claim["effect"].as_f64().unwrap() - (0.8 - 0.3)).abs() < 1e-12, "{claim}");
    assert_eq!(claim["verdict"], "ahead");
    lab.ok("run e.toml");
}

#[test]
fn later_seeds_of_our_own_sequence_are_independent_samples() {
    let lab = Lab::with(&format!("{OURS}[[import]]\nfile = 'later.csv'"));
    let longer = Lab::rows_of(&OURS.replace("20", "50"));
    lab.write_rows("later.csv", &longer[17..], &csv::WriterBuilder::new());
    lab.run("20");
    assert_eq!(lab.first_claim("--metric ert")["runs"], serde_json::json!([20, 33]));
}

#[test]
fn conflicts_without_boards_are_unverified() {
    let lab = importing("", "conflicts\n2\n1\n");
    assert_has(&lab.ends(0, "run e.toml --no-report").stderr, &["unverified"]);
}

#[test]
fn one_run_that_differs_between_two_machines_is_found() {
    let lab = Lab::with(&format!("{OURS}[[import]]\nfile = 'laptop.csv'"));
    let mut rows = Lab::rows_of(OURS);
    rows[7].insert("nodes".to_owned(), "12345".to_owned());
    lab.write_rows("laptop.csv", &rows, &csv::WriterBuilder::new());
    lab.run("20");
    assert_eq!(lab.first_claim("--by label")["differing_runs"], 1);
}

#[test]
fn boards_of_the_solved_runs_alone_give_no_mean_of_conflicts() {
    let summaries = imported_summaries(&importing("", "solved,board\n1,1 3 0 2\n0,\n0,[]\n"));
    assert_eq!([&summaries[0]["failures"], &summaries[0]["mean_conflicts"]], ["2", ""]);
}

#[test]
fn a_mean_of_nearly_all_zeros_has_an_upper_end_below_its_largest_value() {
    let summaries = imported_summaries(&importing(
        "label = 'x'\n[measures]\nlost = {}",
        format!("solved,lost\n1,1\n{}", "1,0\n".repeat(11)),
    ));
    // Wilson's upper bound for 1 of 12.
    assert!((number(&summaries[0], "mean_lost_high") - 0.353_88).abs() < 1e-5);
}

#[cfg(unix)]
#[test]
fn an_extra_measure_that_once_had_a_decimal_comma_is_imported_as_it_was() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['echo', \"score 1.125\\n1 3 0 2\"]\nread.score = 'score (.*)'",
    );
    let mut rows = lab.run("1");
    for cell in rows[0].values_mut().filter(|cell| cell.parse::<f64>().is_ok()) {
        *cell = cell.replace('.', ",");
    }
    lab.write_rows(RUNS, &rows, csv::WriterBuilder::new().delimiter(b';'));
    lab.run("0");
    lab.write("i.toml", "[[import]]\nfile = 'results/e'");
    assert_eq!(lab.json("run i.toml --no-report")[0]["mean_score"], 1.125);

    // Release 462fe93 copied such a cell as it was.
    let mut rows = lab.rows(RUNS);
    rows[0].insert("score".into(), "1,125".into());
    lab.write_rows(RUNS, &rows, &csv::WriterBuilder::new());
    assert_eq!(lab.json("run e.toml --no-report")[0]["mean_score"], 1.125);
    assert_has(&lab.ends(2, "run i.toml").stderr, &["1125", "1.125"]);
}

#[test]
fn an_extra_column_is_a_measure_however_its_digits_are_grouped_but_a_date_is_none() {
    for [first, second] in [["2048", "4096"], ["2 048", "4 096"], ["2'048", "4'096"], ["2.048,0", "4.096,0"]]
    {
        let lab = importing("", format!("solved;depth;day\n1;{first};30.11.2026\n1;{second};01.12.2026\n"));
        let summary = &imported_summaries(&lab)[0];
        assert_eq!(number(summary, "mean_depth"), 3072.0, "{first}");
        assert!(!summary.contains_key("mean_day"));
    }
}

#[test]
fn a_column_that_is_given_our_name_is_converted_to_our_unit() {
    for headers in [
        ["RSS (MB)", "CPU (ms)", "Wall (s)"],
        ["memMiB", "cpu_millis", "wallSecs"],
        ["peakMemMB", "cpuMs", "t_s"],
        ["maxRSSMiB", "cpu_milli_secs", "WALLSecs"],
        ["mem_mega_bytes", "cpu (milli-seconds)", "wall seconds"],
        ["plan_b_mem_mb", "Bob's cpu (ms)", "seconds taken"],
        ["RSS_MBytes", "cpuMilliSecs", "wallSec"],
    ] {
        let [memory, cpu, wall] = headers;
        let keys =
            format!("columns = {{ {memory:?} = 'memory_kb', {cpu:?} = 'cpu_us', {wall:?} = 'duration_us' }}");
        let lab = importing(&keys, format!("solved,{memory},{cpu},{wall}\n1,2,3,0.5\n1,4,5,1.5\n"));
        let summary = &imported_summaries(&lab)[0];
        let means =
            ["mean_memory_kb", "mean_cpu_us", "mean_duration_us"].map(|column| number(summary, column));
        assert_eq!(means, [3072.0, 4000.0, 1e6], "{headers:?}");
    }
    let lab = importing("", "solved,memory_kb\n1,2\n");
    lab.write("e.toml", lab.read("e.toml") + "\n[measures.memory_kb]\nunit = 'MB'");
    assert_has(&lab.ends(2, "run e.toml").stderr, &["e.toml:9:", "`unit`"]);
}

#[test]
fn a_unit_that_is_assumed_is_named() {
    let keys = "columns = { memMegs = 'memory_kb', cpuMs = 'cpu_us', wall = 'duration_us' }";
    let lab = importing(keys, "solved,memMegs,cpuMs,wall\n1,2,3,4\n");
    let said = lab.ends(0, "run e.toml --no-report").stderr;
    let is_named = ["“memMegs”", "“cpuMs”", "“wall”"].map(|header| said.contains(header));
    assert_eq!(is_named, [true, false, true], "{said}");

    let scaled = [
        "time (1/100 s)",
        "time (10 ms)",
        "time x1000 ms",
        "time (ms*1e3)",
        "tenths of seconds",
        "log10 time (s)",
    ];
    let unclear = ["Bob's time", "ln time (s)", "logTime (s)", "time (µ s)", "time (10ms ticks) s"];
    for header in scaled.into_iter().chain(unclear) {
        let lab =
            importing(&format!("columns = {{ {header:?} = 'duration' }}"), format!("solved,{header}\n1,2\n"));
        assert_has(&lab.ends(2, "run e.toml").stderr, &["unit"]);
    }
}

#[test]
fn a_multiplier_that_is_not_applied_is_named() {
    let keys = "columns = { 'time x1000 ms' = 'duration_ms', 'x64 memory (MB)' = 'memory_kb' }";
    let lab = importing(keys, "solved,time x1000 ms,x64 memory (MB)\n1,2,3\n");
    assert_has(&lab.ends(0, "run e.toml --no-report").stderr, &["“time x1000 ms”", "“x64 memory (MB)”"]);
    assert_eq!(number(&imported_summaries(&lab)[0], "mean_memory_kb"), 3072.0);
}

#[test]
fn a_folder_keeps_its_labels_unless_it_is_given_one() {
    let lab = Lab::with("[[import]]\nfile = 'results/other'");
    let cases = "cases = [{ width = 2, label = 'narrow' }, { width = 9, label = 'wide' }]";
    lab.write("other.toml", format!("[[grid]]\nalgorithm = 'beam'\nn = 6\nrepetitions = 3\n{cases}"));
    lab.ok("run other.toml --no-report");
    let labels = || each(&lab.json("run e.toml --no-report"), "/label");
    assert_eq!(labels(), serde_json::json!(["other: narrow", "other: wide"]));
    lab.write("e.toml", lab.read("e.toml") + "\nlabel = 'before'");
    assert_eq!(labels(), serde_json::json!(["before", "before"]));
}
