//! Growth rates on a line plot against n.

use crate::analysis::growth::{self, Fit};
use crate::analysis::{Sample, factors, left_out_share};
use crate::experiment::{Model, PlotSpec};
use crate::plot::chart::{Chart, Growth, Mark, Symbol};
use crate::plot::slices::Slices;
use crate::plot::theme::{MUTED, Pen, dash};
use crate::search::key;
use crate::support::names::joined;

const PIECES: u32 = 40;

/// The chart has one panel for each of the slices' panels.
pub fn add(model: Model, spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let fitted = |pen: Pen| Pen { dash: dash(1.5, 2.5), ..pen };
    // With several panels a series has several rates, which only the report's table can hold.
    let is_in_legend = slices.panels.len() == 1 && slices.varied_series().is_some();
    for (slice, panel) in slices.panels.iter().zip(&mut chart.panels) {
        for (index, pool) in slices.series_of(slice) {
            let by_size = factors::by(&pool, &key::N);
            let pools: Vec<(f64, &[&Sample])> =
                by_size.iter().filter_map(|(n, pool)| Some((n.number()?, &pool[..]))).collect();
            let fit = Fit::of(&pools, spec.metric, model);
            if let Some(fit) = &fit {
                let [first, last] = [fit.sizes[0], fit.sizes[fit.sizes.len() - 1]];
                let sizes =
                    (0..=PIECES).map(|piece| first + (last - first) * f64::from(piece) / f64::from(PIECES));
                let points = sizes.map(|n| (n, fit.at(n))).collect();
                panel.marks.insert(0, Mark::Fitted { points, pen: fitted(slices.pens[index]) });
                if is_in_legend && let Some((_, name)) = chart.legend.get_mut(index) {
                    let caveat = if fit.miss.is_some() { ", fits badly" } else { "" };
                    *name += &format!(": {}{caveat}", formula(fit));
                }
            }
            let parts = slice.title.iter().cloned().chain([slices.series_name(index)]);
            let name = joined(parts.filter(|part| !part.is_empty()), ", ");
            let cut_sizes = pools.iter().filter(|(_, pool)| growth::is_cut(pool)).map(|(n, _)| *n).collect();
            let uncut = || pools.iter().filter(|(_, pool)| !growth::is_cut(pool));
            let is_failing = |pool: &[&Sample]| growth::fails_too_often(pool, spec.metric);
            let failing_sizes = uncut().filter(|(_, pool)| is_failing(pool)).map(|(n, _)| *n).collect();
            let leaves_out_failures =
                uncut().any(|(_, pool)| !is_failing(pool) && left_out_share(pool, spec.metric) > 0.0);
            chart.growth.push(Growth { name, model, fit, cut_sizes, failing_sizes, leaves_out_failures });
        }
    }
    let name = if model == Model::Power { "power fit" } else { "exponential fit" };
    chart.legend.push((Symbol::Line(fitted(Pen::plain(MUTED))), name.to_owned()));
    if !is_in_legend {
        chart.notes.extend(chart.growth.iter().filter_map(fit_note));
    }
    if chart.growth.iter().any(|growth| !growth.cut_sizes.is_empty()) {
        chart.notes.push("The fits leave out the sizes at which a limit cut any run.".to_owned());
    }
    if chart.growth.iter().any(|growth| !growth.failing_sizes.is_empty()) {
        chart.notes.push("The fits leave out the sizes at which too many runs gave up.".to_owned());
    }
    if chart.growth.iter().any(|growth| growth.fit.is_none()) {
        chart.notes.push("A series with fewer than three usable sizes has no fit.".to_owned());
    }
}

fn fit_note(Growth { name, fit, .. }: &Growth) -> Option<String> {
    let fit = fit.as_ref()?;
    let subject = if name.is_empty() { "The fit".to_owned() } else { format!("The fit for {name}") };
    let caveat = if fit.miss.is_some() { ", but fits badly" } else { "" };
    Some(format!("{subject} grows as {}{caveat}.", formula(fit)))
}

fn formula(fit: &Fit) -> String {
    match fit.model {
        Model::Power => format!("n^{:.2}", fit.rate.value).replace('-', "−"),
        Model::Exponential => format!("{}^n", fit.show(fit.rate.value)),
    }
}
