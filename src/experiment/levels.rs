//! The `[levels]` table: what figures and tables call a factor and its values, their order and their colours.

use indexmap::IndexMap;

use super::fields::{Field, Fields};
use super::filter::level_of;
use super::source::Diagnostic;
use super::values::values;
use super::{Entry, joint_factor};
use crate::search::key::SETTING;
use crate::search::{Key, Name, NamePart, Value};
use crate::support::names::joined;
use crate::support::order::Arrange;

pub type Colour = [u8; 3];

/// Okabe and Ito's palette for colour-blind readers, with a wine red for its faint yellow.
pub const PALETTE: [(&str, Colour); 8] = [
    ("blue", [0x00, 0x72, 0xb2]),
    ("orange", [0xe6, 0x9f, 0x00]),
    ("green", [0x00, 0x9e, 0x73]),
    ("red", [0xd5, 0x5e, 0x00]),
    ("pink", [0xcc, 0x79, 0xa7]),
    ("sky", [0x56, 0xb4, 0xe9]),
    ("wine", [0x88, 0x22, 0x55]),
    ("grey", [0x44, 0x44, 0x44]),
];

#[derive(Clone, Default)]
pub struct Levels(IndexMap<Key, OfFactor>);

#[derive(Clone, Default)]
struct OfFactor {
    title: Option<String>,
    /// The values are all as text.
    order: Vec<String>,
    names: IndexMap<String, String>,
    colours: IndexMap<String, Colour>,
}

impl Levels {
    pub(super) fn read(top: &Fields, entries: &[Entry]) -> Result<Self, Diagnostic> {
        let mut levels = Self::default();
        let Some(table) = top.get("levels") else { return Ok(levels) };
        for field in &table.table()?.all {
            let key = joint_factor(&[field.key], entries).map_err(|message| field.blame_key(message))?;
            if key == SETTING {
                return Err(field
                    .blame_key("a setting is named by its values\nname those, or give its grid a `label`"));
            }
            let of_factor = OfFactor::read(&field.table()?, &key, entries)?;
            levels.0.insert(key, of_factor);
        }
        Ok(levels)
    }

    /// What to call the factor itself.
    pub fn title(&self, factor: &Key) -> String {
        let title = |key: &Key| self.own_title(key).unwrap_or(key).to_owned();
        joined(factor.parts().iter().map(title), " × ")
    }

    pub fn own_title(&self, factor: &Key) -> Option<&str> {
        self.0.get(factor)?.title.as_deref()
    }

    pub fn name(&self, factor: &Key, level: &Value) -> String {
        if let Value::Name(name) = level {
            return self.setting_name(name);
        }
        let text = level.to_string();
        self.0.get(factor).and_then(|own| own.names.get(&text)).cloned().unwrap_or(text)
    }

    /// A level where nothing else names its factor, as above a panel or a column.
    pub fn heading(&self, factor: &Key, level: &Value) -> String {
        let name = self.name(factor, level);
        let has_names = self.0.get(factor).is_some_and(|own| !own.names.is_empty());
        let speaks_for_itself =
            factor.is_naming() || (level.number().is_none() && has_names) || name != level.to_string();
        if speaks_for_itself { name } else { format!("{} = {name}", self.title(factor)) }
    }

    /// Renames the parts of a name such as `pmx, population = 50`.
    pub fn setting_name(&self, name: &Name) -> String {
        let renamed = |part: &NamePart| {
            let mut factors = self.0.iter().filter(|(key, _)| part.is_level_of(key));
            let own_name = factors.find_map(|(_, own)| own.names.get(&part.level));
            own_name.cloned().unwrap_or_else(|| part.titled(&self.title(&part.key)))
        };
        joined(name.parts().iter().map(renamed), ", ")
    }

    /// The user's order comes first. Other values keep the order that they have.
    pub fn sort(&self, factor: &Key, levels: &mut [Value]) {
        let place = |key: &Key, own: &OfFactor, level: &Value| {
            let is_meant = |wanted: &String| match level {
                Value::Name(name) => {
                    name.parts().iter().any(|part| part.is_level_of(key) && part.level == *wanted)
                }
                _ => level.to_string() == *wanted,
            };
            own.order.iter().position(is_meant).unwrap_or(own.order.len())
        };
        let keys: Vec<&Key> =
            if *factor == SETTING { self.0.keys().collect() } else { factor.parts().iter().collect() };
        levels.arrange_by_key(|level| {
            Vec::from_iter(keys.iter().filter_map(|&key| Some(place(key, self.0.get(key)?, level))))
        });
    }

    pub fn colour(&self, factor: &Key, level: &str) -> Option<Colour> {
        self.0.get(factor)?.colours.get(level).copied()
    }

    pub fn has_colour(&self, factor: &Key, colour: Colour) -> bool {
        self.0.get(factor).is_some_and(|own| own.colours.values().any(|&given| given == colour))
    }
}

impl OfFactor {
    fn read(table: &Fields, key: &Key, entries: &[Entry]) -> Result<Self, Diagnostic> {
        table.allow_only(&["title", "names", "order", "colours", "colors"], "key")?;
        let mut own = Self { title: table.text("title")?, ..Self::default() };
        for written in table.get("order").map(values).transpose()?.unwrap_or_default() {
            let level = written.read(|text| level_of(key, text, entries))?;
            own.order.push(level.to_string());
        }
        let by_level = |names: &[&str]| -> Result<Vec<(String, Field)>, Diagnostic> {
            let mut found = Vec::new();
            for inner in names.iter().filter_map(|name| table.get(name)) {
                for field in inner.table()?.all {
                    let level = level_of(key, field.key, entries).map_err(|message| {
                        field.blame_key(format!("{message}\nput a value that has a dot or a space in quotes"))
                    })?;
                    found.push((level.to_string(), field));
                }
            }
            Ok(found)
        };
        for (level, field) in by_level(&["names"])? {
            let name = field.text()?;
            if name.trim().is_empty() || own.names.values().any(|other| *other == name) {
                return Err(field
                    .blame("a reader could not tell this value from another\ngive each a name of its own"));
            }
            own.names.insert(level, name);
        }
        for (level, field) in by_level(&["colours", "colors"])? {
            own.colours.insert(level, colour(&field)?);
        }
        Ok(own)
    }
}

fn colour(field: &Field) -> Result<Colour, Diagnostic> {
    let text = field.text()?.to_lowercase().replace("gray", "grey");
    let named =
        PALETTE.iter().chain([&("black", [0; 3])]).find(|(name, _)| *name == text).map(|(_, colour)| *colour);
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()));
    let written = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(|number| {
        let [_, red, green, blue] = number.to_be_bytes();
        [red, green, blue]
    });
    named.or(written).ok_or_else(|| {
        let names = PALETTE.map(|(name, _)| name).join(", ");
        field.blame(format!("this is no colour\nwrite one as \"#0072B2\", or use {names} or black"))
    })
}
