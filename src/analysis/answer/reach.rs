//! How large a board each setting solves, and how its cost grows on the way.

use std::cmp::Reverse;

use crate::analysis::growth::{self, Fit};
use crate::analysis::{Sample, factors};
use crate::experiment::Model;
use crate::experiment::metric::Metric;
use crate::search::Measure;
use crate::search::key::SETTING;
use crate::support::order::Arrange;

const FEWEST_SIZES: usize = 3;
/// Small boards say little about growth, so only the largest sizes are fitted.
const SIZES_FITTED: usize = 4;

pub struct Reach<'c, 'a> {
    /// The setting at each of its sizes, in ascending order.
    pub samples: Vec<&'c Sample<'a>>,
    /// The largest at which it solves more than half of its runs.
    pub furthest: Option<&'c Sample<'a>>,
    /// What its cost is counted in.
    pub unit: Measure,
    pub growth: Option<Fit>,
}

impl Reach<'_, '_> {
    /// Whether it might have gone further.
    pub fn is_at_last_size(&self) -> bool {
        self.furthest.map(|sample| sample.index) == self.samples.last().map(|sample| sample.index)
    }
}

/// The furthest is first. There are none unless the sizes are the subject: a lone setting has several, or
/// the settings are taken to different ones.
pub fn find<'c, 'a>(samples: &[&'c Sample<'a>]) -> Vec<Reach<'c, 'a>> {
    let settings: Vec<Vec<&Sample>> = factors::by(samples, &SETTING).into_values().collect();
    let last_size = |sizes: &Vec<&Sample>| sizes.last().map(|sample| sample.entry.setting.n);
    let have_sizes = settings.iter().all(|sizes| sizes.len() >= FEWEST_SIZES);
    let end_apart = settings.iter().any(|sizes| last_size(sizes) != last_size(&settings[0]));
    let any_solved = samples.iter().any(|sample| sample.summary.success_rate() > 0.5);
    if !have_sizes || !any_solved || (settings.len() > 1 && !end_apart) {
        return Vec::new();
    }
    let mut reaches: Vec<Reach> = settings.into_iter().map(reach_of).collect();
    reaches.arrange_by_key(|reach| Reverse(reach.furthest.map(|sample| sample.entry.setting.n)));
    reaches
}

fn reach_of<'c, 'a>(samples: Vec<&'c Sample<'a>>) -> Reach<'c, 'a> {
    let has_nodes = samples.iter().all(|sample| sample.value(Metric::ERT).is_some());
    let unit = if has_nodes { Measure::NODES } else { Measure::DURATION };
    let solving = samples.iter().rposition(|sample| sample.summary.success_rate() > 0.5);
    Reach {
        furthest: solving.map(|place| samples[place]),
        growth: solving.and_then(|last| growth_of(&samples[..=last], Metric::Ert(unit))),
        unit,
        samples,
    }
}

/// The model that fits the largest sizes best, if either fits them and the cost changes significantly.
fn growth_of(samples: &[&Sample], metric: Metric) -> Option<Fit> {
    let usable =
        samples.chunks(1).filter(|pool| !growth::is_cut(pool) && !growth::fails_too_often(pool, metric));
    let pools: Vec<(f64, &[&Sample])> = usable.map(|pool| (pool[0].entry.setting.n as f64, pool)).collect();
    let largest = &pools[pools.len().saturating_sub(SIZES_FITTED)..];
    let fits =
        [Model::Power, Model::Exponential].into_iter().filter_map(|model| Fit::of(largest, metric, model));
    let best =
        fits.filter(|fit| fit.miss.is_none()).min_by(|a, b| a.largest_gap.total_cmp(&b.largest_gap))?;
    let flat = if best.model == Model::Power { 0.0 } else { 1.0 };
    let may_be_flat = best.rate.interval.is_some_and(|(low, high)| (low..=high).contains(&flat));
    (!may_be_flat).then_some(best)
}
