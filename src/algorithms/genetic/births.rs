//! How the fittest child of a generation came about, for the viewer.

use std::collections::VecDeque;

use super::genes::Gene;
use crate::search::Birth;

/// It exists only while a run is filmed.
#[derive(Default)]
pub struct Births {
    /// The children that have been made but not yet scored, the oldest first.
    pub unscored: VecDeque<Birth>,
    /// The earliest of the generation's fittest children, with its conflicts.
    pub fittest: Option<(u32, Birth)>,
}

pub fn columns(genes: &[Gene]) -> Vec<u32> {
    genes.iter().copied().map(u32::from).collect()
}

impl Births {
    pub fn score(&mut self, child: &[Gene], conflicts: u32) {
        let Some(birth) = self.unscored.pop_front() else { return };
        if self.fittest.as_ref().is_none_or(|(fewest, _)| conflicts < *fewest) {
            self.fittest = Some((conflicts, Birth { child: columns(child), ..birth }));
        }
    }
}

/// What the viewer says of a fittest board that came about in this way.
pub fn caption(birth: &Birth) -> &'static str {
    let equals_parent = birth.parents.each_ref().map(|parent| *parent == birth.child);
    match (birth.crossed.is_some(), equals_parent) {
        (true, [true, true]) => "The fittest board is a child of two equal parents, and equal to them",
        (true, [false, false]) => "The fittest board is a child of two parents",
        (true, _) => "The fittest board is a child of two parents, but equal to one of them",
        (false, [true, _]) => "The fittest board is an unchanged copy of a parent",
        (false, _) => "The fittest board is a changed copy of a parent",
    }
}
