//! Comparisons of runs that share no seeds. Every run counts, however many each side has.

use foldhash::HashMap;

use super::Basis;
use super::costs::{ABSENT, CostTable, Trial, denoised};
use super::evidence::{self, Evidence, Trials};
use crate::stats::{self, Difference, Estimate, LogRatio, Spread};

/// Each level's trials by repetition, of which some may be absent. Their mean is its figure, in which every cell weighs the same, and they vary as much as
/// that figure does. A cell has the settings of each level.
pub fn trials(table: &CostTable, cells: &[Vec<Vec<usize>>]) -> Vec<Vec<Trial>> {
    let mut parts: Vec<Vec<Part>> = cells[0].iter().map(|_| Vec::new()).collect();
    for cell in cells {
        let everyone = Field::of(table, cell);
        for (settings, parts) in cell.iter().zip(&mut parts) {
            let own = Field::of(table, std::slice::from_ref(settings));
            for &index in settings {
                let mut trials = table.all_trials(index).to_vec();
                if table.basis.is_by_wins() {
                    for trial in trials.iter_mut().filter(|trial| trial.is_present()) {
                        let beaten = everyone.beaten_by(trial.cost) - own.beaten_by(trial.cost);
                        trial.score = denoised(beaten / (cell.len() - 1) as f64);
                    }
                }
                parts.push(Part { trials, weight: 1.0 / (cells.len() * settings.len()) as f64 });
            }
        }
    }
    parts.iter().map(|parts| average(parts)).collect()
}

/// The runs of some levels, for a run to win against. Each level weighs 1, and its settings share that equally.
#[derive(Default)]
struct Field {
    /// For each of their costs, the weight of the runs that it beats. A tie counts half.
    beaten: HashMap<u64, f64>,
}

impl Field {
    fn of(table: &CostTable, levels: &[Vec<usize>]) -> Self {
        if !table.basis.is_by_wins() {
            return Self::default();
        }
        let mut costs = Vec::new();
        for settings in levels {
            for &index in settings {
                let trials = present(table.all_trials(index));
                let weight = 1.0 / (settings.len() * trials.len()) as f64;
                costs.extend(trials.iter().map(|trial| (trial.cost, weight)));
            }
        }
        costs.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut beaten = HashMap::default();
        let mut costlier = 0.0;
        for tied in costs.chunk_by(|a, b| a.0 == b.0) {
            let weight: f64 = tied.iter().map(|(_, weight)| weight).sum();
            beaten.insert(key_of(tied[0].0), costlier + weight / 2.0);
            costlier += weight;
        }
        Self { beaten }
    }

    /// The cost must be that of one of its runs.
    fn beaten_by(&self, cost: f64) -> f64 {
        self.beaten[&key_of(cost)]
    }
}

/// Adding zero turns −0 into 0.
fn key_of(cost: f64) -> u64 {
    (cost + 0.0).to_bits()
}

/// One setting's part in a level's figure.
struct Part {
    trials: Vec<Trial>,
    weight: f64,
}

pub fn present(trials: &[Trial]) -> Vec<Trial> {
    trials.iter().copied().filter(|trial| trial.is_present()).collect()
}

/// The settings of one level may share their luck. So each repetition is still one unit: the level's figure,
/// moved by as much as the runs of that repetition move it.
fn average(parts: &[Part]) -> Vec<Trial> {
    if let [only] = parts {
        return only.trials.clone();
    }
    let longest = parts.iter().map(|part| part.trials.len()).max().unwrap_or(0);
    let mut figure = Trial::default();
    let mut shifts: Vec<Option<Trial>> = vec![None; longest];
    for Part { trials, weight } in parts {
        let counted = present(trials);
        let runs = counted.len() as f64;
        let total = Trial::total(&counted);
        figure.score += weight * total.score / runs;
        figure.cost += weight * total.cost / runs;
        for (shift, trial) in shifts.iter_mut().zip(trials).filter(|(_, trial)| trial.is_present()) {
            let shift = shift.get_or_insert_default();
            shift.score += weight * (trial.score - total.score / runs) / runs;
            shift.cost += weight * (trial.cost - total.cost / runs) / runs;
        }
    }
    let units = shifts.iter().flatten().count() as f64;
    let moved = |shift: Trial| Trial {
        score: figure.score + units * shift.score,
        cost: figure.cost + units * shift.cost,
    };
    shifts.into_iter().map(|shift| shift.map_or(ABSENT, moved)).collect()
}

/// Two t tests must agree. Welch's holds for sides that vary unequally. Student's holds where the sides are alike,
/// but a small sample has missed their long tail.
const BOTH_T_TESTS: &str = "Welch and Student t";

/// `are_single` says that each side is one setting, so that its trials are single runs.
pub fn evidence(trials: Trials, table: &CostTable, are_single: bool) -> Evidence {
    let (test, p, test_side, effect) = match table.basis {
        Basis::Cost(_) => of_costs(trials),
        Basis::Solved if are_single => of_shares(trials),
        _ => of_scores(trials, table, are_single),
    };
    Evidence { effect, test, p, test_side, favouring: [0, 0] }
}

/// The test's name, its p-value, the side that it favours, and the effect.
type Finding = (&'static str, f64, f64, Estimate);

fn values_of(trials: Trials, value: impl Fn(&Trial) -> f64) -> [Vec<f64>; 2] {
    trials.map(|side| side.iter().map(&value).collect())
}

fn of_shares(trials: Trials) -> Finding {
    let [a, b] = trials.map(|side| (Trial::total(side).score as u64, side.len() as u64));
    let effect = stats::difference_of_shares(a, b).expect("both sides have runs");
    ("Fisher exact", stats::fisher_exact_test(a, b), effect.value, effect)
}

fn of_scores(trials: Trials, table: &CostTable, are_single: bool) -> Finding {
    let is_by_wins = table.basis.is_by_wins();
    let [a, b] = values_of(trials, |trial| trial.score);
    let mut difference = Difference::of(&a, &b);
    // The shares of wins of the two sides add up to 1. With their spreads, this is Brunner and Munzel's interval.
    difference.value *= evidence::share_of_difference(table.basis);
    if denoised(difference.value) == 0.0 {
        difference.value = 0.0;
    }
    let runs_without_spread = (!difference.varies()).then_some(a.len().min(b.len()));
    let estimate = if is_by_wins { difference.estimate() } else { difference.cautious_estimate() };
    let effect = evidence::within_reach(estimate, table, runs_without_spread);
    if !are_single {
        return (BOTH_T_TESTS, difference.welch_test().max(difference.student_test()), effect.value, effect);
    }
    if is_by_wins {
        let [a, b] = values_of(trials, |trial| 0.0 - trial.cost);
        let (p, side) = stats::rank_sum_test(&a, &b);
        return ("Mann-Whitney", p, side, effect);
    }
    // Ranks alone would take a difference in spread for one in the mean.
    let (p, side) = stats::rank_sum_test(&a, &b);
    ("Mann-Whitney and Welch t", p.max(difference.welch_test()), side, effect)
}

/// The effect is the logarithm of the second side's cost over the first's. One side must have a solution.
fn of_costs(trials: Trials) -> Finding {
    let [a, b] = trials.map(Trial::total);
    let pooled = (a.cost + b.cost) / (a.score + b.score);
    let [excess_of_a, excess_of_b] = values_of(trials, |trial| trial.cost - pooled * trial.score);
    let of_excess = Difference::of(&excess_of_b, &excess_of_a);
    let (effect, p) = match evidence::without_a_ratio(trials) {
        Some(effect) => (effect, of_excess.welch_test()),
        None => {
            let value = libm::log((b.cost / b.score) / (a.cost / a.score));
            let of_logarithms = Difference { value, spreads: trials.map(spread_of_logarithm) };
            let effect = lengthened(of_logarithms.estimate(), trials);
            (effect, of_logarithms.welch_test().max(of_logarithms.student_test()))
        }
    };
    (BOTH_T_TESTS, p.max(of_excess.student_test()), effect.value, effect)
}

/// Allows for long tails as each side's own interval does. Two reaches add up as two standard errors would.
fn lengthened(mut effect: Estimate, trials: Trials) -> Estimate {
    let reaches = |side: &[Trial]| {
        let cost = LogRatio::of(side.iter().map(|trial| (trial.cost, trial.score)))?.estimate();
        let (low, high) = cost.interval?;
        Some((libm::log(cost.value / low), libm::log(high / cost.value)))
    };
    if let ([Some((a_down, a_up)), Some((b_down, b_up))], Some((low, high))) =
        (trials.map(reaches), &mut effect.interval)
    {
        *low = low.min(effect.value - libm::hypot(b_down, a_up));
        *high = high.max(effect.value + libm::hypot(b_up, a_down));
    }
    effect
}

/// How much single runs move the logarithm of their side's cost, by the delta method.
fn spread_of_logarithm(trials: &[Trial]) -> Spread {
    let total = Trial::total(trials);
    let runs = trials.len() as f64;
    let influence = |trial: &Trial| runs * (trial.cost / total.cost - trial.score / total.score);
    Spread::of(&Vec::from_iter(trials.iter().map(influence)))
}
