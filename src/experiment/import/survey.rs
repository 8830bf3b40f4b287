//! A first look at an imported table's cells, for what its header cannot say.

use csv::ByteRecord;
use foldhash::HashMap;

use super::columns::Columns;
use super::groups::{push_setting_cells, too_many_settings};
use super::spec::Spec;
use super::uses::{Use, column_name};
use crate::experiment::limits;
use crate::experiment::table::{DecimalMarks, Numbers, is_blank};
use crate::support::error::Result;
use crate::support::sheet::{self, Sheet};
use crate::support::spelling::{self, Comma};

/// A parameter is taken to have at most this many values, each for at least this many runs.
const MOST_VALUES: usize = 64;
const FEWEST_RUNS: u64 = 3;

/// How one column's values are laid out over the runs of one setting.
#[derive(Clone, Default)]
struct Layout {
    /// Each value with its number of runs, until there are too many.
    counts: Vec<(Vec<u8>, u64)>,
    /// The place there of the last value, and for how many runs in a row it has stood.
    last: usize,
    stretch: u64,
    has_short_stretch: bool,
}

impl Layout {
    fn add(&mut self, cell: &[u8]) {
        if self.counts.len() > MOST_VALUES {
            return;
        }
        let place = self.counts.iter().position(|(value, _)| value == cell).unwrap_or(self.counts.len());
        if place == self.counts.len() {
            self.counts.push((cell.to_owned(), 0));
        }
        self.counts[place].1 += 1;
        if place != self.last {
            self.has_short_stretch |= self.stretch < FEWEST_RUNS;
            self.last = place;
            self.stretch = 0;
        }
        self.stretch += 1;
    }

    fn varies(&self) -> bool {
        self.counts.len() > 1
    }

    fn repeats_few_values(&self) -> bool {
        self.varies() && self.counts.len() <= MOST_VALUES && self.counts.iter().all(|(_, runs)| *runs > 1)
    }

    /// A loop over a parameter's values gives them in blocks, or equally often. Chance hardly does.
    fn is_planned(&self) -> bool {
        let in_blocks = !self.has_short_stretch && self.stretch >= FEWEST_RUNS;
        let first = self.counts[0].1;
        let is_even = first >= FEWEST_RUNS && self.counts.iter().all(|(_, runs)| *runs == first);
        self.varies() && self.counts.len() <= MOST_VALUES && (in_blocks || is_even)
    }
}

/// Says what each unknown column holds, and returns how the table spells its numbers.
pub fn settle(mut sheet: Sheet, columns: &mut Columns, spec: &Spec) -> Result<Numbers> {
    let places = |is_wanted: fn(&Use) -> bool| -> Vec<usize> {
        (0..columns.all.len()).filter(|&place| is_wanted(&columns.all[place].holds)).collect()
    };
    let unknown = places(|holds| matches!(holds, Use::Unknown(_)));
    let numeric = places(Use::may_hold_numbers);
    let mut marks = DecimalMarks::default();
    let mut layouts: HashMap<Vec<u8>, Vec<Layout>> = HashMap::default();
    // For each unknown column, how many more of its cells are numbers than words.
    let mut balances = vec![0i64; unknown.len()];
    let mut record = ByteRecord::new();
    let mut setting = Vec::new();
    while sheet.next(&mut record)? {
        sheet.check_width(&record).map_err(|problem| sheet.error(&record, problem))?;
        let cell = |place: usize| record.get(place).unwrap_or_default();
        for &place in numeric.iter().filter(|&&place| cell(place).iter().any(|byte| b".,".contains(byte))) {
            marks.look_at(&sheet::text(cell(place)));
        }
        push_setting_cells(&record, columns, &mut setting);
        if !layouts.contains_key(&setting) {
            if layouts.len() as u64 == limits::SETTINGS {
                return Err(sheet.error(&record, too_many_settings()));
            }
            layouts.insert(setting.clone(), vec![Layout::default(); unknown.len()]);
        }
        let layouts = layouts.get_mut(&setting).expect("it was just added");
        for ((&place, layout), balance) in unknown.iter().zip(layouts).zip(&mut balances) {
            layout.add(cell(place));
            let text = sheet::text(cell(place));
            if !is_blank(&text) {
                *balance += if looks_like_number(&text) { 1 } else { -1 };
            }
        }
    }

    for (number, &place) in unknown.iter().enumerate() {
        // Words are no measure, so a few that come again and again are likely to name variants.
        let may_be_parameter =
            |layout: &Layout| layout.is_planned() || (balances[number] < 0 && layout.repeats_few_values());
        let is_planned =
            !columns.are_ours && layouts.values().any(|layouts| may_be_parameter(&layouts[number]));
        let varies = layouts.values().any(|layouts| layouts[number].varies());
        let header = columns.all[place].header.clone();
        let name = column_name(&header).ok().filter(|name| !columns.has(&Use::Measure(name.clone())));
        columns.all[place].holds = match (&columns.all[place].holds, name) {
            (Use::Unknown(Some(parameter)), _) if is_planned || !varies => Use::Setting(parameter.clone()),
            _ if is_planned => {
                return Err(spec.error(format!(
                    "the column `{header}` may be a parameter, whose values make separate settings\nsay so with \
                     columns = {{ \"{header}\" = \"parameter\" }}, or call it \"measure\" or \"ignore\""
                )));
            }
            (_, Some(name)) if balances[number] > 0 => Use::Measure(name),
            _ => Use::Unknown(None),
        };
    }
    Ok(marks.numbers_of_runs(sheet.delimiter))
}

/// A date or a list has digits too, but other marks between them.
fn looks_like_number(text: &str) -> bool {
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    is_number(text) || spelling::plain(text, Comma::Decimal).is_ok_and(|plain| is_number(&plain))
}
