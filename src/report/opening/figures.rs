//! A winner's figure and its lead, in words.

use crate::analysis::compare::{Basis, Pair};
use crate::analysis::{Sample, all_solved};
use crate::experiment::metric::Metric;
use crate::report::findings::words::amount;
use crate::search::{Better, Measure, Source};
use crate::support::numbers::{percent, rounded};

/// From this ratio on, a lead is given as a multiple and not in percent.
const LEAST_MULTIPLE: f64 = 2.0;

/// The figures of a winner and of its runner-up.
pub struct Lead {
    pub basis: Basis,
    pub values: [f64; 2],
}

/// What follows "it", as in "it solves 94% of the runs".
pub fn achievement(basis: Basis, value: f64) -> String {
    let figure = amount(basis, value);
    match basis {
        Basis::Solved => format!("solves {figure} of the runs"),
        Basis::Cost(_) if value.is_infinite() => "finds no solution".to_owned(),
        Basis::Cost(_) => format!("needs {figure} per solution"),
        Basis::Mean(Measure::CONFLICTS) => format!("ends with {figure} on average"),
        Basis::Mean(measure) if matches!(measure.source, Source::Count(_)) => {
            format!("has {figure} {} on average", measure.words)
        }
        Basis::Mean(measure) => format!("has a mean {} of {figure}", measure.words),
        Basis::Wins(measure) => {
            format!("wins {figure} of the comparisons (by success, then by {})", measure.best_words())
        }
    }
}

/// The same for a setting's own runs.
pub fn achievement_of(sample: &Sample, basis: Basis) -> Option<String> {
    let shown = if let Basis::Wins(measure) = basis { Basis::Mean(measure) } else { basis };
    Some(achievement(shown, sample.value(basis.metric())?))
}

impl Lead {
    pub fn of(pair: &Pair) -> Self {
        Self { basis: pair.basis, values: pair.values }
    }

    /// Means say more than a share of wins, where both settings always solve and the means agree with the wins.
    pub fn of_settings(pair: &Pair, samples: [&Sample; 2]) -> Self {
        if let Basis::Wins(measure) = pair.basis
            && all_solved(&samples)
            && let [Some(ours), Some(theirs)] = samples.map(|sample| sample.value(Metric::mean(measure)))
            && Basis::Mean(measure).better_first(ours, theirs).is_lt()
        {
            return Self { basis: Basis::Mean(measure), values: [ours, theirs] };
        }
        Self::of(pair)
    }

    /// `solves 94% of the runs, 6 points more than tabu`.
    pub fn over(&self, rival: &str) -> String {
        let achievement = achievement(self.basis, self.values[0]);
        match self.basis {
            Basis::Wins(_) => format!("{achievement} against {rival}"),
            _ if self.values[1].is_infinite() => format!("{achievement}, while {rival} finds none"),
            _ if self.basis.uses_time() => format!("{achievement}, {} than {rival}", self.in_brief()),
            _ => format!("{achievement}, {} than {rival}", self.gap()),
        }
    }

    /// For a table. It names the criterion that decided.
    pub fn in_brief(&self) -> String {
        match self.basis {
            Basis::Solved => format!("solves {}", self.gap()),
            Basis::Wins(_) => format!("wins {}% of the comparisons", percent(self.values[0])),
            _ if self.values[1].is_infinite() => "the other never solves".to_owned(),
            Basis::Cost(measure) | Basis::Mean(measure) => match measure.source {
                Source::Duration => match self.multiple() {
                    Some(multiple) => format!("{multiple} faster"),
                    None => format!("{} time", self.gap()),
                },
                Source::Count(_) => format!("{} {}", self.gap(), measure.name),
                _ => format!("{} {}", self.gap(), measure.words),
            },
        }
    }

    /// The runner-up's figure over the winner's, where that means more than their difference.
    fn ratio(&self) -> Option<f64> {
        let [ours, theirs] = self.values;
        let measure = self.basis.measure()?;
        (measure.better == Better::Lower && measure != Measure::CONFLICTS && ours > 0.0)
            .then_some(theirs / ours)
    }

    fn multiple(&self) -> Option<String> {
        match self.ratio()? {
            ratio @ LEAST_MULTIPLE..10.0 => Some(format!("{ratio:.1}×")),
            ratio @ 10.0.. => Some(format!("{}×", rounded(ratio.round()))),
            _ => None,
        }
    }

    /// `6 points more`, `3.7× fewer`, `12% less`.
    fn gap(&self) -> String {
        let [ours, theirs] = self.values;
        let Some(measure) = self.basis.measure() else {
            return format!("{} points more", percent(ours - theirs));
        };
        let direction = match (measure.better, measure.source) {
            (Better::Higher, Source::Count(_)) => "more",
            (Better::Higher, _) => "higher",
            (_, Source::Count(_)) => "fewer",
            _ => "less",
        };
        let size = match self.ratio() {
            Some(ratio) => self.multiple().unwrap_or_else(|| format!("{}%", percent(1.0 - 1.0 / ratio))),
            None => measure.unit.amount((theirs - ours).abs()),
        };
        format!("{size} {direction}")
    }
}
