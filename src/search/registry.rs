//! The algorithms that a program knows.

use std::sync::Arc;

use super::{Algorithm, Parameter};
use crate::support::names;

/// It is a value that is passed in, so that a program built on nqbench can know more algorithms.
#[derive(Clone)]
pub struct Registry {
    algorithms: Arc<[&'static Algorithm]>,
    /// What commands call the program that has these algorithms.
    pub program: Arc<str>,
}

impl Registry {
    pub fn new(algorithms: impl IntoIterator<Item = &'static Algorithm>) -> Self {
        Self { algorithms: algorithms.into_iter().collect(), program: "nqbench".into() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static Algorithm> {
        self.algorithms.iter().copied()
    }

    /// The parameters and limits whose names no user can have taken, because they were there first.
    pub fn original_parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        self.iter().flat_map(Algorithm::parameters_and_limits).filter(|parameter| !parameter.is_added_later)
    }

    pub fn get(&self, name: &str) -> Option<&'static Algorithm> {
        self.iter().find(|algorithm| names::same(algorithm.name, name))
    }

    /// Like [`Self::get`], with a message that lists the known names.
    pub fn find(&self, name: &str) -> Result<&'static Algorithm, String> {
        self.get(name).ok_or_else(|| {
            let known: Vec<&str> = self.iter().map(|algorithm| algorithm.name).collect();
            names::unknown("algorithm", name, &known)
        })
    }
}
