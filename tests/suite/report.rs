use std::process::Command;

use crate::support::{Lab, RUNS, SMALL, assert_has, parse_csv};

pub const NASTY: &str = "=<script>alert(1)</script> & 5% a_b | \"q\" 'r' \\x{} #$^~ [l](u) *字*\nline two";
const KINDS: [&str; 7] = ["bar", "line", "box", "heatmap", "ranking", "ecdf", "convergence"];

/// An experiment whose every text is hostile, with one plot of each kind.
pub fn nasty_lab() -> Lab {
    let text = toml::Value::from(NASTY);
    let plots = KINDS
        .map(|kind| format!("[[plot]]\nname = '{kind}'\nkind = '{kind}'\nseries = 'label'\ntitle = {text}\n"))
        .concat();
    let lab = Lab::with(&format!(
        "title = {text}\ndescription = {text}\n{SMALL}trace = true\nlabel = {text}\n[[grid]]\nalgorithm = 'tabu'\nn = 8\ntrace = true\n{plots}"
    ));
    lab.ok("run e.toml");
    lab
}

fn svgs(lab: &Lab) -> Vec<String> {
    lab.list("plots/e").iter().filter(|file| file.ends_with(".svg")).map(|file| lab.read(file)).collect()
}

#[test]
fn users_text_stays_text() {
    let lab = nasty_lab();
    for svg in svgs(&lab) {
        let figure = roxmltree::Document::parse(&svg).unwrap();
        assert!(figure.descendants().all(|node| !node.has_tag_name("script")));
        assert!(
            figure
                .descendants()
                .any(|node| node.text().is_some_and(|text| text.contains("<script>alert(1)</script> & 5%")))
        );
    }
    assert_eq!(lab.read("results/e/report.html").matches("<script").count(), 1);
    let markdown = lab.ok("report e.toml --format markdown");
    assert_has(
        &markdown,
        &[r"&lt;script&gt;alert(1)&lt;/script&gt; &amp; 5% a_b \| ", r"\[l\](u) \*字\* line two"],
    );
    assert_has(
        &lab.read("results/e/tables/summary.tex"),
        &[r"\& 5\% a\_b $|$", r"\textbackslash{}x\{\} \#\$"],
    );
    for csv in [lab.read(RUNS), lab.read("results/e/summary.csv")] {
        assert_eq!(parse_csv(&csv)[0]["label"], format!("'{NASTY}"));
    }
    assert!(parse_csv(&lab.ok("compare e.toml --by label --format csv"))[0]["a"].starts_with("'=<script>"));
    assert_has(&lab.read("results/e/tables/replays.tex"), &["-{}-seed"]);
    lab.run("0");
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_tables_compile() {
    let lab = nasty_lab();
    lab.write("compared.tex", lab.ok("compare e.toml --format latex") + &lab.ok("algorithms --format latex"));
    let inputs: String =
        lab.list("results/e/tables").iter().map(|table| format!("\\input{{{table}}}\\clearpage\n")).collect();
    lab.write("paper.tex", format!("\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{inputs}\\input{{compared}}\\end{{document}}"));
    let output = Command::new("pdflatex")
        .args(["-halt-on-error", "-interaction=nonstopmode", "paper.tex"])
        .current_dir(lab.path("."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn the_same_runs_give_the_same_bytes() {
    let lab = nasty_lab();
    let first = svgs(&lab);
    std::fs::remove_dir_all(lab.path("plots")).unwrap();
    lab.ok("report e.toml");
    assert!(first.len() == KINDS.len() && svgs(&lab) == first);
    assert!(std::fs::read(lab.path("plots/e/bar.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_report_removes_its_stale_figures_and_touches_no_other_file() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml");
    lab.write("plots/e/mine.svg", "<svg/>");
    lab.write("plots/e/nodes-final.svg", lab.read("plots/e/nodes.svg"));
    lab.write("e.toml", format!("{SMALL}[[plot]]\nname = 'only'"));
    lab.ok("report e.toml");
    let left = ["mine.svg", "nodes-final.svg", "only.png", "only.svg"].map(|file| format!("plots/e/{file}"));
    assert_eq!(lab.list("plots/e"), left);
    lab.edit("e.toml", "only", "mine");
    assert_has(&lab.ends(1, "report e.toml").stderr, &["mine.svg is in the way"]);
    assert_eq!((lab.list("plots/e"), lab.read("plots/e/mine.svg").as_str()), (left.to_vec(), "<svg/>"));
}

#[test]
fn every_kind_stays_inside_its_frame_on_awkward_data() {
    let long = "a label that goes on and on ".repeat(8);
    let grids = [
        "n = 8".to_owned(),
        "n = [0, 1]\nwidth = [1, 2]\nrepetitions = 3".to_owned(),
        "n = [1, 3, 8]\nrepetitions = 5".to_owned(),
        format!(
            "n = 6\nwidth = {{ from = 1, to = 48 }}\nrepetitions = 3\nlabel = '{long}'\n[[grid]]\nalgorithm = 'tabu'\nn = 6\nlabel = '{long}too'"
        ),
    ];
    let plot = |kind: &&str| {
        format!(
            "[[plot]]\nkind = '{kind}'\n[[plot]]\nkind = '{kind}'\nlog_x = true\nlog_y = true\nseries = 'setting'\nsize = [300, 300]\n"
        )
    };
    let plots = KINDS.iter().map(plot).collect::<String>()
        + "[[plot]]\nkind = 'line'\nx = 'n'\ny = 'ert'\nlog_x = true\nlog_y = true";
    for grid in grids {
        let lab = Lab::with(&format!("[[grid]]\nalgorithm = 'beam'\ntrace = true\n{grid}\n{plots}"));
        lab.ok("run e.toml");
        for svg in svgs(&lab) {
            let figure = roxmltree::Document::parse(&svg).unwrap();
            let frame: Vec<f64> = figure
                .root_element()
                .attribute("viewBox")
                .unwrap()
                .split(' ')
                .map(|side| side.parse().unwrap())
                .collect();
            for (name, most) in [("x", frame[2]), ("cx", frame[2]), ("y", frame[3]), ("cy", frame[3])] {
                let mut places = figure.descendants().filter_map(|node| node.attribute(name));
                assert!(places.all(|place| (0.0..=most).contains(&place.parse().unwrap())), "{grid}");
            }
            assert!(!svg.contains("NaN"));
        }
        assert_eq!(lab.read("plots/e/line-15.svg").contains('∞'), grid.contains("3, 8"));
    }
}

#[test]
fn the_report_gives_a_command_that_replays_each_failing_setting() {
    let lab = Lab::with(&format!(
        "{SMALL}[[grid]]\nalgorithm = 'mac'\nn = 8\nfixed = '1A 2E'\nmax_nodes = [1, 100]"
    ));
    lab.ok("run e.toml");
    let report = lab.read("results/e/report.md");
    let commands: Vec<&str> = report
        .lines()
        .filter_map(|line| line.split_once("| nqbench solve "))
        .map(|(_, rest)| rest.trim_end_matches([' ', '|']))
        .collect();
    assert_eq!(commands.len(), 3);
    commands.iter().for_each(|command| assert!(!lab.ok(&format!("solve {command}")).contains("solved")));
    let sections = ["## Findings", "## Figures", "## Results", "## Methods", "nqbench run e.toml"]
        .map(|part| report.find(part).unwrap());
    assert!(sections.is_sorted());
}

#[test]
fn watching_changes_no_result_and_a_long_run_is_thinned() {
    let lab = Lab::new();
    let result = |arguments: &str| {
        lab.ok(arguments).lines().filter(|line| !line.starts_with("time")).collect::<String>()
    };
    for name in crate::contract::registry().keys().filter(|name| *name != "count") {
        let solve = format!("solve {name} -n 7 --seed 3");
        assert_eq!(result(&format!("{solve} --html run.html")), result(&solve));
    }
    for solve in ["tabu --heuristic moved --max-nodes 4e7", "forward_checking --max-nodes 1e5"] {
        lab.ok(&format!("solve {solve} -n 64 --seed 1 --html run.html"));
        assert!(
            lab.read("run.html").contains("is thinned") && lab.read("run.html").len() < 5_000_000,
            "{solve}"
        );
    }
}

#[test]
fn a_pooled_figure_weighs_its_settings_equally() {
    let cases = "[{ width = 1, repetitions = 20 }, { width = 64, repetitions = 500 }]";
    let lab = Lab::with(&format!(
        "[[grid]]\nalgorithm = 'beam'\nn = 8\ncases = {cases}\n[[plot]]\nname = 'pooled'\nx = 'n'"
    ));
    lab.ok("run e.toml");
    let failures = lab.rows(RUNS)[..40].iter().filter(|row| row["status"] == "failed").count();
    assert_has(
        &lab.read("plots/e/pooled.svg"),
        &[&format!("> {:.1} <", failures as f64 * 2.5), "Pooled over width, on the seeds"],
    );
}

#[test]
fn a_curve_does_not_take_a_run_without_nodes_for_a_failure() {
    let lab =
        Lab::with("[[grid]]\nalgorithm = ['dac', 'count']\nn = 8\n[[plot]]\nname = 'curve'\nkind = 'ecdf'");
    lab.ok("run e.toml");
    assert_has(&lab.read("plots/e/curve.svg"), &["Leaves out 1 setting without node counts"]);
}

#[test]
fn a_given_limit_stays_a_number_even_if_it_equals_the_default() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'tabu'\nn = 10\nmax_nodes = [1e6, 1e7]");
    let table = lab.ok("run e.toml");
    assert_has(&table, &["10 1000000 1", "10 10000000 1"]);
    assert!(!lab.read("plots/e/nodes.svg").contains("default"));
}
