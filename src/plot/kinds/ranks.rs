//! The critical-difference figure: mean ranks over all board sizes, with bars that join the levels which
//! the tests do not separate.

use crate::analysis::compare::{self, Across, AcrossRanking, Criterion, MOST_LEVELS_PAIRED};
use crate::analysis::{Sample, Study, about_origins, factors};
use crate::experiment::metric::Metric;
use crate::experiment::{Levels, PlotSpec};
use crate::plot::axis::Axis;
use crate::plot::chart::{Chart, Mark, Panel};
use crate::plot::slices::MOST_CATEGORIES;
use crate::plot::theme::{INK, Pen, dash};
use crate::search::Measure;
use crate::search::key::SETTING;
use crate::support::names::{listed, within_a_sentence};
use crate::support::numbers::counted;

/// Half the thickness of a bar, as a share of a row.
const BAR_REACH: f64 = 0.08;
const MOST_PAIRS_NAMED: usize = 3;
const BARS_A_ROW: usize = 3;

pub fn chart(spec: &PlotSpec, study: &Study) -> Chart {
    let factor = spec.x.as_ref().or(spec.series.as_ref()).unwrap_or(&SETTING);
    let levels = &study.experiment.levels;
    let mut samples = study.measured();
    samples.retain(|sample| {
        spec.filter.matches(sample.entry) && (factor.is_naming() || !sample.entry.stands_apart())
    });
    let criterion = match spec.metric {
        Metric::ERT_TIME => Some(Criterion::By(Measure::DURATION)),
        Metric::Ert(_) => Some(Criterion::Ert),
        Metric::Of(_, measure, over) => Some(Criterion::By(Measure { over, ..measure })),
        _ => None,
    };
    let over =
        spec.across.clone().map_or_else(|| Across::usual(samples.iter().map(|sample| sample.entry)), Across);
    let origins = about_origins(&samples);
    let groups: Vec<(Option<String>, Vec<&Sample>)> = match &spec.facet {
        Some(facet) => factors::by(&samples, facet)
            .into_iter()
            .map(|(level, pool)| (Some(levels.heading(facet, &level)), pool))
            .collect(),
        None => vec![(None, samples)],
    };
    let subject = format!("Mean ranks over all {}", over.plural());
    let named = (*factor != SETTING).then_some(factor);
    let mut chart = Chart { title: super::title(&subject, &[named], levels), ..Chart::default() };
    let mut notes_of_each = Vec::new();
    for (title, pool) in groups {
        for ranking in compare::rank_across(&pool, &over, criterion, Some(factor)) {
            notes_of_each.push(notes(&ranking, levels));
            let title = Some(ranking.described_after(title.clone())).filter(|title| !title.is_empty());
            chart.panels.push(panel(&ranking, title, levels));
        }
    }
    for (panel, own) in chart.panels.iter().zip(&notes_of_each) {
        for note in own {
            let holds_for_all = notes_of_each.iter().all(|others| others.contains(note));
            chart.notes.push(match &panel.title {
                Some(title) if !holds_for_all => format!("For {title}: {}", within_a_sentence(note)),
                _ => note.clone(),
            });
        }
    }
    chart.notes.extend(origins);
    if chart.panels.is_empty() {
        chart.notes.push(format!(
            "There is nothing to rank, because no two values have like runs at two {}.",
            over.plural()
        ));
    }
    chart
}

fn notes(ranking: &AcrossRanking, levels: &Levels) -> Vec<String> {
    let sizes = ranking.over.at(ranking.problems.iter().map(|(size, _)| size));
    let bars = match (ranking.ranks.len(), ranking.unseparated_groups().len()) {
        (_, 0) if ranking.is_exact() => "The searches are deterministic, so the ranks are exact.",
        (levels, _) if levels > MOST_LEVELS_PAIRED => {
            "There are too many to test all pairs, so no bars join them."
        }
        (_, 0) => "Each differs significantly from the next, with Holm's adjustment.",
        _ => "A bar joins those that do not differ significantly, with Holm's adjustment.",
    };
    let seeds = if !ranking.is_by_seed() {
        String::new()
    } else {
        let unit = ranking.factor.scope.paired_by();
        format!(", {unit} by {unit} over {}", counted(ranking.factor.seeds, unit))
    };
    let mut notes =
        vec![format!("Runs are ranked by {}, at {sizes}{seeds}.", ranking.rule()), bars.to_owned()];
    if ranking.ranks.len() > MOST_CATEGORIES {
        notes.push(format!("The figure shows the best {MOST_CATEGORIES}."));
    }
    notes.extend(ranking.about_sets());
    notes.extend(ranking.caution().map(str::to_owned));
    let factor = &ranking.factor;
    let name = |place: usize| levels.name(&factor.key, &factor.levels[factor.order[place]].value);
    let both = |(first, second): (usize, usize)| format!("“{}” and “{}”", name(first), name(second));
    let unjoined = if ranking.ranks.len() > MOST_LEVELS_PAIRED {
        Vec::new()
    } else {
        ranking.unseparated_beyond_groups()
    };
    if unjoined.len() > MOST_PAIRS_NAMED {
        let count = unjoined.len();
        notes.push(format!("{count} more pairs do not differ significantly, which no bar can show."));
    } else {
        notes.extend(
            unjoined.into_iter().map(|pair| format!("{} do not differ significantly either.", both(pair))),
        );
    }
    for pair in ranking.separated_under_bars().into_iter().take(MOST_PAIRS_NAMED) {
        notes.push(format!("{} differ significantly, although a bar reaches both.", both(pair)));
    }
    if ranking.unmatched > 0 {
        let kept: String = ranking
            .only_with
            .iter()
            .map(|(key, level)| format!("; all have {}", levels.heading(key, level)))
            .collect();
        notes.push(format!(
            "The figure leaves out {} without a partner{kept}.",
            counted(ranking.unmatched, "setting")
        ));
    }
    if !ranking.missing.is_empty() {
        let names = ranking.missing.iter().map(|level| format!("“{}”", levels.name(&factor.key, level)));
        let names =
            if names.len() > MOST_PAIRS_NAMED { counted(names.len(), "other") } else { listed(names) };
        notes.push(format!(
            "The figure leaves out {names}, for lack of usable runs at some {}.",
            ranking.over.short()
        ));
    }
    if !ranking.left_out.is_empty() {
        notes.push(format!(
            "The figure leaves out {}, where too few have matching runs.",
            ranking.over.at(&ranking.left_out)
        ));
    }
    notes
}

fn panel(ranking: &AcrossRanking, title: Option<String>, levels: &Levels) -> Panel {
    let order = &ranking.factor.order[..ranking.ranks.len().min(MOST_CATEGORIES)];
    let ranks: Vec<f64> = order.iter().map(|&level| ranking.ranks[level]).collect();
    let mut names: Vec<String> = order
        .iter()
        .map(|&level| levels.name(&ranking.factor.key, &ranking.factor.levels[level].value))
        .collect();
    let groups = if order.len() > MOST_LEVELS_PAIRED { Vec::new() } else { ranking.unseparated_groups() };
    // The bars stand in rows of their own below the levels, and a thin line leads down from each member.
    let height_of = |group: usize| order.len() as f64 - 0.25 + group as f64 / BARS_A_ROW as f64;
    let mut marks = Vec::new();
    for (place, &rank) in ranks.iter().enumerate() {
        let lowest = groups.iter().rposition(|&(first, last)| (first..=last).contains(&place));
        let lead = |group: usize| Mark::Line {
            points: vec![(rank, place as f64), (rank, height_of(group))],
            pen: Pen { dash: dash(2.0, 3.0), ..Pen::BASELINE },
        };
        marks.extend(lowest.map(lead));
    }
    let overhang = (ranks[ranks.len() - 1] - ranks[0]).max(0.1) / 150.0;
    for (group, &(first, last)) in groups.iter().enumerate() {
        let y = height_of(group);
        let corners = [(ranks[first] - overhang, y - BAR_REACH), (ranks[last] + overhang, y + BAR_REACH)];
        marks.push(Mark::Rectangle { corners, pen: Pen::plain(INK) });
    }
    for (place, &rank) in ranks.iter().enumerate() {
        marks.push(Mark::marker((rank, place as f64), Pen::numbered(0, false)));
    }
    let bar_rows =
        (0..groups.len().div_ceil(BARS_A_ROW)).map(|row| if row == 0 { "not significant" } else { "" });
    names.extend(bar_rows.map(str::to_owned));
    Panel {
        title,
        x: Axis::spanning("Mean rank (1 is the best)", &ranks),
        y: Axis::categories("", names),
        marks,
    }
}
