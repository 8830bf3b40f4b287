//! The keys that say how a figure looks: its style, its size, and the titles and limits of its axes.

use super::fields::{Field, Fields};
use super::limits;
use super::source::Diagnostic;
use crate::search::{Unit, choices};

choices! {
    pub enum Style { Screen = "screen", Paper = "paper" }
}

/// Each unit of length, in pixels. A point is TeX's.
const UNITS: [(&str, f64); 4] =
    [("cm", 96.0 / 2.54), ("mm", 96.0 / 25.4), ("in", 96.0), ("pt", 96.0 / 72.27)];
const CENTIMETRES: std::ops::RangeInclusive<f64> = 3.0..=100.0;

/// What the file says for all figures, or a plot for itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub is_for_paper: bool,
    /// These are in pixels, of which 96 make an inch.
    pub width: Option<f64>,
    pub height: Option<f64>,
}

impl Look {
    pub fn of_file(top: &Fields) -> Result<Self, Diagnostic> {
        if let Some(field) =
            top.get("width").filter(|field| !field.text().is_ok_and(|text| length(&text).is_some()))
        {
            return Err(field.blame_key("at the top of the file, `width` is that of the figures, such as \"8.5cm\"\nthe beam's `width` belongs under a [[grid]] line"));
        }
        Self::default().overridden_by(top)
    }

    pub fn overridden_by(self, table: &Fields) -> Result<Self, Diagnostic> {
        let is_for_paper =
            table.choice("style")?.map_or(self.is_for_paper, |style: Style| style == Style::Paper);
        let sides = match (table.get("size"), [table.get("width"), table.get("height")]) {
            (None, sides) => sides.map(Option::<&Field>::cloned),
            (Some(size), [None, None]) if size.items().len() == 2 => {
                [0, 1].map(|side| Some(size.items()[side].clone()))
            }
            (Some(size), _) => {
                return Err(size.blame("a figure's size is a width and a height, given once\nfor example size = [900, 450] in pixels, or size = [\"8.5cm\", \"6cm\"]"));
            }
        };
        let [width, height] = sides.map(|field| field.as_ref().map(side).transpose());
        // A width for the file's style would not suit a plot that has the other.
        let inherited = if is_for_paper == self.is_for_paper { self.width } else { None };
        Ok(Self { is_for_paper, width: width?.or(inherited), height: height? })
    }
}

/// A length with its unit, in pixels.
fn length(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let text = text.trim_end_matches("ches").trim_end_matches("ch");
    UNITS
        .iter()
        .find_map(|(unit, pixels)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * pixels))
}

fn side(field: &Field) -> Result<f64, Diagnostic> {
    let Some(pixels) = length(&field.text()?) else {
        let with_units = |refusal: Diagnostic| {
            field.blame(refusal.message + ", in pixels, or a length such as \"8.5cm\" or \"3.3in\"")
        };
        return field.integer(limits::FIGURE_PIXELS).map(|pixels| pixels as f64).map_err(with_units);
    };
    if !CENTIMETRES.contains(&(pixels / UNITS[0].1)) {
        return Err(field.blame(format!(
            "a figure cannot be that size\ngive a length from {} to {} cm",
            CENTIMETRES.start(),
            CENTIMETRES.end()
        )));
    }
    Ok(pixels)
}

/// What a plot says of one axis.
#[derive(Clone, Debug, Default)]
pub struct AxisSpec {
    pub title: Option<String>,
    /// `None` lets the data decide.
    pub is_log: Option<bool>,
    /// They are in the unit of the data: a share from 0 to 1, a count or microseconds.
    pub limits: Option<[f64; 2]>,
}

impl AxisSpec {
    /// `keys` are those for the title, the scale and the limits. An axis of names has no `unit`.
    pub fn read(table: &Fields, keys: [&'static str; 3], unit: Option<Unit>) -> Result<Self, Diagnostic> {
        let [title, log, limits] = keys;
        let mut axis = Self { title: table.text(title)?, is_log: table.flag(log)?, limits: None };
        let Some(field) = table.get(limits) else { return Ok(axis) };
        let Some(unit) = unit else {
            return Err(
                field.blame_key("this axis holds names, so it has no limits\nchoose its values with `where`")
            );
        };
        let ends: Vec<f64> = field.items().iter().map(|end| limit(end, unit)).collect::<Result<_, _>>()?;
        let (&[low, high], true) = (&ends[..], ends.is_sorted_by(|a, b| a < b)) else {
            return Err(field.blame(format!(
                "`{limits}` takes the low end and then the high one\nfor example {limits} = [0, 100]"
            )));
        };
        if unit == Unit::Share && high == 0.01 {
            return Err(field.blame("the limits of a rate are in percent\nwrite [0, 100] for the whole range, or [0, 1.01] if you mean 1%"));
        }
        if low <= 0.0 && *axis.is_log.get_or_insert(false) {
            return Err(field.blame(format!(
                "a logarithmic axis must start above 0\nraise the low end, or remove `{log}`"
            )));
        }
        Ok(Self { limits: Some([low, high]), ..axis })
    }
}

fn limit(field: &Field, unit: Unit) -> Result<f64, Diagnostic> {
    let text = field.text()?;
    let number = || text.replace('_', "").parse::<f64>().ok().filter(|number| number.abs() < 1e18);
    let (limit, wanted) = match unit {
        Unit::Plain | Unit::Pairs | Unit::Named(_) => (number(), "a number"),
        Unit::Share => (number().map(|percent| percent / 100.0), "a number, in percent"),
        Unit::Microseconds => {
            let time = humantime::parse_duration(&text).ok().map(|time| time.as_secs_f64() * 1e6);
            (time.or(number().filter(|&zero| zero == 0.0)), "a time with its unit, such as \"5ms\"")
        }
    };
    limit.ok_or_else(|| field.blame(format!("this cannot be an end of the axis\ngive {wanted}")))
}
