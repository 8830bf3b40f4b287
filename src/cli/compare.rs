use std::collections::HashMap;
use std::path::PathBuf;

use super::Exit;
use super::options::{Out, TableFormat};
use super::output::{print, print_json, print_table, say};
use crate::analysis::answer::{self, Answer};
use crate::analysis::compare::{self, Basis, Criterion, Query};
use crate::analysis::{Budget, Sample, Study, about_measure, about_study, check_budget, factors};
use crate::experiment::{Entry, Experiment, Filter, ignore, joint_factor};
use crate::report::findings::across;
use crate::report::opening::{self, Opening};
use crate::report::{Format, findings, tuning};
use crate::search::key::{self, SETTING};
use crate::search::{Key, Registry, Role};
use crate::support::error::{Error, Result};
use crate::support::names::joined;

/// Say which choices matter and which settings are best, with tests and intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench compare experiments/ga-operators.toml\n  nqbench compare \
                        experiments/ga-operators.toml --by crossover --where selection=rank --budget 2000")]
pub struct Args {
    /// The experiment file
    file: PathBuf,
    /// Print only the short answer that opens the report
    #[arg(long, conflicts_with_all = ["by", "across", "detect"])]
    answer: bool,
    /// Compare the values of one varied parameter, or of algorithm, label, n or setting; several, with commas between them, are compared in their combinations
    #[arg(long, value_name = "PARAM", value_delimiter = ',')]
    by: Vec<String>,
    /// What makes a setting better: success, ert (the cost per solution), or a measure such as nodes, duration or conflicts [default: success, or the measure that the file's `metric` names; with --answer or --across, cost and conflicts break ties]
    #[arg(long)]
    metric: Option<String>,
    /// Use only the settings with this value; repeat it for more parameters or more values
    #[arg(long = "where", value_name = "PARAM=VALUE")]
    conditions: Vec<String>,
    /// Rank the values over all board sizes, in place of comparing each size apart; it takes n, or another key of the problem such as blocked
    #[arg(long, value_name = "KEY", ignore_case = true, value_parser = ["n", "diagonals", "blocked", "keep_free", "placed", "instance", "fixed", "goal"], hide_possible_values = true)]
    across: Option<String>,
    /// Take these parameters as tuned: each setting keeps its values, but they are no factors
    #[arg(long, value_name = "PARAM", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Count a run as solved only if it needed at most this many nodes, such as 2000 or "10 * n^2"
    #[arg(long, value_name = "NODES")]
    budget: Option<Budget>,
    /// Say how many seeds it takes to find a gap of this many points in the share solved or won, or percent in the cost per solution
    #[arg(long, value_name = "POINTS", value_parser = points)]
    detect: Option<f64>,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    table: TableFormat,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text.trim_end_matches('%').parse().ok().filter(|points| (0.01..=1e4).contains(points));
    points.ok_or("give a number from 0.01 to 10000, such as 5")
}

fn say_notes(notes: &[String]) {
    notes.iter().for_each(|note| say(format_args!("note: {note}")));
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let mut project = self.out.open_as_stored(&self.file, None, registry)?;
        // The conditions come first, because they may name a parameter that is ignored.
        let entries: Vec<Entry> = project.experiment.all_entries().cloned().collect();
        let filter = self.filter(&entries)?;
        let is_wanted: Vec<bool> = entries.iter().map(|entry| filter.matches(entry)).collect();
        for name in &self.ignore {
            ignore(name, &mut project.experiment)
                .map_err(|problem| Error::BadInput(format!("--ignore: {problem}")))?;
        }
        let by = self.factor(&Vec::from_iter(project.experiment.all_entries().cloned()))?;
        let criterion = self.criterion(&project.experiment)?;

        let results = project.require_runs(project.results()?)?;
        let study = Study::new(&project.experiment, &results, self.budget.as_ref());
        let mut samples: Vec<_> =
            study.samples.iter().filter(|sample| is_wanted[sample.first_entry]).collect();
        if samples.is_empty() {
            return Err(
                Error::BadInput("--where: no setting has all these values; remove one".to_owned()).into()
            );
        }
        if let Some(by) = by.as_ref().filter(|by| **by != SETTING && factors::by(&samples, by).len() < 2) {
            let others = joined(factors::varied(&samples).iter().chain([&SETTING]), ", ");
            return Err(Error::BadInput(format!(
                "--by: `{by}` has only one value among these settings; compare by {others}"
            ))
            .into());
        }
        samples.retain(|sample| sample.summary.runs > 0);
        if samples.is_empty() {
            return Err(Error::Failed(format!(
                "these settings have no runs yet; make them with `{}`",
                project.command("run")
            ))
            .into());
        }
        self.check_budget(&samples, criterion)?;
        self.check_ignored(&samples)?;
        let mut notes = [about_study(&study), tuning::warnings(&study)].concat();
        if let Some(measure) = criterion.measure() {
            let note = about_measure(&study, measure);
            if !samples.iter().any(|sample| sample.has(measure)) {
                let problem = note
                    .unwrap_or_else(|| format!("no run of these settings has {}", measure.what_gives_it()));
                return Err(Error::BadInput(format!("--metric: {problem}")).into());
            }
            notes.extend(note.filter(|note| !notes.contains(note)));
        }
        if self.answer {
            let criterion = if self.metric.is_some() { criterion } else { project.experiment.criterion };
            return self.print_answer(&samples, criterion, &project.experiment, notes);
        }
        match self.across {
            Some(_) => {
                self.print_across(&samples, [criterion, project.experiment.criterion], by.as_ref(), notes)
            }
            None => self.print_apart(&samples, criterion, by.as_ref(), notes),
        }
    }

    fn print_answer(
        &self,
        samples: &[&Sample],
        criterion: Criterion,
        experiment: &Experiment,
        notes: Vec<String>,
    ) -> Exit {
        let comparisons = answer::comparisons(samples, criterion);
        let answer = Answer::new(samples, &comparisons, criterion);
        let mut opening = Opening::new(&answer, &experiment.levels, None);
        let others = [findings::brief_notes(&comparisons), notes].concat();
        let new: Vec<String> = others.into_iter().filter(|note| !opening.notes.contains(note)).collect();
        opening.notes.extend(new);
        match self.table.format {
            Format::Json => print_json(&opening::json(&answer, &opening)),
            Format::Csv => Err(Error::BadInput(
                "--answer is no table; use --format json, or leave --answer out".to_owned(),
            )
            .into()),
            format => {
                let mut document = opening.document();
                document.notes(opening.notes);
                print(document.render(format))
            }
        }
    }

    fn print_apart(
        &self,
        samples: &[&Sample],
        criterion: Criterion,
        by: Option<&Key>,
        notes: Vec<String>,
    ) -> Exit {
        let comparisons = compare::compare(samples, Query { criterion, seeks_best: false, by });
        match self.table.format {
            Format::Json => return print_json(&findings::json(&comparisons, &notes, self.detect)),
            Format::Csv => {
                say_notes(&findings::notes(&comparisons));
                say_notes(&notes);
                if let Some(points) = self.detect {
                    say_notes(&findings::detection(&comparisons, points));
                }
            }
            _ => {}
        }
        print_table(
            self.table.format,
            || findings::records(&comparisons),
            || findings::document(&comparisons, notes, self.detect),
        )
    }

    fn print_across(
        &self,
        samples: &[&Sample],
        [criterion, of_file]: [Criterion; 2],
        by: Option<&Key>,
        mut notes: Vec<String>,
    ) -> Exit {
        notes.extend(compare::about_groups(samples).iter().map(findings::clause));
        notes.extend(
            self.budget.iter().map(|budget| format!("every run is read as if it were cut at {budget} nodes")),
        );
        let name = crate::support::names::kept(&self.across.as_deref().unwrap_or_default().to_lowercase());
        let over = &compare::Across(Key::new(name, Role::Problem));
        let refuse = |problem: &str| Err(Error::BadInput(format!("--across {name}: {problem}")).into());
        if factors::by(samples, &over.0).len() < 2 {
            let lack = if over.0 == key::N {
                "only one board size; add sizes"
            } else {
                "no two values of it; add some"
            };
            return refuse(&format!("these settings have {lack}, or leave the option out"));
        }
        if by.is_some_and(|by| by.role == Role::Problem) {
            return refuse("different problems are not rivals; give --by a parameter, or leave --across out");
        }
        let seeks_best = self.metric.is_none() && criterion == Criterion::Success;
        // Programs rely on the CSV and on `across` in the JSON going by success alone.
        let is_for_programs = matches!(self.table.format, Format::Csv | Format::Json);
        let as_in_report = of_file.unless_usual();
        let wanted = if seeks_best && !is_for_programs { as_in_report } else { Some(criterion) };
        let rankings = compare::rank_across(samples, over, wanted, by);
        if rankings.is_empty() {
            return refuse(
                "no factor has like settings for all its values at two sizes or more; write a value that grows with n as a formula, leave it out with --ignore, or narrow the settings with --where",
            );
        }
        match self.table.format {
            Format::Json => {
                let by_best = if seeks_best {
                    compare::rank_across(samples, over, as_in_report, by)
                } else {
                    Vec::new()
                };
                return print_json(&across::json(&rankings, &by_best, &notes, self.detect));
            }
            Format::Csv => {
                say_notes(&notes);
                if let Some(points) = self.detect {
                    say_notes(&across::detection(&rankings, points));
                }
            }
            _ => {}
        }
        print_table(
            self.table.format,
            || across::pair_records(&rankings),
            || across::document(&rankings, notes, self.detect),
        )
    }

    fn criterion(&self, experiment: &Experiment) -> Result<Criterion> {
        let criterion = match (&self.metric, experiment.criterion) {
            (Some(name), _) => experiment
                .measures
                .criterion(name)
                .map_err(|problem| Error::BadInput(format!("--metric: {problem}")))?,
            (None, by @ Criterion::By(_)) => by,
            (None, _) => Criterion::Success,
        };
        let is_by_mean = matches!(Basis::of(criterion, &[]), Basis::Mean(_));
        if is_by_mean && self.detect.is_some() && self.across.is_none() {
            return Err(Error::BadInput(
                "--detect is for shares and costs, and not for a measure's mean; leave it out".to_owned(),
            ));
        }
        // A run that a budget cuts is known to have failed, but not what it had reached by then.
        if is_by_mean && self.budget.is_some() {
            let problem = format!(
                "nothing says what `{}` was when a run reached that budget; run again with that max_nodes",
                criterion.name()
            );
            return Err(Error::BadInput(format!("--budget: {problem}")));
        }
        Ok(criterion)
    }

    fn factor(&self, entries: &[Entry]) -> Result<Option<Key>> {
        if self.by.is_empty() {
            return Ok(None);
        }
        let refuse = |problem: String| Error::BadInput(format!("--by: {problem}"));
        let factor = joint_factor(&self.by, entries).map_err(refuse)?;
        let of_problem = factor.parts().iter().find(|part| part.role == Role::Problem);
        match of_problem {
            Some(part) if factor.role == Role::Joint => Err(refuse(format!(
                "`{part}` is part of the problem, so it cannot be combined with other factors; leave it out, and add --across n to rank over all sizes"
            ))),
            _ => Ok(Some(factor)),
        }
    }

    /// Settings that differ only in what is ignored would be averaged under one name.
    fn check_ignored(&self, samples: &[&Sample]) -> Result<()> {
        if self.ignore.is_empty() {
            return Ok(());
        }
        let mut seen = HashMap::new();
        for sample in samples {
            if let Some(twin) = seen.insert((sample.entry.problem(), &sample.name), sample.entry) {
                return Err(Error::BadInput(format!(
                    "--ignore: nothing else tells “{}” from “{}”; keep one of them with --where, give their grids labels, or ignore less",
                    twin.describe(),
                    sample.entry.describe()
                )));
            }
        }
        Ok(())
    }

    fn check_budget(&self, samples: &[&Sample], criterion: Criterion) -> Result<()> {
        let Some(budget) = &self.budget else { return Ok(()) };
        let refuse = |problem: String| Error::BadInput(format!("--budget {budget}: {problem}"));
        samples.iter().try_for_each(|sample| check_budget(sample)).map_err(refuse)?;
        if criterion != Criterion::Ert {
            return Ok(());
        }
        for rivals in compare::by_problem(samples, None).values() {
            let ranked = compare::ranked_by_cost(rivals);
            let basis = Basis::of(criterion, &ranked);
            if !ranked.iter().all(|sample| basis.can_measure(sample)) {
                let problem = "different algorithms are compared by time, and nothing says how long a run took to reach that budget; choose one algorithm with --where, or run again with that max_nodes";
                return Err(refuse(problem.to_owned()));
            }
        }
        Ok(())
    }

    fn filter(&self, entries: &[Entry]) -> Result<Filter> {
        let mut filter = Filter::default();
        for condition in &self.conditions {
            let bad = |problem: String| Error::BadInput(format!("--where {condition}: {problem}"));
            let (key, text) = condition
                .split_once('=')
                .ok_or_else(|| bad("write it as PARAM=VALUE, such as n=12".to_owned()))?;
            // A comma may be part of a label, so it separates values only if the whole is not one.
            filter
                .allow_existing(key, text, entries)
                .or_else(|_| text.split(',').try_for_each(|value| filter.allow_existing(key, value, entries)))
                .map_err(bad)?;
        }
        Ok(filter)
    }
}
