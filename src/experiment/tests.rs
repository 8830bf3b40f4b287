use std::collections::HashSet;

use proptest::prelude::*;

use super::metric::Metric;
use super::published::{self, Reference};
use super::{Experiment, ExperimentFile, Seeds};

fn column(text: &str, key: &str) -> Vec<String> {
    let experiment = Experiment::from_text(text.to_owned());
    let key = super::joint_factor(&[key], &experiment.entries).unwrap();
    experiment
        .entries
        .iter()
        .map(|entry| entry.get(&key).map(|value| value.to_string()).unwrap_or_default())
        .collect()
}

#[test]
fn ranges_are_exact_and_include_their_end_when_they_reach_it() {
    let values = |range: &str| {
        column(&format!("[[grid]]\nalgorithm = 'annealing'\nn = 8\ntemperature = {range}"), "temperature")
    };
    assert_eq!(values("{ from = 0.1, to = 0.3, step = 0.1 }"), ["0.1", "0.2", "0.3"]);
    assert_eq!(values("{ from = 4, to = 20, times = 2 }"), ["4", "8", "16"]);
    assert_eq!(values("{ from = 1, to = 1e-2, times = 0.1 }"), ["1", "0.1", "0.01"]);
    assert_eq!(values("[9, { from = 3, to = 1, step = -1 }]"), ["9", "3", "2", "1"]);
}

#[test]
fn an_irrelevant_parameter_is_blank_and_makes_no_duplicates() {
    let text = "n = 8\n[[grid]]\nalgorithm = 'genetic'\nselection = ['fps', 'roulette', \
                'tournament']\ntournament_size = [2, 3]";
    assert_eq!(column(text, "tournament_size"), ["", "2", "3"]);
    assert_eq!(column(text, "scaling"), ["raw", "", ""]);
}

#[test]
fn cases_vary_keys_together_and_exclude_comes_before_the_checks() {
    let text = "n = 8\n[[grid]]\nalgorithm = ['genetic', 'beam']\nelite = [1, 10]\nexclude = [{ population \
                = 10, elite = 10 }]\ncases = [{ population = 10, generations = 200 }, { population = 50, \
                generations = 40 }]";
    assert_eq!(column(text, "algorithm"), ["genetic", "beam", "genetic", "genetic"]);
    assert_eq!(column(text, "generations"), ["200", "", "40", "40"]);
    assert_eq!(column(text, "elite"), ["1", "", "1", "10"]);
}

#[test]
fn seeds_are_distinct_below_2_to_the_31_and_unrelated_between_experiments() {
    let first =
        |seed| (1..=200_000).map(|repetition| Seeds::new(seed).of(repetition)).collect::<HashSet<u32>>();
    let (one, two) = (first(1), first(2));
    assert_eq!((one.len(), two.len()), (200_000, 200_000));
    assert!(one.iter().all(|&seed| seed < 1 << 31));
    // Two independent sets of this size share 19 numbers on average.
    assert!(one.intersection(&two).count() < 50);
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn a_grid_is_its_product_less_exclusions_and_repeats(
        sizes in prop::collection::vec(4..9u32, 1..5),
        (from, length, step) in (1..9u32, 1..20u32, 1..5u32),
        excluded in (4..9u32, 1..12u32),
    ) {
        let text = format!(
            "[[grid]]\nalgorithm = 'beam'\nwidth = {{ from = {from}, to = {}, step = {step} }}\nties = ['first', 'random']\nn = {sizes:?}\n\
             exclude = [{{ n = {}, width = {}, ties = 'random' }}]",
            from + length, excluded.0, excluded.1,
        );
        let mut expected = Vec::new();
        for &n in &sizes {
            for width in (from..=from + length).step_by(step as usize) {
                for ties in ["first", "random"] {
                    let setting = format!("{n} {width} {ties}");
                    if !expected.contains(&setting) && ((n, width), ties) != (excluded, "random") {
                        expected.push(setting);
                    }
                }
            }
        }
        let [n, width, ties] = ["n", "width", "ties"].map(|key| column(&text, key));
        prop_assert_eq!((0..n.len()).map(|i| format!("{} {} {}", n[i], width[i], ties[i])).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_formula_gives_each_size_its_own_value() {
    let text = "[[grid]]\nalgorithm = 'genetic'\nn = [8, 10]\npopulation = ['4 * n', 'n^1.5']\nmax_nodes = '40*n^2'\ntimeout = '2ms * n'";
    assert_eq!(column(text, "population"), ["32", "23", "40", "32"]);
    assert_eq!(column(text, "max_nodes"), ["2560", "2560", "4000", "4000"]);
    assert_eq!(column(text, "timeout"), ["16ms", "16ms", "20ms", "20ms"]);
}

#[test]
fn a_word_in_a_column_of_percentages_is_not_taken_for_the_default() {
    let grid = "[[grid]]\nalgorithm = 'genetic'\nn = 8\nmutation_probability = [0.01, 0.2]";
    let Experiment { mut entries, registry, .. } = Experiment::from_text(grid.to_owned());
    let table = "Mutation rate (%),Nodes\nadaptive,7777\n20,700\n";
    let notes = published::attach(&Reference::default(), table, &mut entries, &registry).unwrap();
    let nodes = entries.iter().map(|entry| entry.published.as_ref()?.get(Metric::MEAN_NODES));
    assert_eq!(Vec::from_iter(nodes), [None, Some(700.0)]);
    assert!(notes.concat().contains("“adaptive” is no value of `mutation_probability`"), "{notes:?}");
}

#[test]
fn a_number_over_several_problems_names_the_key_in_which_they_differ() {
    let grid = "[[grid]]\nalgorithm = 'backtracking'\nn = 8\nblocked = [2, 4]";
    let registry = Experiment::from_text(grid.to_owned()).registry;
    let file = ExperimentFile::new("e.toml".as_ref(), format!("{grid}\n[[number]]\nname = 'solved'"));
    let refusal = Experiment::parse(file, &registry).err().unwrap().to_string();
    assert!(refusal.contains("differ in `blocked`"), "{refusal}");
}
