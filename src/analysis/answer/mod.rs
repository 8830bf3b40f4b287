//! What a study answers, as claims with their evidence. The report's opening only puts them into words.

mod best;
mod effects;
mod grades;
mod reach;

pub use self::best::{Best, BestSettings};
pub use self::effects::{Effect, Shape};
pub use self::grades::{Fault, FaultKind, Grade};
pub use self::reach::Reach;
use super::compare::{self, Basis, Comparison, Criterion, Query, Verdict};
use super::{Sample, all_solved, factors, none_solved, without_baselines};

/// What the experiment is about, as far as its grid shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// Whether external programs are right.
    Programs,
    /// How far each search gets.
    Scaling,
    /// What the parameters of one grid do.
    Parameters,
    /// Which of some unlike settings is best.
    Settings,
}

pub struct Answer<'c, 'a> {
    pub question: Question,
    pub criterion: Criterion,
    pub has_solved_run: bool,
    /// One for each problem in which a setting can be ranked.
    pub leaders: Vec<BestSettings<'c, 'a>>,
    /// The best over all problems, where some of them have a tie.
    pub overall: Option<&'c Sample<'a>>,
    /// The problem that the effects and the baseline are about: the largest of those with the most settings.
    pub focus: Option<&'c Comparison<'c, 'a>>,
    pub effects: Vec<Effect<'c>>,
    pub baseline: Option<AgainstBaseline<'c, 'a>>,
    pub grades: Vec<Grade<'c, 'a>>,
    pub reaches: Vec<Reach<'c, 'a>>,
    pub comparisons: &'c [Comparison<'c, 'a>],
}

/// How many of the other settings differ significantly from the baseline.
pub struct AgainstBaseline<'c, 'a> {
    pub baseline: &'c Sample<'a>,
    pub basis: Basis,
    pub better: usize,
    pub worse: usize,
    pub others: usize,
}

/// The comparisons that an answer rests on.
pub fn comparisons<'s, 'a>(samples: &[&'s Sample<'a>], criterion: Criterion) -> Vec<Comparison<'s, 'a>> {
    compare::compare(samples, Query { criterion, seeks_best: true, by: None })
}

impl<'c, 'a> Answer<'c, 'a> {
    /// `all` are the settings that the comparisons were made from.
    pub fn new(all: &[&'c Sample<'a>], comparisons: &'c [Comparison<'c, 'a>], criterion: Criterion) -> Self {
        let samples: Vec<&Sample> = comparisons.iter().flat_map(|found| found.samples.clone()).collect();
        let in_order: Vec<&Sample> = compare::by_problem(all, None).into_values().flatten().collect();
        let focus = comparisons.iter().max_by_key(|comparison| comparison.samples.len());
        let effects = focus.map_or(Vec::new(), |focus| effects::find(focus, comparisons));
        // On instances, a claim of no solution cannot be graded, and n is not what makes a board hard.
        let is_plain = comparisons.iter().all(|comparison| comparison.problem.instances.is_none());
        let grades =
            if is_plain && criterion == Criterion::Success { grades::find(&in_order) } else { Vec::new() };
        let reaches =
            if is_plain && criterion.measure().is_none() { reach::find(&samples) } else { Vec::new() };
        let question = if !grades.is_empty() {
            Question::Programs
        } else if !reaches.is_empty() {
            Question::Scaling
        } else if focus.is_some_and(|focus| is_about_parameters(focus, &effects)) {
            Question::Parameters
        } else {
            Question::Settings
        };
        let leaders: Vec<BestSettings> = comparisons.iter().filter_map(BestSettings::of).collect();
        let is_open = question == Question::Settings && leaders.iter().any(BestSettings::is_tie);
        Self {
            overall: if is_open { best::overall(&samples, criterion) } else { None },
            question,
            criterion,
            has_solved_run: !none_solved(all),
            leaders,
            baseline: focus.and_then(AgainstBaseline::of),
            focus,
            effects,
            grades,
            reaches,
            comparisons,
        }
    }
}

/// With one factor, its values are the settings, and only a trend or a peak says more than who is best.
fn is_about_parameters(focus: &Comparison, effects: &[Effect]) -> bool {
    let contenders = without_baselines(&focus.samples);
    let varied = factors::varied(&contenders);
    let all_have = |key| contenders.iter().all(|sample| factors::level(sample, key).is_some());
    let says_more = match effects {
        [] => false,
        [only] => matches!(only.shape, Shape::Trend(_)) || only.peaks_in_the_middle(),
        _ => true,
    };
    says_more && varied.iter().all(all_have)
}

impl<'c, 'a> AgainstBaseline<'c, 'a> {
    fn of(comparison: &'c Comparison<'c, 'a>) -> Option<Self> {
        let all_solved = all_solved(&comparison.samples);
        let ranking =
            comparison.rankings.iter().find(|ranking| !(all_solved && ranking.basis == Basis::Solved))?;
        let &place = ranking.baselines.first()?;
        let count = |wanted| ranking.places.iter().filter(|other| other.to_baselines[0] == wanted).count();
        let others = ranking.places.len() - 1;
        (others > 1).then(|| Self {
            baseline: ranking.places[place].sample,
            basis: ranking.basis,
            better: count(Verdict::Ahead),
            worse: count(Verdict::Behind),
            others,
        })
    }
}
