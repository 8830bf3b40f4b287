//! A comparison's tables.

use super::sentences::aim;
use crate::analysis::compare::{Comparison, Criterion, Factor, Pair, TwoWay};
use crate::experiment::metric;
use crate::report::document::{Cell, Table, TableOf};
use crate::report::summary::{measured, with_interval};
use crate::support::names::joined;
use crate::support::numbers::{grouped, p_value, percent, rounded};

const MOST_ROWS_TIED: usize = 20;
const MOST_LEVELS_IN_A_LINE: usize = 8;

fn file_name(comparison: &Comparison, stem: &str) -> String {
    comparison.n.map_or(stem.to_owned(), |n| format!("{stem}-n{n}"))
}

fn caption(comparison: &Comparison, subject: &str, explanation: &str) -> String {
    let size = comparison.n.map(|n| format!(" at n = {}", grouped(n))).unwrap_or_default();
    format!("{subject}{size}{explanation}")
}

fn score_title(criterion: Criterion) -> String {
    if criterion == Criterion::Success {
        "Solved, %".to_owned()
    } else {
        format!("Wins by {}, %", aim(criterion))
    }
}

fn share(value: Option<f64>) -> Cell {
    Cell::number(value, percent)
}

fn variance_cell(share: Option<f64>) -> Cell {
    Cell::number(share, |share| format!("{:.1}", 100.0 * share))
}

pub fn factors(comparison: &Comparison) -> Option<Table> {
    let variance = |factor: &Factor| {
        comparison.variance.iter().find(|part| part.factors == [factor.name.clone()]).map(|part| part.share)
    };
    let explanation = ". Neighbours differ (>) or are not separated (~), by Holm at 5%.";
    let table = TableOf::new(
        file_name(comparison, "factors"),
        caption(comparison, "Factors", explanation),
        &comparison.factors,
    )
    .column("Factor", |factor| Cell::text(&factor.name))
    .column("Variance, %", |factor| variance_cell(variance(factor)))
    .column("Friedman p", |factor| Cell::number(factor.p, p_value))
    .column(score_title(comparison.criterion), |factor| Cell::text(order(factor)));
    (!comparison.factors.is_empty()).then(|| table.done())
}

/// `pmx 48.0 > cycle 42.1 ~ order 41.7`. A question mark stands between levels that could not be tested.
fn order(factor: &Factor) -> String {
    let ranking = factor.ranking();
    let mut line = String::new();
    for (place, &level) in ranking.iter().enumerate().take(MOST_LEVELS_IN_A_LINE) {
        if place > 0 {
            line += factor
                .verdict(ranking[place - 1], level)
                .map_or(" ? ", |verdict| [" < ", " ~ ", " > "][(verdict + 1) as usize]);
        }
        let (name, score) = (&factor.levels[level].name, percent(factor.levels[level].score));
        line += &if name.ends_with(|c: char| c.is_ascii_digit()) {
            format!("{name} ({score})")
        } else {
            format!("{name} {score}")
        };
    }
    if ranking.len() > MOST_LEVELS_IN_A_LINE { line + " …" } else { line }
}

pub fn best(comparison: &Comparison) -> Option<Table> {
    let tied = &comparison.best.as_ref()?.tied;
    let more = if tied.len() > MOST_ROWS_TIED {
        format!(" The first {MOST_ROWS_TIED} of {} are shown.", grouped(tied.len()))
    } else {
        String::new()
    };
    let explanation = format!(": the leader, and each setting that it does not clearly beat.{more}");
    let by_cost = comparison.criterion != Criterion::Success;
    let cost =
        if comparison.criterion == Criterion::Duration { &metric::MEAN_DURATION } else { &metric::ERT };
    let table = TableOf::new(
        file_name(comparison, "best"),
        caption(comparison, "Tied for best", &explanation),
        &tied[..tied.len().min(MOST_ROWS_TIED)],
    )
    .column("Setting", |(sample, _)| Cell::text(&sample.name))
    .column(score_title(comparison.criterion), |(_, score)| share(by_cost.then_some(*score)))
    .column("Solved, % [95%]", |(sample, _)| measured(sample, &metric::SUCCESS_RATE))
    .column(if cost == &metric::ERT { "ERT" } else { cost.title }, |(sample, _)| measured(sample, cost));
    Some(table.done())
}

pub fn best_by_size(comparisons: &[Comparison]) -> Table {
    let winners = |comparison: &Comparison| match (&comparison.best, &comparison.samples[..]) {
        (None, [only]) => format!("{} is the only setting", only.name),
        (None, _) => "none was solved".to_owned(),
        (Some(best), all) if best.tied.len() == all.len() => "all".to_owned(),
        (Some(best), _) if best.tied.len() > 4 => {
            format!("{} and {} more", best.tied[0].0.name, best.tied.len() - 1)
        }
        (Some(best), _) => {
            best.tied.iter().map(|(sample, _)| sample.name.as_str()).collect::<Vec<_>>().join("; ")
        }
    };
    TableOf::new("best", "The settings that are tied for best at each board size.", comparisons)
        .column("n", |comparison| Cell::number(comparison.n.map(|n| n as f64), rounded))
        .column("Settings", |comparison| Cell::number(Some(comparison.samples.len() as f64), rounded))
        .column("By", |comparison| Cell::text(aim(comparison.criterion)))
        .column("Tied for best", |comparison| Cell::text(winners(comparison)))
        .done()
}

/// The pairs, if there are at most `most_pairs`, and then the interactions.
pub fn evidence(comparison: &Comparison, most_pairs: usize) -> Vec<Table> {
    let mut tables: Vec<Table> =
        pairs(comparison).filter(|table| table.rows.len() <= most_pairs).into_iter().collect();
    if !comparison.variance.is_empty() {
        let caption = caption(comparison, "Variance between settings", ", by factor and by pair of factors.");
        let table = TableOf::new(file_name(comparison, "variance"), caption, &comparison.variance)
            .column("Source", |part| Cell::text(joined(&part.factors, " × ")))
            .column("Share, %", |part| variance_cell(Some(part.share)));
        tables.push(table.done());
    }
    tables
        .extend(comparison.two_way.iter().zip(1..).map(|(found, number)| two_way(comparison, found, number)));
    tables
}

fn pairs(comparison: &Comparison) -> Option<Table> {
    let rows = comparison
        .factors
        .iter()
        .flat_map(|factor| factor.pairs.iter().map(move |(a, b, pair)| (factor, [*a, *b], pair)));
    let rows: Vec<(&Factor, [usize; 2], &Pair)> = rows.collect();
    let (effect, explanation) = match comparison.criterion {
        Criterion::Success => {
            ("Effect, points [95%]", ". The effect is a's share of solved runs less b's.".to_owned())
        }
        other => (
            "a wins, % [95%]",
            format!(
                ". A solved run beats a failed one, two solved runs go by {}, and ties count half.",
                aim(other)
            ),
        ),
    };
    let table =
        TableOf::new(file_name(comparison, "pairs"), caption(comparison, "Pairs", &explanation), &rows)
            .column("Factor", |(factor, ..)| Cell::text(&factor.name))
            .column("a", |(factor, [a, _], _)| Cell::text(&factor.levels[*a].name))
            .column("b", |(factor, [_, b], _)| Cell::text(&factor.levels[*b].name))
            .column("Seeds", |(.., pair)| Cell::number(Some(pair.seeds as f64), rounded))
            .column(effect, |(.., pair)| {
                with_interval(Some(pair.effect), |value| percent(value).replace('-', "−"))
            })
            .column("Test", |(.., pair)| Cell::text(pair.test))
            .column("p", |(.., pair)| Cell::number(pair.p, p_value))
            .column("p (Holm)", |(.., pair)| Cell::number(pair.p_holm, p_value));
    (!rows.is_empty()).then(|| table.done())
}

fn two_way(
    comparison: &Comparison,
    TwoWay { factors: [down, across], columns, rows }: &TwoWay,
    number: usize,
) -> Table {
    let caption =
        caption(comparison, &format!("{}, by {down} and {across}", score_title(comparison.criterion)), ".");
    let table = TableOf::new(file_name(comparison, &format!("two-way-{number}")), caption, rows)
        .column(down.name(), |(level, _)| Cell::text(level));
    columns
        .iter()
        .enumerate()
        .fold(table, |table, (index, title)| table.column(title, |(_, cells)| share(cells[index])))
        .done()
}
