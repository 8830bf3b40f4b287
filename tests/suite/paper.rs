//! Figures, tables and numbers for a paper.

use std::collections::HashSet;
use std::process::Command;

use crate::support::{Lab, RUNS, SUMMARY, assert_has, number, parse_csv};

const STUDY: &str = "repetitions = 60\n[[grid]]\nalgorithm = 'beam'\nn = [8, 10]\nwidth = [2, 20, 24]\nties = ['first', 'random']\n";

fn texts(svg: &str) -> Vec<String> {
    let figure = roxmltree::Document::parse(svg).unwrap();
    figure
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().trim().to_owned())
        .collect()
}

/// The colour of the swatch before a name in the legend.
fn colour_of(svg: &str, name: &str) -> String {
    let figure = roxmltree::Document::parse(svg).unwrap();
    let place = |node: roxmltree::Node, axis: &str| node.attribute(axis).unwrap().parse::<i32>().unwrap();
    let label = figure
        .descendants()
        .find(|node| node.has_tag_name("text") && node.text().unwrap().trim() == name)
        .unwrap();
    let swatches = figure
        .descendants()
        .filter(|node| node.has_tag_name("rect") && place(*node, "x") < place(label, "x"));
    let nearest = swatches.min_by_key(|&node| {
        (place(label, "x") - place(node, "x")) + (place(label, "y") - place(node, "y")).abs()
    });
    nearest.unwrap().attribute("fill").unwrap().to_owned()
}

#[test]
fn a_tables_cells_and_bold_follow_from_the_rows_and_the_tests() {
    let lab = Lab::with(&format!(
        "{STUDY}[[table]]\nname = 't'\nrows = 'width'\ncolumns = 'n'\n[levels.width]\norder = [24]\nnames = {{ 2 = 'λ ≥ 2' }}"
    ));
    lab.ok("run e.toml");
    let runs = lab.rows(RUNS);
    let pairs = parse_csv(&lab.ok("compare e.toml --by width --format csv"));
    let table = lab.rows("results/e/tables/t.csv");
    let markdown = lab.read("results/e/tables/t.md");
    let lines: Vec<&str> = markdown.lines().filter(|line| line.starts_with('|')).skip(2).collect();
    assert_eq!(Vec::from_iter(table.iter().map(|row| row["width"].as_str())), ["24", "2", "20"]);
    for (column, n) in [(2, "8"), (3, "10")] {
        let rate = |row: &crate::support::Row| number(row, &format!("success_rate (n = {n})"));
        let leader = &table.iter().max_by(|a, b| rate(a).total_cmp(&rate(b))).unwrap()["width"];
        for (row, line) in table.iter().zip(&lines) {
            let solved = runs
                .iter()
                .filter(|run| run["n"] == n && run["width"] == row["width"] && run["status"] == "solved");
            assert!((rate(row) - solved.count() as f64 / 120.0).abs() < 1e-12);
            let sides = HashSet::from([leader, &row["width"]]);
            let pair =
                pairs.iter().find(|pair| pair["n"] == n && HashSet::from([&pair["a"], &pair["b"]]) == sides);
            assert_eq!(
                line.split('|').nth(column).unwrap().contains("**"),
                pair.is_none_or(|pair| number(pair, "p_holm") >= 0.05),
                "{line}"
            );
        }
    }
    assert_has(
        &lab.read("results/e/tables/t.tex"),
        &[r"\begin{tabular}{lrr}", r"$\lambda$ $\geq$ 2", r"\textbf{"],
    );
    lab.edit("e.toml", "name = 't'", "name = 'u'");
    lab.ok("report e.toml");
    assert!(lab.list("results/e/tables").iter().all(|file| !file.contains("/t.")));
}

#[test]
fn numbers_equal_those_of_compare() {
    let pair = "by = 'width'\npair = [20, 2]\nwhere = { n = 8 }";
    let lab = Lab::with(&format!(
        "{STUDY}[[number]]\nname = 'gap'\n{pair}\n[[number]]\nname = 'fails'\nvalue = 'failure_rate'\n{pair}\n\
         [[number]]\nname = 'ratio'\nvalue = 'ert'\n{pair}\n[[number]]\nname = 'none'\nvalue = 'backtracks'\nwhere = {{ n = 8 }}"
    ));
    assert_has(&lab.ends(0, "run e.toml").stderr, &["the number `none` has no value"]);
    let effect = |metric: &str| {
        number(
            &parse_csv(&lab.ok(&format!("compare e.toml --by width --metric {metric} --format csv")))[0],
            "effect",
        )
    };
    let defined = lab.read("results/e/numbers.tex");
    let value = |name: &str| {
        defined
            .lines()
            .find(|line| line.contains(&format!("{{e}}{{{name}}}")))
            .unwrap()
            .rsplit('{')
            .next()
            .unwrap()
            .trim_end_matches(['}', '%'])
    };
    assert_eq!(value("gap"), format!("{:.1}", -100.0 * effect("success")));
    assert_eq!(value("fails"), format!("$-${}", value("gap")));
    assert!((value("ratio").parse::<f64>().unwrap() / (-effect("ert")).exp() - 1.0).abs() < 0.005);
}

#[test]
fn a_mistake_in_a_table_a_number_or_a_look_has_its_place() {
    for (more, message) in [
        ("[[table]]\nname = 't'\nrows = 'width'", "mix different problems, which differ in `n`"),
        ("[[table]]\nname = 'pairs-n8'\nrows = 'n'", "an automatic table has this name"),
        ("[[number]]\nname = 'a b'", "LaTeX could not use this name"),
        ("[[number]]\nname = 'a'\nwhere = { n = 8 }\nshow = 'p'", "compares two values"),
        ("[[number]]\nname = 'a'\nwhere = { n = 8 }\nby = 'width'\npair = [2, 3]", "unknown width `3`"),
        ("[[plot]]\nwidth = '8 furlongs'", "or a length such as"),
        ("[[plot]]\ny_limits = [0, 1]", "in percent"),
        ("[[plot]]\nx_limits = [0, 5]", "holds names"),
        ("[[plot]]\ny = 'duration'\ny_limits = [0, 5]", "a time with its unit"),
        ("[levels.ties]\ncolours = { first = 'mauve' }", "this is no colour"),
    ] {
        assert_has(&Lab::with(&format!("{STUDY}{more}")).ends(2, "run e.toml").stderr, &[message, "e.toml:"]);
    }
}

#[test]
fn a_label_with_a_comma_is_one_part_of_a_settings_name() {
    let grid = |label: &str| format!("[[grid]]\nalgorithm = 'beam'\nlabel = '{label}'\n");
    let lab = Lab::with(&format!(
        "n = 6\nrepetitions = 30\n{}width = [2, 3]\n{}width = 4\n{}width = 5\n[[plot]]\nname = 'p'\nkind = 'ecdf'\n\
         [levels.label]\norder = ['slow, sure', 'fast']\nnames = {{ 'slow, sure' = 'S', fast = 'F' }}",
        grid("slow, sure"),
        grid("fast, loose"),
        grid("fast"),
    ));
    lab.ok("run e.toml");
    let expected = ["S, width = 2", "S, width = 3", "F", "fast, loose"];
    let mut legend = texts(&lab.read("plots/e/p.svg"));
    legend.retain(|text| expected.contains(&text.as_str()));
    assert_eq!(legend, expected);
}

#[test]
fn a_level_keeps_its_colour_in_every_figure_and_beside_new_levels() {
    let plots = "[[plot]]\nname = 'all'\nx = 'ties'\nseries = 'width'\n[[plot]]\nname = 'some'\nx = 'ties'\nseries = 'width'\nwhere = { width = [20, 24] }";
    let lab = Lab::with(&format!("{STUDY}{plots}"));
    lab.ok("run e.toml");
    let colour = colour_of(&lab.read("plots/e/all.svg"), "24");
    assert_eq!(colour_of(&lab.read("plots/e/some.svg"), "24"), colour);
    lab.edit("e.toml", "[2, 20, 24]", "[1, 2, 3, 20, 24]");
    lab.ok("run e.toml");
    let figure = lab.read("plots/e/all.svg");
    assert_eq!(colour_of(&figure, "24"), colour);
    assert_eq!(HashSet::from(["1", "2", "3", "20", "24"].map(|name| colour_of(&figure, name))).len(), 5);
}

#[test]
fn a_figure_for_paper_has_its_size_and_only_8_point_text() {
    let lab = Lab::with(&format!(
        "style = 'paper'\n{STUDY}[[plot]]\nname = 'p'\nx = 'width'\ny = 'duration'\nseries = 'ties'\nwidth = '3in'\ntitle = 'Times'\ny_label = 'Wait (ms)'"
    ));
    lab.ok("run e.toml");
    let svg = lab.read("plots/e/p.svg");
    let figure = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(figure.root_element().attribute("width"), Some("216.00pt"));
    let units: f64 =
        figure.root_element().attribute("viewBox").unwrap().split(' ').nth(2).unwrap().parse().unwrap();
    for size in figure.descendants().filter_map(|node| node.attribute("font-size")) {
        assert!((size.parse::<f64>().unwrap() * 216.0 / units - 8.0).abs() < 0.01);
    }
    let texts = texts(&svg);
    assert!(texts.contains(&"Wait (ms)".to_owned()) && !texts.contains(&"Times".to_owned()));
    assert_has(&lab.read("plots/e/p.caption.tex"), &["Times.", r"Whiskers are 95\% intervals"]);
}

#[test]
fn no_series_is_lost_from_sight_without_a_word() {
    let lab = Lab::with(
        "repetitions = 20\n[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [8, 16]\nheuristic = ['local', 'global']\nmax_nodes = [1, 100_000]\n\
         [[plot]]\nname = 'same'\nkind = 'line'\nx = 'width'\nseries = 'heuristic'\n\
         [[plot]]\nname = 'absent'\nkind = 'line'\nx = 'width'\ny = 'nodes'\nseries = 'max_nodes'\ny_limits = [0, 10]",
    );
    lab.ok("run e.toml");
    assert_has(&texts(&lab.read("plots/e/same.svg")).join(" "), &["moved apart a little"]);
    assert_has(
        &texts(&lab.read("plots/e/absent.svg")).join(" "),
        &["No run gives a value for max_nodes = 1.", "beyond the ends of the axes"],
    );
}

/// Returns the log, or what stopped LaTeX.
fn typeset(lab: &Lab) -> Result<String, String> {
    let mut log = String::new();
    for _ in 0..2 {
        let mut pdflatex = Command::new("pdflatex");
        let output = pdflatex
            .args(["-halt-on-error", "-interaction=nonstopmode", "paper.tex"])
            .current_dir(lab.path("."))
            .output()
            .unwrap();
        log = String::from_utf8_lossy(&output.stdout).into_owned();
        if !output.status.success() {
            return Err(log);
        }
    }
    Ok(log)
}

#[track_caller]
fn assert_fits(lab: &Lab) {
    let log = typeset(lab).unwrap_or_else(|log| panic!("{log}"));
    assert!(
        ["Overfull", "Float too large", "undefined", "multiply defined"]
            .iter()
            .all(|fault| !log.contains(fault)),
        "{log}"
    );
}

#[test]
#[ignore = "needs pdflatex"]
fn the_starter_paper_compiles_and_an_unknown_or_doubled_number_stops_it() {
    let lab = Lab::new();
    lab.ok("init paper");
    lab.ok("run experiments/paper.toml");
    assert_fits(&lab);
    lab.write("other one.toml", format!("{STUDY}[[number]]\nname = 'gap'\nwhere = {{ n = 8 }}"));
    lab.ok("run 'other one.toml'");
    lab.edit("paper.tex", r"\title", "\\input{\"results/other one/numbers\"}\\title");
    assert_has(&typeset(&lab).unwrap_err(), &["Several experiments have `gap'"]);
    lab.edit("paper.tex", r"\nq{gap}", r"\nq{paper/gap} and $\nq{other-one/gap}$");
    assert_fits(&lab);
    lab.edit("paper.tex", r"\nq{leader}", r"\nq{leder}");
    assert_has(&typeset(&lab).unwrap_err(), &["Unknown number `leder'"]);
}

#[test]
#[ignore = "needs pdflatex"]
fn the_automatic_tables_fit_one_column_and_two() {
    let many = "repetitions = 8\n[[grid]]\nalgorithm = 'genetic'\nn = [8, 10]\ngenerations = 5\nselection = ['rank', 'tournament']\n\
                crossover = ['single_point', 'arithmetic']\nmutation = ['random_reset', 'inversion']\ncrossover_probability = [0.5, 1]\nmutation_probability = [0.1, 0.9]";
    for lab in [crate::report::nasty_lab(), Lab::with(many)] {
        lab.ok("run e.toml");
        lab.write("compared.tex", lab.ok("report e.toml --format latex"));
        let inputs: String = lab
            .list("results/e/tables")
            .iter()
            .map(|table| format!("\\input{{{table}}}\\clearpage\n"))
            .collect();
        for layout in ["onecolumn", "twocolumn"] {
            let body = format!("See Table~\\ref{{tab:e-summary}}.\n{inputs}\\input{{compared}}");
            lab.write("paper.tex", format!("\\documentclass[{layout}]{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"));
            assert_fits(&lab);
        }
        let printed = lab.ok("compare e.toml --format latex") + &lab.ok("algorithms --format latex");
        lab.write("compared.tex", printed);
        typeset(&lab).unwrap();
    }
}

#[test]
fn a_pooled_number_keeps_every_seed_beside_a_deterministic_search_and_names_those_it_drops() {
    let grids = "n = 8\n[[grid]]\nalgorithm = 'beam'\nwidth = [1, 2]\nrepetitions = 30\n[[grid]]\nalgorithm = 'backtracking'\n";
    let lab = Lab::with(&format!("{grids}[[number]]\nname = 'all'"));
    lab.ok("run e.toml");
    let solved = lab.rows(RUNS)[..60].iter().filter(|row| row["status"] == "solved").count();
    assert_has(&lab.read("results/e/numbers.tex"), &[&format!(r"{{{:.1}\%}}", (solved + 30) as f64 / 0.9)]);
    lab.edit("e.toml", "'backtracking'", "'tabu'\nrepetitions = 2");
    assert_has(&lab.ends(0, "run e.toml").stderr, &["the number `all` uses only the 2 seeds"]);
}

#[test]
fn conflicts_near_zero_are_still_told_apart() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'beam'\nn = 8\nrepetitions = 40\nwidth = [1, 24]\n[[table]]\nname = 't'\nrows = 'width'\nvalue = 'conflicts'\nintervals = true",
    );
    lab.ok("run e.toml");
    let table = lab.read("results/e/tables/t.md");
    assert!(table.matches("**").count() == 2 && table.contains("]†**"), "{table}");
}

#[test]
fn a_pooled_mean_of_nothing_but_zeros_is_marked_as_rough() {
    let lab = Lab::with(
        "n = 8\nrepetitions = 40\n[[grid]]\nalgorithm = 'tabu'\nstrategy = 'moves'\ntenure = [5, 10]\n\
         [[table]]\nname = 't'\nrows = 'algorithm'\nvalue = 'conflicts'\nintervals = true",
    );
    lab.ok("run e.toml");
    assert_has(&lab.read("results/e/tables/t.md"), &[r"0 \[0, 0\]†"]);
}

#[test]
fn a_table_with_spanning_headings_can_be_written_again() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'beam'\nn = [6, 8]\n[[table]]\nname = 't'\ncolumns = 'n'\nvalue = ['success_rate', 'ert']",
    );
    lab.ok("run e.toml");
    let first = lab.read("results/e/tables/t.csv");
    lab.ok("report e.toml");
    assert_eq!(lab.read("results/e/tables/t.csv"), first);
}

#[test]
fn a_table_without_rows_has_one_for_each_setting_and_size() {
    let lab = Lab::with(&format!("{STUDY}[[table]]\nname = 't'"));
    lab.ok("run e.toml");
    let table = lab.rows("results/e/tables/t.csv");
    for summary in lab.rows(SUMMARY) {
        let name = format!("width = {}, ties = {}", summary["width"], summary["ties"]);
        let row = table.iter().find(|row| row["setting"] == name && row["n"] == summary["n"]).unwrap();
        assert_eq!(number(row, "success_rate"), (60.0 - number(&summary, "failures")) / 60.0);
    }
}

#[test]
fn nothing_is_bold_where_the_runs_are_too_few_for_a_test() {
    for (repetitions, has_bold) in [(3, false), (40, true)] {
        let grid =
            format!("[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [1, 60]\nrepetitions = {repetitions}");
        let lab = Lab::with(&format!("{grid}\n[[table]]\nname = 't'"));
        lab.ok("run e.toml");
        assert_eq!(lab.read("results/e/tables/t.md").contains("**"), has_bold);
    }
}

#[test]
fn a_caption_names_a_test_only_where_chance_has_a_part() {
    for (algorithm, runs, is_tested) in [("backtracking", 1, false), ("min_conflicts", 40, true)] {
        let grid = format!(
            "[[grid]]\nalgorithm = '{algorithm}'\nn = 8\nmax_nodes = [50, 100000]\nrepetitions = {runs}"
        );
        let lab = Lab::with(&format!("{grid}\n[[table]]\nname = 't'\nvalue = 'success_rate'"));
        lab.ok("run e.toml");
        let caption = lab.read("results/e/tables/t.caption.tex");
        assert_has(&caption, &["Bold"]);
        assert_eq!(caption.contains("Holm"), is_tested, "{caption}");
    }
}
