//! Figures. A kind turns runs into marks; one renderer lays out and draws every kind.

mod automatic;
mod axis;
mod canvas;
mod chart;
mod kinds;
mod layout;
mod raster;
mod render;
mod slices;
mod theme;

pub use raster::png;

use crate::analysis::Study;

pub struct Figure {
    pub name: String,
    pub title: String,
    pub svg: String,
}

/// The figures that the experiment asks for, or a few that suit its grid.
pub fn figures(study: &Study) -> Vec<Figure> {
    let specs = if study.experiment.plots.is_empty() {
        automatic::choose(study)
    } else {
        study.experiment.plots.clone()
    };
    let draw = |spec| {
        let chart = kinds::chart(&spec, study);
        Figure { svg: render::svg(&chart, spec.width, spec.height), title: chart.title, name: spec.name }
    };
    specs.into_iter().map(draw).collect()
}
