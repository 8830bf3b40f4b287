//! A comparison's tables. They list all that its sentences count.

use super::words::{self, figure, title};
use crate::analysis::compare::{Basis, Comparison, Criterion, Factor, Pair, Place, Ranking, TwoWay, Verdict};
use crate::analysis::estimate;
use crate::analysis::groups::{self, SamplingUnit};
use crate::experiment::metric::Metric;
use crate::report::document::{Cell, Table, TableOf};
use crate::report::summary::measured;
use crate::support::names::{joined, listed};
use crate::support::numbers::{grouped, p_value, percent, rounded};

const VERDICT_KEY: &str = "Better and worse mean that p, after Holm's adjustment for the number of pairs, is under 0.05, and that the 95% interval of the difference agrees.";

/// Makes the tables of one comparison.
pub struct Tables<'c, 's, 'a> {
    pub comparison: &'c Comparison<'s, 'a>,
    /// What ends the name of each table's file, such as `-n8`.
    pub suffix: String,
    /// Longer tables are cut, and say so.
    pub most_rows: usize,
}

impl Tables<'_, '_, '_> {
    pub fn all(&self) -> Vec<Table> {
        let comparison = self.comparison;
        let rankings = comparison
            .rankings
            .iter()
            .filter(|ranking| ranking.places.len() > 1 && ranking.places[0].can_lead);
        let mut tables: Vec<Table> = rankings.map(|ranking| self.ranking(ranking)).collect();
        for factors in comparison.factors.chunk_by(|a, b| a.basis.criterion() == b.basis.criterion()) {
            let factors: Vec<&Factor> = factors.iter().collect();
            tables.extend(self.levels(&factors));
            tables.extend(self.pairs(&factors));
        }
        tables.extend(self.variance());
        tables.extend(comparison.two_way.iter().zip(1..).map(|(found, number)| self.two_way(found, number)));
        tables
    }

    fn verdict_key(&self) -> String {
        VERDICT_KEY.to_owned() + &words::tuned_once(groups::any_is_tuned_once(&self.comparison.samples))
    }

    /// The tables of the leading question have the plain names.
    fn name(&self, stem: &str, criterion: Criterion) -> String {
        let question = if criterion == self.comparison.criterion {
            String::new()
        } else {
            format!("-{}", criterion.name())
        };
        format!("{stem}{question}{}", self.suffix)
    }

    fn start<'i, T>(&self, name: String, subject: &str, explanation: &str, items: &'i [T]) -> TableOf<'i, T> {
        let mut caption = format!("{subject} ({}).{explanation}", words::problem(self.comparison));
        if items.len() > self.most_rows {
            caption += &format!(
                " These are the first {} of {} rows, and nqbench compare prints them all.",
                self.most_rows,
                grouped(items.len())
            );
        }
        TableOf::new(name, caption, &items[..items.len().min(self.most_rows)])
    }

    fn ranking(&self, ranking: &Ranking) -> Table {
        let basis = ranking.basis;
        // The success rate has a column in every table, and a share of wins has no interval.
        let own_figure = |place: &Place| match basis {
            Basis::Cost(_) | Basis::Mean(_) if place.can_lead => estimate(&[place.sample], basis.metric()),
            _ => None,
        };
        let explanation = format!(" {}", self.verdict_key());
        let leader = &ranking.places[0];
        let to_leader = |place: &Place| match place.leaders_verdict().reversed() {
            _ if std::ptr::eq(place, leader) => "leader".to_owned(),
            _ if place.sample.summary.only_crashed() => "only errors".to_owned(),
            Verdict::Behind if !place.can_lead => "worse; never solved".to_owned(),
            _ if !place.can_lead => "never solved".to_owned(),
            verdict if !verdict.is_clear() && !place.behind.is_empty() => {
                format!(
                    "{}, but worse than {}",
                    words::verdict(verdict),
                    words::setting(ranking.places[place.behind[0]].sample)
                )
            }
            Verdict::NotSeparated
                if place.against_leader.as_ref().is_some_and(|pair| pair.is_noise_of_machine()) =>
            {
                "not significant; same work, within 10%".to_owned()
            }
            verdict => words::verdict(verdict).to_owned(),
        };
        let mut table = self
            .start(
                self.name("best", basis.criterion()),
                &format!("The settings by {}", words::aim(basis)),
                &explanation,
                &ranking.places,
            )
            .column("Setting", |place| Cell::text(&*place.sample.short_name))
            .column(format!("{} [95%]", title(basis)), |place| {
                Cell::estimate(own_figure(place), |value| figure(basis, value))
            })
            .column(title(basis), |place| Cell::number(basis.is_by_wins().then_some(place.value), percent))
            .column("Mean of the solved runs", |place| match basis {
                Basis::Wins(measure) => {
                    Cell::number(place.sample.value(Metric::mean(measure)), |mean| measure.unit.amount(mean))
                }
                _ => Cell::default(),
            })
            .column("Solved, % [95%]", |place| measured(place.sample, Metric::SuccessRate))
            .column("Against the leader", |place| Cell::text(to_leader(place)))
            .column("p", |place| {
                Cell::number(place.against_leader.as_ref().and_then(|pair| pair.p_holm), p_value)
            });
        for (number, &place) in ranking.baselines.iter().enumerate() {
            let baseline = &ranking.places[place];
            let name = if ranking.baselines.len() == 1 {
                "the baseline".to_owned()
            } else {
                words::setting(baseline.sample)
            };
            table = table.column(format!("Against {name}"), |place| {
                Cell::text(if std::ptr::eq(place, baseline) {
                    "baseline"
                } else {
                    words::verdict(place.to_baselines[number])
                })
            });
        }
        table.done()
    }

    fn levels(&self, factors: &[&Factor]) -> Option<Table> {
        let basis = factors.first()?.basis;
        let rows: Vec<(&Factor, usize)> = factors
            .iter()
            .flat_map(|&factor| factor.order.iter().map(move |&place| (factor, place)))
            .collect();
        let has_friedman = factors.iter().any(|factor| factor.p.is_some());
        let explanation = format!(
            " A figure is over the settings and seeds that all values of its parameter have in common, and is blank if the pairs below rest on other runs than those.{}",
            if has_friedman { " Friedman's p tests whether the parameter matters at all." } else { "" }
        );
        let friedman = |&(factor, place): &(&Factor, usize)| {
            if place == factor.order[0] { Cell::number(factor.p, p_value) } else { Cell::default() }
        };
        let used = |&(factor, place): &(&Factor, usize)| {
            let (used, all) = (factor.scope.settings[place].len(), factor.levels[place].size);
            let text =
                if used == all { grouped(all) } else { format!("{} of {}", grouped(used), grouped(all)) };
            Cell::new(text, Some(used as f64))
        };
        let is_cost = basis.is_by_cost();
        let shown = |factor: &Factor, value: f64| {
            if is_cost && value.is_finite() {
                words::amount(factor.basis, value)
            } else {
                figure(factor.basis, value)
            }
        };
        let table = self
            .start(
                self.name("factors", basis.criterion()),
                &format!("Each parameter's values by {}", words::aim(basis)),
                &explanation,
                &rows,
            )
            .column("Parameter", |(factor, _)| Cell::text(&factor.key))
            .column("Value", |(factor, place)| Cell::text(&factor.levels[*place].value))
            .keys_so_far()
            .column(if is_cost { "Cost per solution".to_owned() } else { title(basis) }, |(factor, place)| {
                Cell::number(factor.levels[*place].score, |value| shown(factor, value))
            })
            .column("Settings", used)
            .column(
                if factors.iter().any(|factor| factor.scope.unit == SamplingUnit::File) {
                    "Runs"
                } else {
                    "Seeds"
                },
                |(factor, _)| {
                    Cell::number((!factor.scope.is_independent).then_some(factor.seeds as f64), rounded)
                },
            )
            .column("Friedman p", friedman);
        Some(table.done())
    }

    fn pairs(&self, factors: &[&Factor]) -> Option<Table> {
        let has_files = factors.iter().any(|factor| factor.scope.unit == SamplingUnit::File);
        let basis = factors.first()?.basis;
        let mut rows: Vec<(&Factor, [usize; 2], Option<&Pair>)> = Vec::new();
        for &factor in factors {
            rows.extend(factor.family.pairs().map(|(a, b, pair)| (factor, [a, b], Some(pair))));
            rows.extend(factor.family.not_compared().map(|(a, b)| (factor, [a, b], None)));
        }
        let (effect, meaning) = match basis {
            Basis::Solved => {
                ("Effect, points [95%]", "The effect is a's share of solved runs minus b's.".to_owned())
            }
            Basis::Cost(_) => {
                ("Cost of b over a [95%]", "A ratio above 1 means that a costs less per solution.".to_owned())
            }
            Basis::Mean(measure) => (
                "Effect [95%]",
                format!(
                    "The effect is how much better a's {} is than b's.",
                    Metric::mean(measure).words_with_unit()
                ),
            ),
            Basis::Wins(_) => (
                "a wins, % [95%]",
                format!(
                    "A solved run beats a failed one, two solved runs go by {}, and ties count half.",
                    words::aim(basis)
                ),
            ),
        };
        let effect_cell = |pair: &Pair| match basis {
            Basis::Cost(_) => Cell::estimate(Some(pair.effect.map(libm::exp)), ratio),
            Basis::Mean(_) => Cell::estimate(Some(pair.effect), |value| figure(basis, value)),
            _ => Cell::estimate(Some(pair.reported_effect()), |value| percent(value).replace('-', "−")),
        };
        let of_pair = |pair: Option<&Pair>, cell: &dyn Fn(&Pair) -> Cell| pair.map(cell).unwrap_or_default();
        let table = self
            .start(
                self.name("pairs", basis.criterion()),
                &format!("Pairs of values by {}", words::aim(basis)),
                &format!(" {meaning} {}", self.verdict_key()),
                &rows,
            )
            .column("Parameter", |(factor, ..)| Cell::text(&factor.key))
            .column("a", |(factor, [a, _], _)| Cell::text(&factor.levels[*a].value))
            .column("b", |(factor, [_, b], _)| Cell::text(&factor.levels[*b].value))
            .keys_so_far()
            .column(if has_files { "Runs" } else { "Seeds" }, |(.., pair)| of_pair(*pair, &seeds))
            .column(if has_files { "Files" } else { "Tunings" }, |(.., pair)| {
                Cell::number(pair.and_then(|pair| pair.groups).map(|count| count as f64), rounded)
            })
            .column(effect, |(.., pair)| of_pair(*pair, &effect_cell))
            .column("Test", |(.., pair)| of_pair(*pair, &|pair| Cell::text(pair.test)))
            .column("p", |(.., pair)| Cell::number(pair.and_then(|pair| pair.p), p_value))
            .column("p (Holm)", |(.., pair)| Cell::number(pair.and_then(|pair| pair.p_holm), p_value))
            .column("a is", |(.., pair)| Cell::text(words::verdict(Verdict::of(*pair))))
            .column("Remarks", |(.., pair)| of_pair(*pair, &remarks));
        Some(table.done())
    }

    fn variance(&self) -> Option<Table> {
        let variance = &self.comparison.variance;
        let explanation = " The sign × stands for what two parameters do together, beyond their own shares.";
        let table = self
            .start(
                self.name("variance", self.comparison.criterion),
                "What explains the variance between the settings",
                explanation,
                variance,
            )
            .column("Source", |part| Cell::text(joined(&part.factors, " × ")))
            .column("Share, %", |part| {
                Cell::number(Some(part.share), |share| format!("{:.1}", 100.0 * share))
            });
        (!variance.is_empty()).then(|| table.done())
    }

    fn two_way(&self, TwoWay { factors: [down, across], columns, rows }: &TwoWay, number: usize) -> Table {
        let criterion = self.comparison.criterion;
        let basis = Basis::of(criterion, &[]);
        let subject = format!("{}, with {down} down and {across} across", title(basis));
        let mut table = self
            .start(self.name(&format!("two-way-{number}"), criterion), &subject, "", rows)
            .column(down.name(), |(level, _)| Cell::text(level));
        for (index, column) in columns.iter().enumerate() {
            table = table.column(column.to_string(), |(_, cells)| {
                Cell::number(cells[index], |value| figure(basis, value))
            });
        }
        table.done()
    }
}

/// A ratio near 1 needs more digits than three to show which side it is on.
pub fn ratio(value: f64) -> String {
    if (0.9..1.1).contains(&value) { format!("{value:.3}") } else { rounded(value) }
}

fn seeds(pair: &Pair) -> Cell {
    let text = if pair.scope.is_independent { listed(pair.runs.map(grouped)) } else { grouped(pair.seeds) };
    Cell::new(text, Some(pair.seeds as f64))
}

fn remarks(pair: &Pair) -> Cell {
    let scope = &pair.scope;
    let used: usize = scope.settings.iter().map(Vec::len).sum();
    let remarks = [
        scope.is_independent.then(|| "independent samples".to_owned()),
        pair.is_identical.then(|| "identical runs".to_owned()),
        pair.is_noise_of_machine().then(|| "times within 10%, which the machine can cause".to_owned()),
        pair.contested_side().map(|_| "ranks and mean disagree".to_owned()),
        (scope.unmatched > 0)
            .then(|| format!("{} of {} settings", grouped(used), grouped(used + scope.unmatched))),
        (!scope.held.is_empty()).then(|| {
            format!("with {}", listed(scope.held.iter().map(|(key, value)| words::level_in_full(key, value))))
        }),
        (!scope.confounded.is_empty()).then(|| format!("also differ in {}", listed(&scope.confounded))),
    ];
    Cell::text(joined(remarks.into_iter().flatten(), "; "))
}
