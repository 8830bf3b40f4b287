//! A scratch folder to run nqbench in, and its CSV files as rows.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

pub const SMALL: &str = "repetitions = 20\n[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [4, 8]\n";
pub const RUNS: &str = "results/e/runs.csv";
pub const SUMMARY: &str = "results/e/summary.csv";

pub struct Lab(TempDir);

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn parse_csv(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number in `{column}` of {row:?}"))
}

/// What a JSON pointer leads to in each item of a list, or `null`.
pub fn each(list: &serde_json::Value, pointer: &str) -> serde_json::Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

pub fn timeless(mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| drop(row.remove("duration_us")));
    rows
}

/// Waits for something that must happen. The limit is there only so that a fault cannot hang the tests.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(flat.contains(part), "`{part}` is not in:\n{text}");
    }
}

pub fn finish(child: Child) -> Output {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let output =
        Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
    assert!(!output.stderr.contains("panicked"), "{}", output.stderr);
    output
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

impl Lab {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A lab with this experiment as `e.toml`.
    pub fn with(experiment: &str) -> Self {
        let lab = Self::new();
        lab.write("e.toml", experiment);
        lab
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        assert!(self.read(file).contains(from), "`{from}` is not in {file}");
        self.write(file, self.read(file).replacen(from, to, 1));
    }

    pub fn rows(&self, file: &str) -> Vec<Row> {
        parse_csv(&self.read(file))
    }

    /// Writes rows as CSV, with the columns in alphabetical order.
    pub fn write_rows(&self, file: &str, rows: &[Row], builder: &csv::WriterBuilder) {
        let mut writer = builder.from_path(self.path(file)).unwrap();
        writer.write_record(rows[0].keys()).unwrap();
        rows.iter().for_each(|row| writer.write_record(row.values()).unwrap());
    }

    /// The paths in a folder, from the lab's root, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<String> =
            entries.map(|entry| format!("{folder}/{}", entry.file_name().to_string_lossy())).collect();
        paths.sort();
        paths
    }

    /// `arguments` are split as by a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nqbench"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    #[track_caller]
    pub fn ends(&self, code: i32, arguments: &str) -> Output {
        let output = finish(self.start(arguments));
        assert_eq!(output.code, Some(code), "nqbench {arguments}\n{}{}", output.stdout, output.stderr);
        output
    }

    /// Standard output of a command that succeeds.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.ends(0, arguments).stdout
    }

    /// What a command that succeeds prints with `--format json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// What `compare` with these flags finds about the first problem of `e.toml`.
    #[track_caller]
    pub fn comparison(&self, flags: &str) -> serde_json::Value {
        self.json(&format!("compare e.toml {flags}"))["comparisons"][0].take()
    }

    /// The claim of that comparison about the first two values of its first factor.
    #[track_caller]
    pub fn first_claim(&self, flags: &str) -> serde_json::Value {
        self.comparison(flags)["factors"][0]["pairs"][0]["claim"].take()
    }

    /// The total of a column, such as `missing`, in what `run --dry-run` with these flags plans.
    #[track_caller]
    pub fn planned(&self, column: &str, flags: &str) -> f64 {
        let plan = parse_csv(&self.ok(&format!("run e.toml --dry-run --format csv {flags}")));
        plan.iter().map(|row| number(row, column)).sum()
    }

    /// Runs `e.toml`, checks how many runs were new, and returns the rows.
    #[track_caller]
    pub fn run(&self, new_runs: &str) -> Vec<Row> {
        assert_has(&self.ends(0, "run e.toml --no-report").stderr, &[&format!("e: {new_runs} new run")]);
        self.rows(RUNS)
    }

    /// The rows of an experiment, from a lab of their own.
    #[track_caller]
    pub fn rows_of(experiment: &str) -> Vec<Row> {
        let lab = Self::with(experiment);
        lab.ok("run e.toml --no-report");
        lab.rows(RUNS)
    }

    /// The vector paths that this processor has.
    pub fn vector_paths(&self) -> Vec<&'static str> {
        let works = |path: &&str| {
            finish(self.command("count 1").env("NQBENCH_SIMD", path).spawn().unwrap()).code == Some(0)
        };
        let paths: Vec<&str> = ["avx512", "avx2", "baseline"].into_iter().filter(works).collect();
        assert!(paths.contains(&"baseline"));
        paths
    }
}
