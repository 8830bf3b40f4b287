//! Every claim about a few hundred random experiments is worked out again from `runs.csv`, and held to
//! the rules of docs/statistics.md. With `NQBENCH_KEEP_REPORTS=FOLDER`, the reports are kept for reading.

mod answer;
mod by_measure;
mod generate;
mod plain;
mod summary;

use std::collections::BTreeMap;

use serde_json::Value as Json;

use self::plain::{Setting, cost, shared_seeds, solved};
use crate::support::{Lab, RUNS, Row, SUMMARY, finish};

const EXPERIMENTS: u64 = 260;
const ON_LARGE_BOARDS: u64 = 20;
const WITH_PYTHON: u64 = 16;
/// Drawing figures takes longer than all the rest, so only some experiments get a report.
const REPORT_EVERY: u64 = 8;

fn real(json: &Json) -> f64 {
    json.as_f64().unwrap_or_else(|| json.as_str().expect("a number").parse().unwrap())
}

fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        found == expected || (found - expected).abs() <= 1e-9 + 1e-7 * expected.abs(),
        "{found} is not {expected}"
    );
}

/// How often each kind of claim was seen, so that no rule passes for lack of cases.
type Seen = BTreeMap<String, usize>;

struct Checker<'a> {
    settings: &'a [Setting],
    seen: &'a mut Seen,
}

impl<'a> Checker<'a> {
    fn setting(&self, index: &Json) -> &'a Setting {
        &self.settings[index.as_u64().unwrap() as usize]
    }

    fn note(&mut self, kind: &str) {
        *self.seen.entry(kind.to_owned()).or_default() += 1;
    }

    fn sides(&self, claim: &Json) -> [Vec<&'a Setting>; 2] {
        [0, 1].map(|side| list(&claim["settings"][side]).iter().map(|index| self.setting(index)).collect())
    }

    fn comparison(&mut self, comparison: &Json) {
        let rankings = list(&comparison["rankings"]);
        let of_metric = |metric: &str| rankings.iter().find(|ranking| ranking["metric"] == metric).unwrap();
        let (by_success, by_cost) = (of_metric("success"), of_metric("ert"));
        assert_eq!(rankings[0]["metric"], comparison["metric"]);
        let ranked: Vec<&Setting> =
            list(&by_success["places"]).iter().map(|place| self.setting(&place["index"])).collect();
        let rivals = self.settings.iter().filter(|setting| setting.problem() == ranked[0].problem());
        assert!(
            rivals.count() == ranked.len()
                && ranked.iter().all(|setting| setting.problem() == ranked[0].problem())
        );
        self.order(by_success, by_cost);
        rankings.iter().for_each(|ranking| self.ranking(ranking));
        self.best(comparison);
        self.words(comparison, &ranked);
        for factor in list(&comparison["factors"]) {
            self.factor(factor, comparison["metric"].as_str().unwrap());
        }
        for found in list(&comparison["interactions"]) {
            let verdicts: Vec<&Json> =
                list(&found["parts"]).iter().map(|part| &part["claim"]["verdict"]).collect();
            assert!(verdicts.iter().any(|verdict| *verdict == "ahead"));
            assert_eq!(verdicts.iter().any(|verdict| *verdict == "behind"), found["pattern"] == "flips");
            self.note("interaction");
        }
    }

    fn order(&mut self, by_success: &Json, by_cost: &Json) {
        let unit = by_cost["unit"].as_str().unwrap();
        let in_order = |ranking: &Json| -> Vec<&Setting> {
            list(&ranking["places"]).iter().map(|place| self.setting(&place["index"])).collect()
        };
        let costed = in_order(by_cost);
        let is_one_algorithm = costed.iter().all(|setting| {
            ["algorithm", "command"].iter().all(|key| setting.cell(key) == costed[0].cell(key))
        });
        let have_nodes = costed.iter().all(|setting| setting.rows.iter().all(|row| !row["nodes"].is_empty()));
        assert_eq!(unit == "nodes", is_one_algorithm && have_nodes);
        assert!(costed.is_sorted_by(|a, b| a.ert(unit) <= b.ert(unit) * (1.0 + 1e-9)));
        let mut ranked = in_order(by_success);
        assert!(ranked.is_sorted_by(|a, b| a.success() >= b.success()));
        ranked.retain(|setting| costed.iter().any(|other| std::ptr::eq(*other, *setting)));
        if ranked.len() == list(&by_success["places"]).len() {
            assert!(
                ranked.is_sorted_by(
                    |a, b| a.success() > b.success() || a.ert(unit) <= b.ert(unit) * (1.0 + 1e-9)
                )
            );
        }
        self.note(unit);
    }

    fn ranking(&mut self, ranking: &Json) {
        let unit = ranking["unit"].as_str().unwrap_or("");
        let places = list(&ranking["places"]);
        let ranked: Vec<&Setting> = places.iter().map(|place| self.setting(&place["index"])).collect();
        let mut family = Vec::new();
        for (index, a) in ranked.iter().enumerate() {
            for b in ranked[..index].iter().filter(|b| !a.only_crashed() && !b.only_crashed()) {
                let Some(seeds) = shared_seeds(&[a, b], unit) else { continue };
                let is_solved = |seed| solved(a.row(seed, unit)) + solved(b.row(seed, unit)) > 0.0;
                if unit.is_empty() {
                    family.push(plain::paired_test(&plain::gaps_in_success(a, b).unwrap(), &[a, b]));
                } else if (0..seeds).any(is_solved) {
                    // Of the tests of costs, only the number is checked.
                    family.push(f64::NAN);
                }
            }
        }
        assert_eq!(ranking["tests"], family.len(), "the adjustment is over all pairs");
        for (place, setting) in places.iter().zip(&ranked) {
            assert_close(
                real(&place["score"]),
                if unit.is_empty() { setting.success() } else { setting.ert(unit) },
            );
            let claim = &place["leader_against_it"];
            if claim.is_null() {
                continue;
            }
            self.claim(claim, unit, family.len());
            assert_eq!(claim["verdict"] == "ahead", list(&place["behind"]).contains(&places[0]["index"]));
            if unit.is_empty() && !claim["p"].is_null() {
                assert_close(real(&claim["p_holm"]), plain::holm(real(&claim["p"]), &family));
            }
        }
    }

    /// `unit` is empty for a claim about success.
    fn claim(&mut self, claim: &Json, unit: &str, family: usize) {
        let verdict = claim["verdict"].as_str().unwrap();
        self.note(verdict);
        if verdict == "could not be compared" {
            return;
        }
        let sides = self.sides(claim);
        let all = sides.concat();
        assert!(all.iter().all(|setting| setting.problem() == all[0].problem()));
        assert!(sides.iter().all(|side| !side.iter().all(|setting| setting.only_crashed())));
        let shared = shared_seeds(&all, unit);
        let seeds = shared.unwrap_or(1);
        assert_eq!(claim["seeds"], seeds);
        let mean = |side: usize, seed: usize, of: &dyn Fn(&Row) -> f64| {
            sides[side].iter().map(|setting| of(setting.row(seed, unit))).sum::<f64>()
                / sides[side].len() as f64
        };
        let total =
            |side: usize, of: &dyn Fn(&Row) -> f64| (0..seeds).map(|seed| mean(side, seed, of)).sum::<f64>();
        let scores = [0, 1].map(|side| real(&claim["scores"][side]));
        let effect = real(&claim["effect"]);
        // Only where both sides have equally many settings does each surely weigh the same.
        let is_balanced = sides[0].len() == sides[1].len() && claim["test"] != "paired t";
        for side in (0..2).filter(|_| is_balanced) {
            let solutions = total(side, &solved);
            let expected = match unit {
                "" => solutions / seeds as f64,
                _ if solutions == 0.0 => f64::INFINITY,
                _ => total(side, &|row| cost(row, unit)) / solutions,
            };
            assert_close(scores[side], expected);
        }
        if scores[0] != scores[1] {
            assert_close(
                effect,
                if unit.is_empty() { scores[0] - scores[1] } else { (scores[1] / scores[0]).ln() },
            );
        }
        let side = if effect > 0.0 { "ahead" } else { "behind" };
        if shared.is_none() {
            assert!(claim["p"].is_null());
            assert_eq!(verdict, if effect == 0.0 { "not separated" } else { side });
            return self.note("exact");
        }
        let p_holm = real(&claim["p_holm"]);
        assert!(p_holm >= real(&claim["p"]));
        let differences: Vec<f64> =
            (0..seeds).map(|seed| mean(0, seed, &solved) - mean(1, seed, &solved)).collect();
        let p = real(&claim["p"]);
        let numbered: Vec<(usize, f64)> = differences.iter().copied().enumerate().collect();
        if unit.is_empty() && all.len() == 2 {
            assert_close(p, plain::paired_test(&numbered, &all));
        }
        let groups = plain::shared_groups(&all);
        assert_eq!(claim["tunings"].as_u64(), groups.map(|groups| groups.min(seeds) as u64));
        let is_tuned_once = |setting: &&Setting| setting.cell("tuning") == "tuned" && setting.parts == 1;
        assert_eq!(claim["tuned_once"], all.iter().any(is_tuned_once));
        if let Some(groups) = groups.filter(|_| is_balanced && effect.is_finite()) {
            let p_over_groups = if unit.is_empty() {
                plain::allowing_for_groups(0.0, &numbered, &all)
            } else {
                // By the delta method, the logarithm of the ratio varies as the mean of these values does.
                let shares = |of: &dyn Fn(&Row) -> f64, seed| {
                    mean(0, seed, of) / total(0, of) - mean(1, seed, of) / total(1, of)
                };
                let influence = |seed| shares(&solved, seed) - shares(&|row| cost(row, unit), seed);
                let values = (0..seeds).map(|seed| (seed, effect + seeds as f64 * influence(seed)));
                plain::t_over_groups(&Vec::from_iter(values), groups)
            };
            assert!(p >= p_over_groups * (1.0 - 1e-7), "{p_over_groups} {claim}");
            let test = claim["test"].as_str().unwrap();
            if test.starts_with("t over") && p_over_groups > 0.0 {
                assert_close(p, p_over_groups);
                self.note(&format!("{test}, {}", if verdict == side { "significant" } else { "not so" }));
            }
        }
        let interval = (!claim["low"].is_null()).then(|| (real(&claim["low"]), real(&claim["high"])));
        assert!(interval.is_none_or(|(low, high)| low <= effect
            && effect <= high
            && (!unit.is_empty() || (low >= -1.0 && high <= 1.0))));
        let test_side = if claim["test"] == "Wilcoxon" { plain::signed_ranks(&differences) } else { effect };
        let agrees = interval
            .is_some_and(|(low, high)| (test_side > 0.0 && low > 0.0) || (test_side < 0.0 && high < 0.0));
        let is_one_search = all.iter().all(|setting| {
            setting.cell("algorithm") == all[0].cell("algorithm") && setting.cell("command").is_empty()
        });
        let is_noise =
            claim["identical"] == true && unit == "duration" && is_one_search && effect.abs() <= 1.1f64.ln();
        let expected = match () {
            _ if plain::has_too_few_groups(&all) => "too few seeds to tell",
            _ if p_holm < 0.05 && seeds >= 6 && agrees && !is_noise => side,
            _ if plain::sign_test(seeds, 0) * family as f64 >= 0.05 => "too few seeds to tell",
            _ => "not separated",
        };
        assert_eq!(verdict, expected, "{claim}");
    }

    fn factor(&mut self, factor: &Json, metric: &str) {
        let key = factor["factor"].as_str().unwrap();
        let unit = if metric == "ert" { factor["unit"].as_str().unwrap() } else { "" };
        let claims: Vec<&Json> = list(&factor["pairs"]).iter().map(|pair| &pair["claim"]).collect();
        let family: Vec<f64> = claims.iter().filter_map(|claim| claim["p"].as_f64()).collect();
        for claim in claims {
            self.claim(claim, unit, family.len());
            if claim["settings"].is_null() {
                continue;
            }
            if !claim["p"].is_null() {
                assert_close(real(&claim["p_holm"]), plain::holm(real(&claim["p"]), &family));
            }
            let sides = self.sides(claim);
            assert!(
                unit != "nodes"
                    || sides
                        .concat()
                        .iter()
                        .all(|setting| setting.cell("algorithm") == sides[0][0].cell("algorithm"))
            );
            if ["algorithm", "label"].contains(&key) {
                continue;
            }
            // Like with like: each setting has a partner that differs only where the claim says so.
            let may_differ = |column: &str| {
                [key, "label"].contains(&column)
                    || list(&claim["confounded_with"]).iter().any(|other| other == column)
            };
            let are_partners = |a: &Setting, b: &Setting| {
                a.cells
                    .iter()
                    .all(|(column, cell)| may_differ(column) || ["", cell].contains(&b.cell(column)))
            };
            for side in 0..2 {
                assert!(
                    sides[side].iter().all(|a| sides[1 - side].iter().any(|b| are_partners(a, b))),
                    "{claim}"
                );
            }
            self.note(if list(&claim["confounded_with"]).is_empty() { "matched" } else { "confounded" });
        }
    }

    fn best(&mut self, comparison: &Json) {
        let places = list(&comparison["rankings"][0]["places"]);
        let is_best = |place: &&Json| {
            let verdict = &place["leader_against_it"]["verdict"];
            let is_tested = verdict.is_null() || verdict == "not separated" || verdict == "behind";
            places.len() > 1
                && is_tested
                && list(&place["behind"]).is_empty()
                && self.setting(&place["index"]).success() > 0.0
        };
        assert_eq!(list(&comparison["tied_for_best"]).len(), places.iter().filter(is_best).count());
    }

    fn words(&mut self, comparison: &Json, ranked: &[&Setting]) {
        const BETTER: &str = "significantly better";
        let sentences: Vec<&str> =
            list(&comparison["sentences"]).iter().map(|text| text.as_str().unwrap()).collect();
        let notes = comparison["notes"].to_string();
        assert!(!(sentences.concat() + &notes).contains("NaN"));
        let limit = |setting: &Setting| setting.cell("max_nodes").parse().unwrap_or(f64::INFINITY);
        let is_cut_sooner = |setting: &&Setting| {
            let went_further = |other: &&Setting| match other.most_nodes() {
                Some(nodes) => nodes > limit(setting),
                None => limit(other) != limit(setting),
            };
            setting.has_status("node_limit") && ranked.iter().any(went_further)
        };
        assert_eq!(ranked.iter().any(is_cut_sooner), notes.contains("values of max_nodes"), "{notes}");
        if ranked.len() < 2 || ranked[0].success() == 0.0 {
            return assert!(!sentences.concat().contains(BETTER));
        }
        let asides = ["This problem has no", "A run that proves", "Where all"];
        let paragraphs = sentences.iter().filter(|text| !asides.iter().any(|start| text.starts_with(start)));
        for (ranking, paragraph) in list(&comparison["rankings"]).iter().zip(paragraphs) {
            let places = list(&ranking["places"]);
            let rivals = || {
                places[1..]
                    .iter()
                    .map(|place| (place, place["leader_against_it"]["verdict"].as_str().unwrap()))
            };
            let solving = || rivals().filter(|(place, _)| self.setting(&place["index"]).success() > 0.0);
            let about_leader = paragraph.split("The baseline").next().unwrap();
            let about_leader = about_leader.split("Among the others").next().unwrap();
            assert_eq!(
                about_leader.contains(&format!("is {BETTER} than")),
                rivals().any(|(_, verdict)| verdict == "ahead"),
                "{paragraph}"
            );
            assert_eq!(
                about_leader.contains("too few independent runs"),
                solving().any(|(_, verdict)| verdict == "too few seeds to tell"),
                "{paragraph}"
            );
            if about_leader.contains("not significant") || about_leader.contains("not differ") {
                assert!(solving().any(|(_, verdict)| verdict == "not separated"), "{paragraph}");
                self.note("worded as not significant");
            }
            if places.len() > 1 && places[1]["score"] != places[0]["score"] {
                assert!(
                    about_leader.split(". ").next().unwrap().contains(places[0]["name"].as_str().unwrap()),
                    "{paragraph}"
                );
            }
        }
    }
}

/// Names the experiment of a check that fails.
struct Blame<'a>(&'a str);

impl Drop for Blame<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in this experiment:\n{}", self.0);
        }
    }
}

fn check_claims(experiment: &str, seed: u64, seen: &mut Seen) {
    let _blame = Blame(experiment);
    let lab = generate::lab(experiment, seed);
    let has_report = seed.is_multiple_of(REPORT_EVERY);
    let flag = if has_report { "" } else { "--no-report" };
    let output = finish(lab.start(&format!("run e.toml --keep-going {flag}")));
    let settings = plain::settings(lab.rows(RUNS));
    let has_errors = settings.iter().any(|setting| setting.has_status("error"));
    assert_eq!(output.code, Some(i32::from(has_errors)), "{}", output.stderr);
    summary::check(&lab.rows(SUMMARY), &settings);

    let mut checker = Checker { settings: &settings, seen };
    let file: toml::Table = experiment.parse().unwrap();
    let metric_of_file = file.get("metric").map_or("success", |metric| metric.as_str().unwrap());
    let answer = lab.json("compare e.toml --answer");
    checker.answer(&answer, metric_of_file);
    if has_report {
        let report = lab.read("results/e/report.md").replace('\\', "");
        let sentences: Vec<&str> =
            list(&answer["sentences"]).iter().map(|text| text.as_str().unwrap()).collect();
        let opening = report.lines().filter(|line| !line.is_empty()).nth(2);
        assert!(sentences.is_empty() || opening == Some(&sentences.join(" ")), "{report}");
    }
    for (metric, name_in_file) in [("success", "success"), ("ert", "cost")] {
        let json = lab.json(&format!("compare e.toml --metric {metric}"));
        let comparisons = list(&json["comparisons"]);
        for comparison in comparisons {
            checker.comparison(comparison);
        }
        if has_report && name_in_file == metric_of_file {
            report_says_the_same(&lab, comparisons, seed);
        }
    }
}

#[test]
fn every_claim_about_random_experiments_follows_from_their_rows() {
    let mut seen = Seen::new();
    for seed in 0..EXPERIMENTS {
        let is_large = seed >= EXPERIMENTS - ON_LARGE_BOARDS;
        let experiment = if is_large { generate::on_large_boards(seed) } else { generate::experiment(seed) };
        check_claims(&experiment, seed, &mut seen);
    }
    println!("{seen:?}");
    assert!(seen.len() == 24 && seen.values().all(|&count| count >= 5), "{seen:?}");
}

#[test]
#[ignore = "needs Python"]
fn every_claim_about_parts_in_python_follows_from_their_rows() {
    let mut seen = Seen::new();
    for seed in 0..WITH_PYTHON {
        let experiment = generate::with_tunings_and_instances(seed, true);
        if seed.is_multiple_of(2) {
            check_claims(&format!("{experiment}\n{}", by_measure::MEASURES), seed, &mut seen);
        } else {
            by_measure::check_rankings(&experiment, seed, &mut seen);
        }
    }
    for kind in ["ahead", "t over tunings", "t over files", "score", "waste"] {
        assert!(seen.contains_key(kind), "no `{kind}` in {seen:?}");
    }
}

fn report_says_the_same(lab: &Lab, comparisons: &[Json], seed: u64) {
    let report = lab.read("results/e/report.md").replace('\\', "");
    // Where nothing solves, a report goes by the conflicts.
    for comparison in
        comparisons.iter().filter(|found| real(&found["rankings"][0]["places"][0]["score"]).is_normal())
    {
        let first = comparison["sentences"][0].as_str().unwrap();
        assert!(report.contains(first), "`{first}` is not in:\n{report}");
    }
    if let Some(folder) = std::env::var_os("NQBENCH_KEEP_REPORTS") {
        std::fs::write(std::path::Path::new(&folder).join(format!("{seed}.md")), report).unwrap();
    }
}
