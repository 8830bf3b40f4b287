//! Random experiments, as untidy as people write them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::Lab;

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }
}

/// Each grid is a list of slots, and takes one line from each.
const GRIDS: [&[&[&str]]; 9] = [
    &[
        &["algorithm = 'beam'"],
        &["width = [2, 8]", "width = [1, 4, 24]", "width = 6"],
        &["", "heuristic = ['global', 'local']", "heuristic = ['global', 'moved']"],
        &["", "", "max_nodes = [400, 3000]"],
    ],
    &[
        &["algorithm = 'hill_climbing'"],
        &["", "variant = ['steepest', 'first_choice']"],
        &["", "sideways = [0, 50]", "sideways = [5, 50]"],
        &["", "restarts = [0, 4]"],
    ],
    &[
        &["algorithm = 'genetic'\ngenerations = 15"],
        &["population = [6, 40]", "population = 20"],
        &[
            "",
            "selection = ['rank', 'tournament']\ntournament_size = [2, 4]",
            "selection = ['sus', 'rank', 'roulette']",
        ],
        &[
            "",
            "mutation = ['swap', 'random_reset']",
            "cases = [{ crossover = 'pmx', elite = 0 }, { crossover = 'cycle', elite = 2 }]",
        ],
        &["", "max_nodes = 5000"],
    ],
    &[
        &["algorithm = 'annealing'\ncooling = [0.5, 0.9]\ntemperature = [0.5, 10]"],
        &["", "exclude = [{ cooling = 0.5, temperature = 10 }]"],
    ],
    &[&["algorithm = ['tabu', 'min_conflicts']"], &["max_nodes = 300", "max_nodes = 20000"]],
    &[
        &[
            "algorithm = ['backtracking', 'mac']",
            "algorithm = 'forward_checking'",
            "algorithm = ['dac', 'count']",
        ],
        &["", "", "fixed = ['1A', '1B']", "fixed = '1A 2C'"],
        &["", "", "max_nodes = 25"],
    ],
    &[&["algorithm = 'backtracking'"], &["values = ['ascending', 'random']", "goal = ['first', 'all']"]],
    &[&[
        "algorithm = 'random_sampling'\nmax_nodes = 300",
        "algorithm = 'swap_repair'\nmax_nodes = 2000\nbaseline = true",
    ]],
    &[&[
        "algorithm = 'genetic'\nstart = 'random'\ncrossover_probability = 0\nmutation_probability = 0\ngenerations = 1e9\ntimeout = '1ms'",
    ]],
];

/// One solver always crashes, and the other crashes on odd seeds.
const CRASHING: [&str; 2] = [
    "algorithm = 'external'\nlabel = 'broken'\ncommand = ['false']",
    "algorithm = 'external'\nlabel = 'flaky'\ncommand = ['sh', '-c', 'test $(({seed} % 2)) = 0 && test {n} = 6 && echo 1 3 5 0 2 4']",
];

/// Takes searches to boards that they cannot solve.
pub fn on_large_boards(seed: u64) -> String {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut lines = vec![format!("seed = {seed}\nrepetitions = 12\nmax_nodes = 2000")];
    for algorithm in ["annealing", "min_conflicts"] {
        let sizes = dice.pick(&["[6, 8, 200]", "[6, 8, 200, 300]"]);
        lines.push(format!("[[grid]]\nalgorithm = '{algorithm}'\nn = {sizes}"));
    }
    lines.join("\n")
}

pub fn experiment(seed: u64) -> String {
    if seed % 5 < 3 { on_plain_boards(seed) } else { with_tunings_and_instances(seed, false) }
}

fn on_plain_boards(seed: u64) -> String {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut lines = vec![
        format!("seed = {seed}"),
        format!("n = {}", dice.pick(&["6", "8", "8", "[6, 8]", "[3, 7]", "[4, 5, 6, 7, 8]"])),
        format!("repetitions = {}", dice.pick(&["1", "2", "5", "12", "30", "30", "80"])),
        format!("metric = '{}'", dice.pick(&["success", "success", "cost"])),
    ];
    for number in 0..1 + dice.below(3) {
        lines.push("[[grid]]".to_owned());
        let slots = GRIDS[dice.below(GRIDS.len())];
        lines.extend(slots.iter().map(|slot| dice.pick(slot).to_owned()));
        lines.push(dice.pick(&["", "", "", "repetitions = 3", "repetitions = 20"]).to_owned());
        lines.push(dice.pick(&["", "", "", &format!("label = 'group {number}'")]).to_owned());
    }
    if cfg!(unix) && seed.is_multiple_of(10) {
        lines.push(format!("[[grid]]\nrepetitions = 7\n{}", dice.pick(&CRASHING)));
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// The keys that [`SEARCHES`] leave to the tuner.
pub const TUNED: [&str; 5] = ["tries", "reach", "noise", "temperature", "values"];

/// Searches that take instances, each with a way to vary it and what to tune. The first two are in [`PLUG_IN`].
const SEARCHES: [[&str; 3]; 5] = [
    ["algorithm = 'guess'", "is_greedy = [false, true]", "tries = { from = 40, to = 120 }"],
    [
        "algorithm = 'genetic'\nmutation = 'rotate'\npopulation = 20",
        "max_nodes = [30, 900]",
        "reach = [2, 3, 5]",
    ],
    ["algorithm = 'min_conflicts'", "max_nodes = [60, 900]", "noise = { from = 0, to = 0.5 }"],
    ["algorithm = 'annealing'", "cooling = [0.3, 0.95]", "temperature = { from = 0.1, to = 10, log = true }"],
    ["algorithm = 'backtracking'", "order = ['rows', 'fewest']", "values = ['ascending', 'random']"],
];

const PLUG_IN: &str = "import nqbench

@nqbench.search(measures=['score', 'waste'])
def guess(problem, rng, tries=100, is_greedy=False):
    problem.report('score', rng.randrange(9) - tries / 4 + 5 * is_greedy)
    problem.report('waste', rng.randrange(3) + 2 * is_greedy)
    best = rng.sample(range(problem.n), problem.n)
    fewest = problem.conflicts(best)
    for _ in range(tries):
        board = best[:]
        a, b = rng.sample(range(problem.n), 2)
        board[a], board[b] = board[b], board[a]
        conflicts = problem.conflicts(board)
        if conflicts <= fewest or not is_greedy:
            best, fewest = board, conflicts

@nqbench.mutation
def rotate(child, rng, reach=3):
    start = rng.randrange(len(child) - 1)
    part = child[start : start + reach]
    child[start : start + reach] = part[1:] + part[:1]
";

/// Sets of instance files, with their sizes. A verdict needs six files, and one file leaves the seeds as units.
const SETS: [(&str, usize); 3] = [("one", 1), ("few", 3), ("many", 9)];

const PROBLEMS: [&str; 8] = [
    "n = 6",
    "n = 8",
    "n = [6, 8]",
    "n = 8\nblocked = [6, 26]",
    "n = 8\ncases = [{ diagonals = 4 }, { placed = 2 }]",
    "instance = 'many/*.param'",
    "instance = ['few/*.param', 'many/*.param']",
    "instance = ['one/*.param', 'many/*.param']",
];

pub fn with_tunings_and_instances(seed: u64, has_python: bool) -> String {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let problem = dice.pick(&PROBLEMS);
    let has_files = problem.starts_with("instance");
    let repetitions = if has_files { ["1", "2", "8"] } else { ["8", "24", "30"] };
    let usual_repetitions = dice.pick(&repetitions);
    let usual_tunings = dice.pick(&["1", "2", "3", "4", "8"]);
    let metric = dice.pick(&["success", "success", "cost", "conflicts"]);
    let mut lines = vec![format!("seed = {seed}\nmax_nodes = 300\nmetric = '{metric}'")];
    if has_python {
        lines.push("plugins = ['mine.py']".to_owned());
    }
    // The first search is a local one, so that some runs have conflicts to go by.
    let first = dice.below(2) + if has_python { 0 } else { 2 };
    for [search, variation, tune] in SEARCHES.into_iter().skip(first).take(1 + dice.below(3)) {
        let other_repetitions = dice.pick(&repetitions);
        let own_repetitions = dice.pick(&[usual_repetitions, usual_repetitions, other_repetitions]);
        let variation = dice.pick(&[variation, variation, ""]);
        let grid = format!("[[grid]]\n{search}\n{variation}\n{problem}\nrepetitions = {own_repetitions}");
        let tunings = dice.pick(&[usual_tunings, usual_tunings, usual_tunings, "6"]);
        let tuned = format!("{grid}\ntune_runs = 50\ntunings = {tunings}\ntune = {{ {tune} }}");
        // A grid with files cannot be tuned.
        match if has_files { "untuned" } else { dice.pick(&["untuned", "tuned", "tuned", "both"]) } {
            "untuned" => lines.push(grid),
            "tuned" => lines.push(tuned),
            _ => lines.extend([grid, tuned]),
        }
    }
    lines.join("\n")
}

/// A lab with the experiment, and the files that it names.
pub fn lab(experiment: &str, seed: u64) -> Lab {
    let lab = Lab::with(experiment);
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    for (set, files) in SETS.into_iter().filter(|(set, _)| experiment.contains(&format!("'{set}/"))) {
        for file in 0..files {
            let squares = (0..49).filter(|_| dice.below(4) == 0);
            let blocks: Vec<[usize; 2]> = squares.map(|square| [1 + square / 7, 1 + square % 7]).collect();
            lab.write(&format!("{set}/{file}.param"), format!("letting n = 7\nletting blocks = {blocks:?}"));
        }
    }
    if experiment.contains("mine.py") {
        lab.write("mine.py", PLUG_IN);
    }
    lab
}
