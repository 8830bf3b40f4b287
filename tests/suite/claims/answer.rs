//! The claims that open a report, worked out again from the rows.

use serde_json::Value as Json;

use super::plain::{self, Setting, solved};
use super::{Checker, list, real};

fn mean_conflicts(setting: &Setting) -> f64 {
    let values: Vec<f64> = setting.rows.iter().filter_map(|row| row["conflicts"].parse().ok()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The p of the test, if the first solves more often on the seeds that the two share, and a verdict is possible.
fn p_of_solving_more(a: &Setting, b: &Setting) -> Option<f64> {
    let Some(gaps) = plain::gaps_in_success(a, b) else { return (a.success() > b.success()).then_some(0.0) };
    let solves_more = gaps.iter().map(|(_, gap)| gap).sum::<f64>() > 0.0;
    (solves_more && !plain::has_too_few_groups(&[a, b])).then(|| plain::paired_test(&gaps, &[a, b]))
}

impl Checker<'_> {
    pub fn answer(&mut self, answer: &Json, metric_of_file: &str) {
        let sentences = list(&answer["sentences"]);
        let text = answer["sentences"].to_string();
        assert!(sentences.len() <= 4 && !text.contains("NaN") && !text.contains("inf"), "{text}");
        assert!(!sentences.is_empty() || self.settings.iter().all(Setting::only_crashed));
        for best in list(&answer["best"]) {
            self.best_setting(best, metric_of_file);
        }
        for effect in list(&answer["effects"]) {
            self.effect(effect);
        }
        for program in list(&answer["programs"]) {
            let rows = list(&program["settings"]).iter().flat_map(|index| &self.setting(index).rows);
            let failed = rows.filter(|row| solved(row) == 0.0).count();
            assert_eq!(
                list(&program["faults"]).iter().map(|fault| real(&fault["count"])).sum::<f64>(),
                failed as f64
            );
            self.note("program");
        }
        for reach in list(&answer["reach"]) {
            let solving = list(&reach["settings"])
                .iter()
                .map(|index| self.setting(index))
                .filter(|setting| setting.success() > 0.5);
            let furthest = solving.map(|setting| setting.cell("n").parse::<u64>().unwrap()).max();
            assert_eq!(reach["n"].as_u64(), furthest);
            self.note("reach");
        }
    }

    fn best_setting(&mut self, best: &Json, metric_of_file: &str) {
        let is_by_cost = metric_of_file == "cost";
        let winners: Vec<&Setting> = list(&best["winners"]).iter().map(|index| self.setting(index)).collect();
        let mut rivals: Vec<&Setting> =
            self.settings.iter().filter(|other| other.problem() == winners[0].problem()).collect();
        rivals.retain(|rival| !rival.only_crashed());
        let metric = best["by"]["metric"].as_str().unwrap();
        assert!(winners.iter().all(|winner| !winner.only_crashed()));
        let none_solves = rivals.iter().all(|rival| rival.success() == 0.0);
        assert_eq!(metric == "conflicts", none_solves || metric_of_file == "conflicts");
        let lead = &best["lead"];
        if lead.is_null() {
            return self.note("no sole winner");
        }
        assert!(winners.len() == 1 && lead["verdict"] == "ahead");
        assert_eq!(lead["settings"][0][0], best["winners"][0]);
        self.note(&format!("best by {metric}"));
        let winner = winners[0];
        let others = || rivals.iter().copied().filter(|rival| !std::ptr::eq(*rival, winner));
        match metric {
            "conflicts" => {
                let runner_up = self.setting(&lead["settings"][1][0]);
                assert!(real(&lead["scores"][0]) < real(&lead["scores"][1]));
                assert!(
                    winner.rows.len() != runner_up.rows.len()
                        || mean_conflicts(winner) < mean_conflicts(runner_up)
                );
            }
            "success" => {
                self.claim(lead, "", 1);
                // Every rival is beaten, by the winner or by one that the winner beats.
                let is_beaten = |rival: &Setting| {
                    rivals.iter().any(|other| p_of_solving_more(other, rival).is_some_and(|p| p < 0.05))
                };
                assert!(others().all(is_beaten));
            }
            _ => {
                self.claim(lead, best["by"]["unit"].as_str().unwrap(), 1);
                let has_failures = self.sides(lead).concat().iter().any(|setting| setting.success() < 1.0);
                assert!(is_by_cost || !has_failures || lead["p_holm"].as_f64().is_none_or(|p| p < 0.02));
                // Cost never makes up for a gap in success that is beyond any doubt.
                let is_beyond_doubt = |p: f64| p * (rivals.len().pow(2) as f64) < 0.01;
                assert!(
                    is_by_cost
                        || !others()
                            .any(|rival| p_of_solving_more(rival, winner).is_some_and(is_beyond_doubt))
                );
            }
        }
    }

    fn effect(&mut self, effect: &Json) {
        let claim = &effect["claim"];
        let metric = effect["by"]["metric"].as_str().unwrap();
        if claim.is_null() || metric == "conflicts" {
            return;
        }
        assert!(list(&claim["confounded_with"]).is_empty());
        self.claim(claim, effect["by"]["unit"].as_str().unwrap_or(""), 1);
        let key = effect["factor"].as_str().unwrap();
        let [first, second] = self.sides(claim).map(|side| side[0].cell(key));
        if effect["shape"] == "trend" {
            assert!(claim["verdict"] == "ahead" || claim["verdict"] == "behind");
            assert!(first.parse::<f64>().unwrap() < second.parse::<f64>().unwrap());
            self.note("trend");
        } else {
            assert_eq!(claim["verdict"], "ahead");
            assert!(
                key == "label" || first.is_empty() || effect["winners"][0] == first || key == "max_nodes"
            );
            self.note("best value");
        }
    }
}
