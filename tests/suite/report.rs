use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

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
fn the_same_runs_give_the_same_bytes() {
    let lab = nasty_lab();
    let pdf = || std::fs::read(lab.path("plots/e/ecdf.pdf")).unwrap();
    let first_pdf = pdf();
    let first = svgs(&lab);
    std::fs::remove_dir_all(lab.path("plots")).unwrap();
    lab.ok("report e.toml");
    assert!(first.len() == KINDS.len() && svgs(&lab) == first);
    assert!(first_pdf.starts_with(b"%PDF-1.4") && pdf() == first_pdf);
}

/// A decoded PNG.
struct Image {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

impl Image {
    fn read(path: &Path) -> Self {
        let file = BufReader::new(File::open(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgba).unwrap();
        assert_eq!((frame.color_type, frame.bit_depth), (png::ColorType::Rgba, png::BitDepth::Eight));
        Self { width: frame.width as usize, height: frame.height as usize, rgba }
    }

    /// The colour of a pixel, written as in the SVG.
    fn colour(&self, x: usize, y: usize) -> String {
        let pixel = &self.rgba[(y * self.width + x) * 4..];
        assert_eq!(pixel[3], u8::MAX, "the pixel at {x}, {y} is not opaque");
        format!("#{:02X}{:02X}{:02X}", pixel[0], pixel[1], pixel[2])
    }

    /// How many pixels of an area have a colour.
    fn count(&self, colour: &str, xs: Range<usize>, ys: Range<usize>) -> usize {
        ys.map(|y| xs.clone().filter(|&x| self.colour(x, y) == colour).count()).sum()
    }
}

#[test]
fn the_png_shows_the_svgs_figure_at_twice_its_size() {
    const TITLE: &str = "Failures of narrow beams";
    let lab = Lab::with(&format!(
        "repetitions = 200\n[[grid]]\nalgorithm = 'beam'\nn = [6, 8]\nwidth = [1, 2]\n\
         [[plot]]\nname = 'bars'\nkind = 'bar'\nx = 'n'\nseries = 'width'\ntitle = '{TITLE}'"
    ));
    lab.ok("run e.toml");
    let image = Image::read(&lab.path("plots/e/bars.png"));
    let svg = lab.read("plots/e/bars.svg");
    let figure = roxmltree::Document::parse(&svg).unwrap();
    let root = figure.root_element();
    let number = |node: roxmltree::Node, name: &str| node.attribute(name).unwrap().parse::<usize>().unwrap();
    assert_eq!(image.width, 2 * number(root, "width"));
    assert_eq!(image.height, 2 * number(root, "height"));

    // The first rectangle is the paper, which spans the SVG's own coordinates.
    let rectangles: Vec<_> = root.children().filter(|node| node.has_tag_name("rect")).collect();
    let (&paper, bars) = rectangles.split_first().unwrap();
    let pixels =
        |node: roxmltree::Node, name: &str| number(node, name) * image.width / number(paper, "width");
    let paper_colour = paper.attribute("fill").unwrap();

    assert_eq!(bars.len(), 6, "there are four bars, and two swatches in the legend");
    for &bar in bars {
        // A whisker runs down the middle of a bar, so the sample is taken to the left of it.
        let x = pixels(bar, "x") + pixels(bar, "width") / 4;
        let y = pixels(bar, "y") + pixels(bar, "height") / 2;
        assert_eq!(image.colour(x, y), bar.attribute("fill").unwrap(), "at {x}, {y}");
    }

    // A text's y is the height of its middle, and its letters are at least half as wide as its size.
    let title = root.children().find(|node| node.text().is_some_and(|text| text.trim() == TITLE)).unwrap();
    let size = pixels(title, "font-size");
    let left = pixels(title, "x");
    let top = pixels(title, "y") - size / 2;
    let ink = title.attribute("fill").unwrap();
    for square in 0..TITLE.len() / 2 {
        let xs = left + square * size..left + (square + 1) * size;
        let ys = top..top + size;
        // Letters leave both ink and paper in each square, which a blank or a solid block does not.
        for colour in [ink, paper_colour] {
            let count = image.count(colour, xs.clone(), ys.clone());
            assert!(count > size * size / 20, "square {square} of the title has {count} pixels of {colour}");
        }
    }
}

#[test]
fn a_report_removes_its_stale_figures_and_touches_no_other_file() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml");
    lab.write("plots/e/mine.svg", "<svg/>");
    lab.write("plots/e/nodes-final.svg", lab.read("plots/e/nodes.svg"));
    lab.write("e.toml", format!("{SMALL}[[plot]]\nname = 'only'"));
    lab.ok("report e.toml");
    let left = ["mine.svg", "nodes-final.svg", "only.pdf", "only.png", "only.svg"]
        .map(|file| format!("plots/e/{file}"));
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
    let statuses: Vec<_> =
        commands.iter().map(|command| lab.json(&format!("solve {command}"))["status"].take()).collect();
    assert_eq!(statuses, ["failed", "failed", "node_limit"]);
    let sections = ["## Figures", "## Results", "## Details", "## Methods", "nqbench run e.toml"]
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
    assert_has(&lab.read("plots/e/curve.svg"), &["leaves out 1 setting without node counts"]);
}

#[test]
fn a_given_limit_stays_a_number_even_if_it_equals_the_default() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'tabu'\nn = 10\nmax_nodes = [1e6, 1e7]");
    let table = lab.ok("run e.toml");
    assert_has(&table, &["10 1000000 1", "10 10000000 1"]);
    assert_has(&lab.read("plots/e/nodes.svg"), &["> 1000000 <", "> 10000000 <"]);
}

#[test]
fn a_long_table_is_cut_on_the_page_and_points_to_its_file() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'beam'\nn = 4\nwidth = { from = 1, to = 600 }");
    lab.ok("run e.toml");
    let page = lab.read("results/e/report.html");
    assert_has(&page, &["the first 500 of 600 rows, and summary.csv has them all"]);
    assert_eq!(page.matches("<tr data-command").count(), 500);
}

#[test]
fn a_figure_owns_up_to_its_baseline() {
    let plot =
        |kind: &str| format!("[[plot]]\nname = '{kind}'\nkind = '{kind}'\nx = 'tenure'\ny = 'nodes'\n");
    let lab = Lab::with(&format!(
        "n = 8\nrepetitions = 20\n[[grid]]\nalgorithm = 'tabu'\nstrategy = 'moves'\ntenure = [5, 10]\n\
         [[grid]]\nalgorithm = 'random_sampling'\nmax_nodes = 200\n{}{}",
        plot("bar"),
        plot("box")
    ));
    lab.ok("run e.toml");
    assert_has(&lab.read("plots/e/bar.svg"), &["Failed runs are left out"]);
    assert_has(&lab.read("plots/e/box.svg"), &["leaves out the baseline"]);
}
