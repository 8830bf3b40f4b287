//! What the runs say beyond who wins: how costs grow with n, and where restarting would pay.

use super::document::{Block, Cell, Table, TableOf};
use crate::analysis::Study;
use crate::analysis::restarts::{self, Advice};
use crate::experiment::Model;
use crate::plot::{Figure, Growth};
use crate::support::names::{joined, listed};
use crate::support::numbers::{counted, grouped, rounded};
use crate::support::order::Arrange;

const MOST_ADVISED: usize = 8;

pub fn growth_tables(figures: &[Figure]) -> Vec<Table> {
    figures.iter().filter(|figure| !figure.growth.is_empty()).map(growth_table).collect()
}

pub fn restart_advice(study: &Study) -> Vec<Block> {
    let mut advice: Vec<Advice> = study.samples.iter().filter_map(restarts::advise).collect();
    if advice.is_empty() {
        return Vec::new();
    }
    advice.arrange_by(|a, b| (b.as_it_is / b.with_restarts).total_cmp(&(a.as_it_is / a.with_restarts)));
    let shown = if advice.len() > MOST_ADVISED {
        format!(" These are the {MOST_ADVISED} that would gain most.")
    } else {
        String::new()
    };
    let introduction = format!(
        "Restarting would at least halve the cost per solution for {}.{shown} Each cutoff was chosen on half of the seeds, and its figures come from the other half.",
        counted(advice.len(), "setting")
    );
    vec![
        Block::Paragraph(introduction),
        Block::List(advice.iter().take(MOST_ADVISED).map(sentence).collect()),
    ]
}

fn sentence(advice: &Advice) -> String {
    format!(
        "For “{}” at n = {}, restart_after = {} would cut that cost from {} to about {} nodes, judged on {}.",
        advice.sample.name,
        grouped(advice.sample.entry.setting.n),
        advice.cutoff,
        rounded(advice.as_it_is),
        rounded(advice.with_restarts),
        counted(advice.seeds, "seed")
    )
}

fn growth_table(figure: &Figure) -> Table {
    let model = figure.growth.first().map(|growth| growth.model);
    let (title, meaning) = match model {
        Some(Model::Exponential) => {
            ("Factor [95%]", "Each extra queen multiplies the figure by this factor.")
        }
        _ => ("Exponent [95%]", "The figure grows as n to this power."),
    };
    let caption = format!(
        "Fits for “{}”. {meaning} The interval allows for the luck of the seeds, and not for a wrong model.",
        figure.title
    );
    let sizes = |growth: &Growth| {
        growth.fit.as_ref().map(|fit| {
            format!(
                "{} from {} to {}",
                fit.sizes.len(),
                rounded(fit.sizes[0]),
                rounded(fit.sizes[fit.sizes.len() - 1])
            )
        })
    };
    TableOf::new(format!("fit-{}", figure.name), caption, &figure.growth)
        .column("Series", |growth| Cell::text(&growth.name))
        .column(title, |growth| {
            growth
                .fit
                .as_ref()
                .map(|fit| Cell::estimate(Some(fit.rate), |rate| fit.show(rate)))
                .unwrap_or_default()
        })
        .column("Sizes used", |growth| sizes(growth).map(Cell::text).unwrap_or_default())
        .column("Remarks", |growth| Cell::text(remarks(growth)))
        .done()
}

fn remarks(growth: &Growth) -> String {
    let miss = growth.fit.as_ref().and_then(|fit| fit.miss);
    let cut = listed(growth.cut_sizes.iter().copied().map(rounded));
    let failing = listed(growth.failing_sizes.iter().copied().map(rounded));
    let remarks = [
        growth.fit.is_none().then(|| "Fewer than three sizes can be used.".to_owned()),
        miss.map(|(n, factor)| {
            format!("The model fits badly: it misses n = {} by a factor of {factor:.1}.", rounded(n))
        }),
        (!cut.is_empty()).then(|| format!("A limit cut runs at n = {cut}, which the fit leaves out.")),
        (!failing.is_empty())
            .then(|| format!("Too many runs gave up at n = {failing}, which the fit leaves out.")),
        growth
            .leaves_out_failures
            .then(|| "At the sizes that are used, the few runs that gave up are left out.".to_owned()),
    ];
    joined(remarks.into_iter().flatten(), " ")
}
