//! Random histories of edits, runs, kills, shards, merges and re-saves. Each must end with the rows of a
//! fresh run, with its summary and its winners, with every row that was ever saved, and with every cell that the
//! user added.

use std::collections::BTreeSet;
use std::time::Duration;

use csv::{QuoteStyle, WriterBuilder};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Lab, RUNS, Row, SUMMARY, finish, parse_csv, timeless};

const HISTORIES: u64 = 30;
const WITH_PYTHON: u64 = 4;
const STEPS: usize = 20;
/// The second and third were once columns of nqbench's, or look like one.
const OWN_COLUMNS: [&str; 3] = ["mine", "Label", "Tabu Size"];
const TUNINGS: &str = "results/e/tuning.csv";

/// A history keeps to two of these, so that its edits often come back to rows that it has.
const FEATURES: [&[&str]; 4] = [
    &[
        "[[grid]]\nalgorithm = ['exact_cover', 'annealing']\nblocked = [4, 9]",
        "[[grid]]\nalgorithm = 'annealing'\ninstance = '*.param'",
    ],
    &[
        "[[grid]]\nalgorithm = 'min_conflicts'\nmax_nodes = 200\ntune_runs = 50\ntune.noise = { from = 0, to = 1 }",
        "[[grid]]\nalgorithm = 'min_conflicts'\nmax_nodes = 200\ntune_runs = 50\ntune.noise = { from = 0, to = 1 }\ntunings = 3",
        "[[grid]]\nalgorithm = 'min_conflicts'\nmax_nodes = 200\ntune_runs = 50\ntune.noise = [0, 0.25]\ntunings = 2\nplaced = 1",
    ],
    &[
        "[[grid]]\nalgorithm = 'backtracking'\nvalues = 'random'",
        "[[grid]]\nalgorithm = 'backtracking'\nvalues = 'random'\nrecord = ['checks']",
        #[cfg(unix)]
        "[[grid]]\nalgorithm = 'external'\nrepetitions = 3\ncommand = ['echo', \"score {repetition}.5\\n1 3 5 0 2 4\"]\nread.score = 'score (.*)'",
    ],
    &["[[import]]\nfile = 'theirs.csv'", "[[import]]\nfile = 'theirs.csv'\nlabel = 'other'\nbaseline = true"],
];

const IN_PYTHON: &[&str] = &[
    "[[grid]]\nalgorithm = 'guess'\nrepetitions = 4\nmax_nodes = 40",
    "[[grid]]\nalgorithm = 'guess'\nrepetitions = 2\nmax_nodes = 40\ninstance = '*.param'",
    "[[grid]]\nalgorithm = 'guess'\nrepetitions = 4\nmax_nodes = 40\ntune_runs = 50\ntunings = 2\ntune.share = [0.25, 0.75]",
];

const PLUG_IN: &str = "import nqbench

@nqbench.search(measures=['score'])
def guess(problem, rng, share=0.5):
    while True:
        problem.report('score', share * rng.randrange(9))
        problem.conflicts(rng.sample(range(problem.n), problem.n))
";

struct History {
    lab: Lab,
    rng: Xoshiro256PlusPlus,
    features: [&'static [&'static str]; 2],
    log: Vec<String>,
    /// With its duration, a row also shows that its run was not done a second time.
    saved_rows: BTreeSet<[String; 4]>,
    remarks: Vec<String>,
    is_resaved: bool,
}

fn identity(row: &Row) -> [String; 4] {
    ["algorithm", "seed", "nodes", "duration_us"].map(|column| row[column].clone())
}

/// The figures of a table that depend neither on the clock, nor on what was once recorded.
fn repeatable_figures(mut rows: Vec<Row>) -> Vec<Row> {
    for row in &mut rows {
        row.retain(|column, _| {
            !["_us", "rough_intervals", "checks"].iter().any(|part| column.contains(part))
        });
    }
    rows
}

impl History {
    fn play(seed: u64, features: [&'static [&'static str]; 2]) {
        let mut history = Self {
            lab: Lab::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            features,
            log: Vec::new(),
            saved_rows: BTreeSet::new(),
            remarks: Vec::new(),
            is_resaved: false,
        };
        history.edit();
        for _ in 0..STEPS {
            history.step();
        }
        history.check();
    }

    /// The keys of a feature, or at times none.
    fn pick_feature(&mut self, feature: &[&'static str]) -> &'static str {
        let keys = self.pick(feature);
        self.pick(&[keys, keys, keys, ""])
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.next_u64() as usize % choices.len()]
    }

    fn edit(&mut self) {
        let has_python = self.features[0] == IN_PYTHON;
        let lines = [
            if has_python { "plugins = ['mine.py']" } else { "" },
            self.pick(&["", "", "metric = 'conflicts'"]),
            self.pick(&["seed = 1", "seed = 1", "seed = 2"]),
            self.pick(&["repetitions = 3", "repetitions = 8", "repetitions = 100"]),
            "n = 6\n[[grid]]",
            self.pick(&["algorithm = ['beam', 'annealing']", "algorithm = ['beam', 'annealing', 'tabu']"]),
            self.pick(&["width = 2", "width = [2, 4]"]),
            self.pick(&["cooling = 0.85", "cooling = [0.85, 0.9]"]),
            self.pick(&["", "", "trace = true"]),
            self.pick(&["", "label = 'NA'", "label = '=a, b'"]),
            self.pick(&["", "", "max_nodes = 100000"]),
            self.pick_feature(self.features[0]),
            self.pick_feature(self.features[1]),
        ];
        self.lab.write("e.toml", lines.join("\n"));
        let file = self.pick(&["a.param", "b c.param", "1.5.param"]);
        let square = self.pick(&["1, 2", "3, 4"]);
        self.lab.write(file, format!("letting n = 6\nletting blocks = [[{square}]]"));
        let last_run = self.pick(&["", "0,30,2.5\n"]);
        self.lab.write("theirs.csv", format!("solved,nodes,score\n1,10,0.5\n1,25,7\n{last_run}"));
        let version = self.pick(&["", "", "# edited"]);
        self.lab.write("mine.py", format!("{PLUG_IN}{version}"));
        self.log.push(format!("{}; {file} blocks {square}; mine.py {version}", lines.join("; ")));
    }

    fn command(&mut self, command: &str, allowed: &[&str]) {
        self.log.push(command.to_owned());
        let output = finish(self.lab.start(command));
        let is_allowed = allowed.iter().any(|message| output.stderr.contains(message));
        assert!(output.code == Some(0) || is_allowed, "{}\n{:#?}", output.stderr, self.log);
        if command == "run e.toml --no-report" {
            self.is_resaved = false;
            self.saved_rows.extend(self.lab.rows(RUNS).iter().map(identity));
        }
    }

    fn kill(&mut self) {
        let command =
            self.pick(&["run e.toml --no-report", "run e.toml --shard 0/2", "merge e.toml --no-report"]);
        self.log.push(format!("killed: {command}"));
        let mut child = self.lab.start(command);
        std::thread::sleep(Duration::from_micros(self.rng.next_u64() % 40_000));
        child.kill().unwrap();
        finish(child);
    }

    /// Adds a remark to one row, and saves the file as a spreadsheet, R or pandas would.
    fn resave(&mut self) {
        if self.is_resaved || !self.lab.path(RUNS).exists() || self.lab.rows(RUNS).is_empty() {
            return;
        }
        let mut rows = self.lab.rows(RUNS);
        let column = self.pick(&OWN_COLUMNS);
        let chosen = self.rng.next_u64() as usize % rows.len();
        for (index, row) in rows.iter_mut().enumerate() {
            let cell = row.entry(column.to_owned()).or_default();
            if index == chosen && cell.is_empty() {
                *cell = format!("remark <{}>", self.remarks.len());
                self.remarks.push(cell.clone());
            }
        }
        let program = self.pick(&["spreadsheet", "R", "pandas"]);
        let cells = rows.iter_mut().flatten().filter(|(column, _)| !OWN_COLUMNS.contains(&column.as_str()));
        for (column, cell) in cells {
            *cell = match program {
                "spreadsheet" if cell.parse::<f64>().is_ok() => cell.replace('.', ","),
                "R" if cell.is_empty() => "NA".to_owned(),
                "R" if cell == "100000" => "1e+05".to_owned(),
                "pandas" if cell == "NA" => String::new(),
                "pandas" if ["width", "steps"].contains(&column.as_str()) && !cell.is_empty() => {
                    format!("{cell}.0")
                }
                _ => cell.clone(),
            };
        }
        rows.reverse();
        let delimiter = if program == "spreadsheet" { b';' } else { b',' };
        let quotes = if program == "R" { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        self.lab.write_rows(RUNS, &rows, WriterBuilder::new().delimiter(delimiter).quote_style(quotes));
        self.is_resaved = true;
        self.log.push(format!("saved by {program}, with {column}"));
    }

    fn step(&mut self) {
        match self
            .pick(&["edit", "edit", "run", "run", "kill", "shard", "merge", "resave", "resave", "compare"])
        {
            "edit" => self.edit(),
            "run" => self.command("run e.toml --no-report", &[]),
            "kill" => self.kill(),
            "shard" => {
                let shard = self.pick(&["0/2", "1/2", "2/3"]);
                self.command(&format!("run e.toml --shard {shard}"), &[]);
            }
            "merge" => self.command(
                "merge e.toml --no-report",
                &["missing", "another experiment:", "no shards or runs"],
            ),
            "resave" => self.resave(),
            _ => self.command("compare e.toml", &["holds no runs"]),
        }
    }

    fn check(mut self) {
        self.command("run e.toml --no-report", &[]);
        let mut rows = timeless(self.lab.rows(RUNS));
        rows.iter_mut().for_each(|row| row.retain(|column, _| !OWN_COLUMNS.contains(&column.as_str())));
        // A row keeps a count that was once recorded, even if the file no longer asks for it.
        if !self.lab.read("e.toml").contains("'checks'") {
            rows.iter_mut().for_each(|row| drop(row.remove("checks")));
        }
        self.lab.ok("run e.toml --no-report --out fresh");
        let fresh = timeless(self.lab.rows(&format!("fresh/{RUNS}")));
        assert_eq!(rows.len(), fresh.len(), "{:#?}", self.log);
        for (row, fresh) in rows.iter().zip(&fresh) {
            assert_eq!(row, fresh, "{:#?}", self.log);
        }
        for table in [SUMMARY, TUNINGS] {
            let [found, fresh] = [table.to_owned(), format!("fresh/{table}")]
                .map(|file| self.lab.path(&file).exists().then(|| repeatable_figures(self.lab.rows(&file))));
            assert_eq!(found, fresh, "{table}: {:#?}", self.log);
        }

        let files = [self.lab.list("results/e/spare"), vec![RUNS.to_owned()]].concat();
        let texts: Vec<String> = files.iter().map(|file| self.lab.read(file)).collect();
        let stored: BTreeSet<_> =
            texts.iter().flat_map(|text| parse_csv(text)).map(|row| identity(&row)).collect();
        assert!(self.saved_rows.is_subset(&stored), "{:#?}", self.log);
        for remark in &self.remarks {
            assert!(texts.iter().any(|text| text.contains(remark)), "{remark}: {:#?}", self.log);
        }
    }
}

#[test]
fn any_history_ends_as_a_fresh_run_and_loses_nothing() {
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    for (seed, (first, second)) in (0..HISTORIES).zip(pairs.into_iter().cycle()) {
        History::play(seed, [FEATURES[first], FEATURES[second]]);
    }
}

#[test]
#[ignore = "needs Python"]
fn any_history_with_a_search_in_python_ends_as_a_fresh_run_and_loses_nothing() {
    for (seed, other) in (0..WITH_PYTHON).zip(FEATURES.into_iter().cycle()) {
        History::play(seed, [IN_PYTHON, other]);
    }
}
