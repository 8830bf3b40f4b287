//! Rankings over all board sizes, as sentences, tables and records.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::words::{self, MOST_NAMED};
use super::{factor, power, records};
use crate::analysis::compare::{AcrossRanking, Scope, Verdict};
use crate::analysis::groups::SamplingUnit;
use crate::report::document::{Block, Cell, Document, Table, TableOf};
use crate::report::records::{Records, cell, number};
use crate::search::Value;
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped, p_value};

const MOST_FLIPS: usize = 3;
/// A report's table has at most this many levels, and a column for at most this many sizes.
const MOST_ROWS: usize = 200;
const MOST_SIZES: usize = 12;

/// All that `nqbench compare --across n` prints.
pub fn document(rankings: &[AcrossRanking], notes: Vec<String>, detect: Option<f64>) -> Document {
    let mut document = Document::default();
    for (ranking, number) in rankings.iter().zip(1..) {
        document.push(Block::Heading(3, heading(ranking)));
        document.push(Block::Paragraph(paragraph(ranking)));
        let subject = Vec::from_iter(power::of_factor(&ranking.factor));
        document.0.extend(power::paragraph(&subject, detect).map(Block::Paragraph));
        document.push(Block::Table(table(ranking, number, usize::MAX)));
    }
    document.notes(notes);
    document
}

/// What `--detect` adds, for a format that has no place for it.
pub fn detection(rankings: &[AcrossRanking], points: f64) -> Vec<String> {
    let sentences = |ranking: &AcrossRanking| {
        power::paragraph(&Vec::from_iter(power::of_factor(&ranking.factor)), Some(points))
    };
    rankings.iter().filter_map(sentences).collect()
}

/// What a report says of them.
pub fn blocks(rankings: &[AcrossRanking]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for of_problem in rankings.chunk_by(|a, b| a.problem == b.problem) {
        blocks.push(Block::Heading(3, format!("Over all {}", subject(&of_problem[0]))));
        blocks.push(Block::List(of_problem.iter().map(paragraph).collect()));
    }
    blocks.extend(
        rankings.iter().zip(1..).map(|(ranking, number)| Block::Table(table(ranking, number, MOST_ROWS))),
    );
    blocks
}

fn subject(ranking: &AcrossRanking) -> String {
    ranking.described_after(Some(ranking.over.plural()))
}

fn heading(ranking: &AcrossRanking) -> String {
    format!(
        "The {} over {} {}{}",
        words::plural_noun(&ranking.factor.key),
        grouped(ranking.problems.len()),
        subject(ranking),
        if !ranking.is_by_seed() {
            String::new()
        } else {
            let scope = &ranking.factor.scope;
            let tunings = scope.groups.map(|count| format!(" in {}", counted(count, scope.unit.noun())));
            let each = if scope.unit == SamplingUnit::File { " at each" } else { "" };
            format!(
                ", with {}{}{each}",
                counted(ranking.factor.seeds, scope.paired_by()),
                tunings.unwrap_or_default()
            )
        }
    )
}

fn name(ranking: &AcrossRanking, level: usize) -> String {
    words::level(&ranking.factor.key, &ranking.factor.levels[level].value)
}

/// Three decimals where two would make unlike ranks look the same.
fn rank_text(rank: f64, all: &[f64]) -> String {
    let looks_same =
        |other: &f64| (other - rank).abs() > 1e-9 && format!("{other:.2}") == format!("{rank:.2}");
    if all.iter().any(looks_same) { format!("{rank:.3}") } else { format!("{rank:.2}") }
}

fn paragraph(ranking: &AcrossRanking) -> String {
    let factor = &ranking.factor;
    if factor.levels.iter().all(|level| !level.can_lead) {
        return format!(
            "No run was solved with any {}, so there is nothing to rank.",
            words::noun(&factor.key)
        );
    }
    let (&leader, others) = factor.order.split_first().expect("a factor has levels");
    let leaders = AcrossRanking::leaders(&ranking.ranks);
    let rank = |level: usize| rank_text(ranking.ranks[level], &ranking.ranks);
    let seeds = if ranking.is_by_seed() {
        format!(" and on each {}", factor.scope.paired_by())
    } else {
        String::new()
    };
    let size = ranking.over.short();
    let opening = format!("Ranked by {}, at each {size}{seeds},", ranking.rule());
    let all = format!("the {} {}", grouped(factor.levels.len()), words::plural_noun(&factor.key));
    let mut sentences = vec![match factor.order.get(leaders.len()) {
        None => format!("{opening} {all} have the same mean rank."),
        Some(&next) => format!(
            "{opening} the best mean rank among {all} is {}, for {}. The next is {}, for {}.",
            rank(leader),
            names(ranking, &leaders),
            rank(next),
            name(ranking, next)
        ),
    }];
    if ranking.leaves_out_baseline && factor.key.is_naming() {
        sentences.push("The baseline takes no part in this ranking.".to_owned());
    }
    sentences.extend(factor::conditions(&without_n(ranking)));
    if ranking.unmatched > 0 {
        let kept = listed(ranking.only_with.iter().map(|(key, value)| words::level_in_full(key, value)));
        let only = if kept.is_empty() { kept } else { format!(", and so covers only runs with {kept}") };
        sentences.push(format!(
            "This leaves out {} without a partner for each of the others{only}.",
            counted(ranking.unmatched, "setting")
        ));
    }
    let rivals: Vec<(String, Verdict)> =
        others.iter().map(|&other| (name(ranking, other), factor.family.verdict(leader, other))).collect();
    sentences.extend(words::verdicts(
        &name(ranking, leader),
        &rivals,
        &words::rival_noun(&factor.key),
        others.len(),
    ));
    sentences.extend(changes(ranking));
    sentences.extend(ranking.about_sets());
    sentences.extend(ranking.caution().map(str::to_owned));
    if !ranking.missing.is_empty() {
        let names = ranking.missing.iter().map(|level| words::level(&factor.key, level)).collect();
        let names = words::named_or_counted(names, "other");
        sentences.push(format!("This leaves out {names}, for lack of usable runs at some {size}."));
    }
    if !ranking.left_out.is_empty() {
        let sizes = ranking.over.at(&ranking.left_out);
        sentences.push(format!("This leaves out {sizes}, where too few have matching runs."));
    }
    sentences.join(" ")
}

/// Averaging over the sizes is the very point, and needs no mention.
fn without_n(ranking: &AcrossRanking) -> Scope {
    let mut scope = ranking.factor.scope.clone();
    scope.averaged.retain(|key| *key != ranking.over.0);
    scope
}

fn names(ranking: &AcrossRanking, levels: &[usize]) -> String {
    let names: Vec<String> = levels.iter().map(|&level| name(ranking, level)).collect();
    if names.len() > MOST_NAMED { format!("{} of them", grouped(names.len())) } else { listed(names) }
}

/// Where the order changes with n.
fn changes(ranking: &AcrossRanking) -> Vec<String> {
    let mut sizes_of: IndexMap<Vec<usize>, Vec<&Value>> = IndexMap::new();
    let (key, size) = (&ranking.over.0, ranking.over.short());
    for (n, ranks) in &ranking.problems {
        sizes_of.entry(AcrossRanking::leaders(ranks)).or_default().push(n);
    }
    let mut sentences = Vec::new();
    let place = |(leaders, sizes): (&Vec<usize>, &Vec<&Value>)| match leaders.len() {
        1 => format!("goes to {} at {}", names(ranking, leaders), ranking.over.at(sizes.iter().copied())),
        count if count == ranking.ranks.len() => {
            format!("is shared by all at {}", ranking.over.at(sizes.iter().copied()))
        }
        _ => {
            format!("is shared by {} at {}", names(ranking, leaders), ranking.over.at(sizes.iter().copied()))
        }
    };
    sentences.push(match sizes_of.len() {
        1 => format!("The same one has the best mean rank at each of these {size}s."),
        ..=MOST_NAMED => {
            format!("The best mean rank {}.", sizes_of.iter().map(place).collect::<Vec<_>>().join("; it "))
        }
        _ => format!(
            "The best mean rank changes from {size} to {size}, as nqbench compare --across {key} shows."
        ),
    });
    match ranking.flips.as_deref() {
        None => {}
        Some([]) => sentences.push(format!("No pair changes its order significantly with {key}.")),
        Some(flips) => {
            sentences.extend(flips.iter().take(MOST_FLIPS).map(factor::interaction));
            sentences.extend((flips.len() > MOST_FLIPS).then(|| {
                format!(
                    "In all, {} change their order significantly with {key}.",
                    counted(flips.len(), "pair")
                )
            }));
        }
    }
    sentences
}

fn table(ranking: &AcrossRanking, number: usize, most_rows: usize) -> Table {
    let factor = &ranking.factor;
    let mut caption = format!(
        "Mean ranks of the {}, by {}; 1 is the best.",
        ranking.described_after(Some(words::plural_noun(&factor.key))),
        ranking.rule()
    );
    if !ranking.is_exact() {
        caption += " Each p is for a pair with the leader, after Holm's adjustment for all pairs.";
    }
    if let Some(p) = factor.p {
        caption += &format!(" Friedman's test of any difference gives a p of {}.", p_value(p));
    }
    caption += &words::tuned_once(factor.scope.is_tuned_once);
    let shown = &factor.order[..factor.order.len().min(most_rows)];
    if shown.len() < factor.order.len() {
        caption += &format!(
            " These are the first {most_rows}, and nqbench compare --across {} prints them all.",
            ranking.over.0
        );
    }
    let leader = factor.order[0];
    let rank = |ranks: &[f64], level: usize| Cell::number(Some(ranks[level]), |rank| format!("{rank:.2}"));
    let mut table = TableOf::new(format!("ranks-{number}"), caption, shown)
        .column(factor.key.name(), |&level| Cell::text(&factor.levels[level].value))
        .column(format!("All {}s", ranking.over.short()), |&level| {
            Cell::number(Some(ranking.ranks[level]), |rank| rank_text(rank, &ranking.ranks))
        });
    let has_room = ranking.problems.len() <= MOST_SIZES || most_rows > MOST_ROWS;
    if has_room {
        for (n, ranks) in &ranking.problems {
            table = table.column(ranking.over.at([n]), |&level| rank(ranks, level));
        }
    }
    let verdict = |level: usize| {
        if level == leader { "leader" } else { words::verdict(factor.family.verdict(level, leader)) }
    };
    table
        .column("Against the leader", |&level| Cell::text(verdict(level)))
        .column("p", |&level| {
            Cell::number(factor.family.pair(leader, level).and_then(|pair| pair.p_holm), p_value)
        })
        .done()
}

/// One row for each pair, with the columns of an ordinary comparison and both mean ranks.
pub fn pair_records(rankings: &[AcrossRanking]) -> Records {
    let mut rows = Vec::new();
    for ranking in rankings {
        for (a, b, pair) in ranking.factor.family.pairs() {
            let mut row = records::pair_row(None, &ranking.factor, [a, b], pair);
            row.extend([a, b].map(|level| number(Some(ranking.ranks[level]))));
            row.push(json!(format!("All {}", subject(ranking))));
            rows.push(row);
        }
    }
    let columns = records::COLUMNS.into_iter().chain(["rank_a", "rank_b", "problem"]);
    Records { columns: columns.map(str::to_owned).collect(), rows }
}

/// `by_best` has the rankings by the usual meaning of "best", where no metric was asked for.
pub fn json(
    rankings: &[AcrossRanking],
    by_best: &[AcrossRanking],
    notes: &[String],
    detect: Option<f64>,
) -> Json {
    let record = |ranking: &AcrossRanking| {
        let sizes = ranking
            .problems
            .iter()
            .map(|(n, ranks)| json!({ ranking.over.0.name(): cell(Some(n.clone())), "mean_ranks": ranks }));
        let flips =
            ranking.flips.as_ref().map(|flips| flips.iter().map(records::interaction).collect::<Json>());
        json!({
            "problem": format!("All {}", subject(ranking)),
            "metric": if ranking.is_by_best { "best" } else { ranking.factor.basis.criterion().name() },
            "text": paragraph(ranking),
            "factor": records::factor(&ranking.factor),
            "mean_ranks": ranking.ranks,
            "sizes": sizes.collect::<Json>(),
            "left_out": ranking.left_out.iter().map(|size| cell(Some(size.clone()))).collect::<Json>(),
            "missing": ranking.missing.iter().map(ToString::to_string).collect::<Json>(),
            "flips": flips,
            "power": power::json(&Vec::from_iter(power::of_factor(&ranking.factor)), detect),
        })
    };
    json!({ "across": rankings.iter().map(record).collect::<Json>(), "best": by_best.iter().map(record).collect::<Json>(), "pairs": pair_records(rankings).json(), "notes": notes })
}
