//! Which external programs are right, and how the others go wrong. These are counts, and need no test.

use indexmap::IndexMap;

use crate::analysis::{Sample, factors, those};
use crate::rows::Row;
use crate::search::key::SETTING;
use crate::search::{Counter, Status};
use crate::support::order::Arrange;

pub struct Grade<'c, 'a> {
    /// The program's settings, one for each problem.
    pub samples: Vec<&'c Sample<'a>>,
    /// The commonest is first.
    pub faults: Vec<Fault>,
}

pub struct Fault {
    pub kind: FaultKind,
    pub count: u64,
    /// The board sizes at which it occurs, and all the runs at those.
    pub sizes: Vec<usize>,
    pub runs: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FaultKind {
    Conflicts,
    GivesUp,
    Timeout,
    NodeLimit,
    Error,
}

impl FaultKind {
    fn of(row: &Row) -> Option<Self> {
        match row.status {
            Status::Solved | Status::NoSolution => None,
            Status::Failed if row.counts[Counter::CONFLICTS].is_some_and(|count| count > 0) => {
                Some(Self::Conflicts)
            }
            Status::Failed => Some(Self::GivesUp),
            Status::Timeout => Some(Self::Timeout),
            Status::NodeLimit => Some(Self::NodeLimit),
            Status::Error => Some(Self::Error),
        }
    }
}

/// There are none unless the experiment runs external programs, each in just one way.
pub fn find<'c, 'a>(samples: &[&'c Sample<'a>]) -> Vec<Grade<'c, 'a>> {
    let external = those(samples, |sample| sample.runs_a_solver());
    let programs = factors::by(&external, &SETTING);
    let commands: indexmap::IndexSet<_> =
        external.iter().map(|sample| (&sample.entry.label, sample.entry.program())).collect();
    if programs.len() > commands.len() {
        return Vec::new();
    }
    programs.into_values().map(|samples| Grade { faults: faults(&samples), samples }).collect()
}

fn faults(samples: &[&Sample]) -> Vec<Fault> {
    let mut faults: IndexMap<FaultKind, Fault> = IndexMap::new();
    for sample in samples {
        let n = sample.entry.setting.n;
        for kind in sample.rows().filter_map(|row| FaultKind::of(&row)) {
            let fault = faults.entry(kind).or_insert(Fault { kind, count: 0, sizes: Vec::new(), runs: 0 });
            fault.count += 1;
            if !fault.sizes.contains(&n) {
                fault.sizes.push(n);
                fault.runs += sample.summary.runs;
            }
        }
    }
    let mut faults: Vec<Fault> = faults.into_values().collect();
    faults.arrange_by_key(|fault| std::cmp::Reverse(fault.count));
    faults
}
