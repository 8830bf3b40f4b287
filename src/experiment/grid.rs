//! Reads `[[grid]]` tables: their cases, algorithms, axes and exclusions.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::fields::{Field, Fields};
use super::import::IMPORT;
use super::instance_files::{InstanceFile, Sets};
use super::keys::{CONTROLS, GridKeys, RECORD, STRUCTURE, TUNE};
use super::product::{Axis, Entries, Product};
use super::record::Recording;
use super::solver;
use super::source::Diagnostic;
use super::tune::read::TuneTable;
use super::values::values;
use super::{Entry, Filter, limits, namesakes};
use crate::external::COMMAND;
use crate::external::options::is_option;
use crate::search::instances::{self, BLOCKED, INSTANCE, INSTANCE_HASH};
use crate::search::key::{self, Key};
use crate::search::{Algorithm, Parameter, Registry, Setting};
use crate::support::names;
use crate::support::numbers::grouped;
use crate::support::order::Arrange;

/// The keys that may stand at the top of the file, as defaults.
const DEFAULTS: [&str; 4] = ["n", "repetitions", "max_nodes", "timeout"];

pub fn expand(top: &Fields, registry: &Registry, folder: &Path) -> Result<Entries, Diagnostic> {
    let grids = top.tables("grid")?;
    if grids.is_empty() && top.tables(IMPORT)?.is_empty() {
        return Err(top.blame(
            "the file has no [[grid]]\nadd one, with at least `algorithm` and `n`; `nqbench init` has \
             examples",
        ));
    }
    // Everything is sized before anything is built, so that a huge grid is refused at once.
    let mut size = Size::default();
    let mut sets = Sets::new(folder);
    let products: Vec<Vec<Product>> = grids
        .iter()
        .map(|grid| products_of(grid, top, registry, &mut size, &mut sets))
        .collect::<Result<_, _>>()?;
    let (mut entries, mut excluded_values) = (Entries::default(), 0);
    for (grid, products) in grids.iter().zip(&products) {
        let exclusions = exclusions(grid, products, registry, &mut excluded_values)?;
        let mut kept = 0;
        let mut tuned = 0;
        for product in products {
            let added = product.add_to(&mut entries, &exclusions)?;
            kept += added.settings;
            tuned += added.tuned;
        }
        if kept > 0
            && tuned == 0
            && let Some(tune) = products.iter().find_map(|product| product.tune.as_ref())
        {
            return Err(tune.table.blame_key("none of these parameters matters with this grid's choices\ntune others, or change the choices; `nqbench algorithms` says what each needs"));
        }
        if let (0, Some(exclude)) = (kept, grid.get("exclude")) {
            return Err(exclude
                .blame_key("`exclude` drops every setting of this grid\nnarrow it, or remove the grid"));
        }
    }
    namesakes::keep_apart(entries.iter_mut().collect(), products.iter().flatten().collect());
    Ok(entries)
}

/// Adds a remedy to an unknown top-level key that belongs in a grid.
pub fn with_placement_hint(mut diagnostic: Diagnostic, source: &str, registry: &Registry) -> Diagnostic {
    let key = source.get(diagnostic.span.clone()).unwrap_or_default();
    if STRUCTURE.iter().chain(&CONTROLS).any(|control| names::same(control, key))
        || registry.iter().any(|known| known.parameter(key).is_some())
    {
        let place = if key == TUNE { "under a [[grid]], as [grid.tune]" } else { "under a [[grid]] line" };
        diagnostic.message += &format!("\n`{key}` belongs {place}");
    }
    diagnostic
}

fn products_of<'a>(
    grid: &Fields<'a>,
    top: &Fields<'a>,
    registry: &Registry,
    size: &mut Size,
    sets: &mut Sets,
) -> Result<Vec<Product<'a>>, Diagnostic> {
    let mut cases = grid.tables("cases")?;
    match grid.get("cases") {
        Some(field) if cases.is_empty() => {
            return Err(field.blame("the list of cases is empty\nadd a case, or remove the key"));
        }
        Some(_) => {}
        None => cases.push(Fields { all: Vec::new(), span: grid.span.clone() }),
    }
    let mut products = Vec::new();
    for case in &cases {
        let fields = merged(grid, case, top)?;
        let algorithms = algorithms_of(&fields, registry)?;
        allow_only_keys_of(&algorithms, case)?;
        let keys = Rc::new(GridKeys::new(fields, algorithms)?);
        let files = instance_files(&keys, grid.get("n").or(case.get("n")), sets)?;
        for &algorithm in &keys.algorithms {
            let product = Product {
                algorithm,
                axes: axes(algorithm, &keys)?,
                tune: TuneTable::read(algorithm, &keys)?,
                recording: Recording::read(algorithm, &keys)?,
                grid: keys.clone(),
                files: files.clone(),
            };
            size.add(&product).map_err(|message| grid.blame(message))?;
            products.push(product);
        }
    }
    allow_only_keys_of(&products.iter().map(|product| product.algorithm).collect(), grid)?;
    Ok(products)
}

#[derive(Default)]
struct Size {
    settings: u64,
    with_files: u64,
}

impl Size {
    fn add(&mut self, product: &Product) -> Result<(), String> {
        self.settings = self.settings.saturating_add(product.size());
        let with_files = product.size().saturating_mul(product.files.len().max(1) as u64);
        self.with_files = self.with_files.saturating_add(with_files);
        let most = if self.settings > limits::SETTINGS {
            format!("{} settings", grouped(limits::SETTINGS))
        } else if self.with_files > limits::SETTINGS_WITH_FILES {
            format!("{} settings, with one for each instance file", grouped(limits::SETTINGS_WITH_FILES))
        } else {
            return Ok(());
        };
        Err(format!("the grids have more than {most}\nvary fewer keys at once, or split the experiment"))
    }
}

/// The files that a grid names. Its own `sizes`, if it has any, pick among them.
fn instance_files(
    grid: &GridKeys,
    sizes: Option<&Field>,
    sets: &mut Sets,
) -> Result<Rc<[Arc<InstanceFile>]>, Diagnostic> {
    let Some(field) = grid.files() else { return Ok(Rc::new([])) };
    if let Some(tune) = grid.control(TUNE) {
        return Err(tune.blame_key(
            "a tuning cannot be judged on the files that it has seen\ntune on generated instances, and give this grid the winner's values",
        ));
    }
    let mut files = Vec::new();
    for pattern in values(field)? {
        files.extend_from_slice(sets.files(&pattern.text).map_err(|message| pattern.blame(message))?);
    }
    let Some(sizes) = sizes else { return Ok(files.into()) };
    let mut picked = Vec::new();
    for size in values(sizes)? {
        let n = size.read(Setting::parse_n)?;
        if !files.iter().any(|file| file.instance.n == n) {
            return Err(size.blame(format!("no instance file has n = {n}\nremove that size")));
        }
        picked.extend(files.iter().filter(|file| file.instance.n == n).cloned());
    }
    Ok(picked.into())
}

/// A grid's fields with those of one case, and the file's defaults for what neither has.
fn merged<'a>(grid: &Fields<'a>, case: &Fields<'a>, top: &Fields<'a>) -> Result<Fields<'a>, Diagnostic> {
    let mut fields = grid.clone();
    for field in &case.all {
        if field.is("exclude") || grid.get(field.key).is_some() {
            return Err(field.blame_key(format!(
                "`{}` cannot stand in this case\ngive a key either to the grid or to its cases",
                field.key
            )));
        }
        fields.all.push(field.clone());
    }
    let defaults: Vec<&Field> =
        DEFAULTS.iter().filter(|key| fields.get(key).is_none()).filter_map(|key| top.get(key)).collect();
    fields.all.extend(defaults.into_iter().cloned());
    Ok(fields)
}

fn algorithms_of(fields: &Fields, registry: &Registry) -> Result<IndexSet<&'static Algorithm>, Diagnostic> {
    let Some(field) = fields.get("algorithm") else {
        allow_only_keys_of(&registry.iter().filter(|known| !known.takes_any_key).collect(), fields)?;
        return Err(fields.blame("this grid has no `algorithm`\nadd one; `nqbench algorithms` lists them"));
    };
    values(field)?.iter().map(|name| name.read(|name| registry.find(name))).collect()
}

fn allow_only_keys_of(algorithms: &IndexSet<&'static Algorithm>, fields: &Fields) -> Result<(), Diagnostic> {
    if algorithms.iter().any(|algorithm| algorithm.takes_any_key) {
        return Ok(());
    }
    let parameters =
        algorithms.iter().flat_map(|algorithm| algorithm.settable()).map(|parameter| parameter.name);
    let allowed: IndexSet<&str> =
        ["n"].into_iter().chain(parameters).chain(STRUCTURE).chain(CONTROLS).collect();
    let is_stray = |field: &&Field| {
        instances::parameter(field.key).is_some() && !allowed.iter().any(|key| field.is(key))
    };
    if let Some(field) = fields.all.iter().find(is_stray)
        && let Some(algorithm) = algorithms.iter().find(|algorithm| !algorithm.has_built_in(&BLOCKED))
    {
        return Err(field.blame_key(refusal_of_instances(algorithm)));
    }
    fields.allow_only(&Vec::from_iter(allowed), "key")
}

fn axes<'a>(algorithm: &Algorithm, grid: &GridKeys<'a>) -> Result<Vec<Axis<'a>>, Diagnostic> {
    let mut axes: Vec<Axis> = Vec::new();
    for field in grid.fields.all.iter().filter(|field| grid.is_axis(field)) {
        let instance_key = grid.instance_key(field.key);
        if instance_key.is_some_and(|key| !algorithm.takes_any_key && !algorithm.has_built_in(key)) {
            return Err(field.blame_key(refusal_of_instances(algorithm)));
        }
        // These come from each file.
        if grid.files().is_some() && ["n", INSTANCE.name].iter().any(|key| field.is(key)) {
            continue;
        }
        let name = match instance_key.or(grid.parameter(algorithm, field.key)) {
            Some(parameter) => parameter.name.to_owned(),
            None if field.is("n") => "n".to_owned(),
            None if algorithm.takes_any_key && grid.is_undeclared(field.key) => {
                solver::own_key(field, &grid.placeholders)?
            }
            None => continue,
        };
        let values = match name.as_str() {
            name if name == COMMAND.name => vec![solver::command(field)?],
            name if algorithm.takes_any_key && is_option(name, &grid.placeholders) => {
                vec![solver::option(name, field)?]
            }
            _ => values(field)?,
        };
        if let Some(twin) = axes.iter().find(|axis| axis.name == name) {
            let problem = format!("`{}` and `{}` are the same key", twin.field.key, field.key);
            return Err(field.blame_key(format!("{problem}\nkeep one spelling")));
        }
        axes.push(Axis { name, field: field.clone(), values });
    }
    if algorithm.takes_any_key
        && let Some(field) = grid.control(RECORD)
        && let Some(value) = solver::recorded(field)?
    {
        axes.push(Axis { name: RECORD.to_owned(), field: field.clone(), values: vec![value] });
    }
    axes.arrange_by_key(|axis| axis.name != "n");
    Ok(axes)
}

fn refusal_of_instances(algorithm: &Algorithm) -> String {
    format!(
        "{} takes only plain boards\non instances, use a complete search, min_conflicts, annealing or genetic",
        algorithm.name
    )
}

fn exclusions(
    grid: &Fields,
    products: &[Product],
    registry: &Registry,
    total_values: &mut usize,
) -> Result<Vec<Filter>, Diagnostic> {
    let tables = grid.tables("exclude")?;
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let mut samples: IndexMap<&Algorithm, Entry> = IndexMap::new();
    let mut keys: IndexSet<Key> = IndexSet::from([key::ALGORITHM.clone(), key::N.clone()]);
    for product in products {
        keys.extend(product.algorithm.parameters_and_limits().map(Parameter::key));
        keys.extend(product.axes.iter().map(|axis| Key::undeclared(&axis.name)));
        keys.extend(product.tune.iter().flat_map(TuneTable::keys).cloned());
        samples.insert(product.algorithm, product.entry(&product.choice(0), product.files.first())?);
    }
    // A setting must keep all the files of its set, because it is compared with others file by file.
    let has_files = products.iter().any(|product| !product.files.is_empty());
    keys.retain(|key| !has_files || ![INSTANCE.name, INSTANCE_HASH.name].contains(&key.name()));
    let keys = Vec::from_iter(keys);
    let mut filters = Vec::new();
    for table in &tables {
        if table.all.is_empty() {
            return Err(
                table.blame("an empty table would exclude everything\nname a key in it, or remove it")
            );
        }
        let mut filter = Filter::default();
        for field in &table.all {
            let key = names::find(&keys, field.key)
                .ok_or_else(|| field.blame_key(names::unknown("key", field.key, &keys)))?;
            for value in values(field)? {
                *total_values += 1;
                if *total_values > limits::EXCLUDED_VALUES || filters.len() >= limits::EXCLUSIONS {
                    return Err(value
                        .blame("`exclude` is too long\nsplit the grid into smaller ones, or use `cases`"));
                }
                if *key == key::ALGORITHM {
                    value.read(|name| registry.find(name))?;
                }
                value.read(|text| filter.allow(key, text, samples.values()))?;
            }
        }
        filters.push(filter);
    }
    Ok(filters)
}
