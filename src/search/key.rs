//! The names of a setting's columns, each with the part that it plays.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::support::names::joined;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Algorithm,
    /// It says what is to be solved. Settings of different problems are not rivals.
    Problem,
    /// It says how the algorithm goes about it.
    Parameter,
    /// It ends a run from outside.
    Limit,
    /// It says how to talk to another program, and is no property of the search.
    Protocol,
    /// It records which version of a program made the rows. Nobody chooses it.
    Provenance,
    /// It is a name for people, and changes no run.
    Label,
    /// It is no column, but says whether a setting's values were tuned.
    Tuning,
    /// It is no column, but several keys taken as one factor.
    Joint,
}

/// Two keys of the same name are one column, so only the name is compared.
#[derive(Clone, Debug)]
pub struct Key {
    name: Cow<'static, str>,
    pub role: Role,
    parts: Option<Arc<[Key]>>,
}

pub static ALGORITHM: Key = Key::new("algorithm", Role::Algorithm);
pub static N: Key = Key::new("n", Role::Problem);
pub static LABEL: Key = Key::new("label", Role::Label);
/// This is no column. As a factor, it gives each setting a level of its own.
pub static SETTING: Key = Key::new("setting", Role::Label);

/// The column that names the cell whose tuning chose a setting's values.
pub static TUNING_ID: Key = Key::new("tuning_id", Role::Provenance);
pub static TUNING: Key = Key::new("tuning", Role::Tuning);

impl Key {
    pub const fn new(name: &'static str, role: Role) -> Self {
        Self { name: Cow::Borrowed(name), role, parts: None }
    }

    /// A parameter that the user has made up for an external solver.
    pub fn undeclared(name: &str) -> Self {
        Self { name: Cow::Owned(name.to_owned()), role: Role::Parameter, parts: None }
    }

    /// One factor whose levels are the combinations of these keys' levels.
    pub fn joint(parts: Vec<Self>) -> Self {
        if let [only] = &parts[..] {
            return only.clone();
        }
        Self { name: Cow::Owned(joined(&parts, " × ")), role: Role::Joint, parts: Some(parts.into()) }
    }

    /// The keys that a joint factor is made of, or else the key itself.
    pub fn parts(&self) -> &[Self] {
        self.parts.as_deref().unwrap_or(std::slice::from_ref(self))
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.parts().contains(other)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its values are names, which need no `key =` before them.
    pub fn is_naming(&self) -> bool {
        matches!(self.role, Role::Algorithm | Role::Label | Role::Tuning | Role::Joint)
    }

    /// Whether the user chooses its value for an algorithm, as for `n`, `width` or `timeout`.
    pub fn is_chosen(&self) -> bool {
        matches!(self.role, Role::Problem | Role::Parameter | Role::Limit)
    }
}

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        &self.name
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
