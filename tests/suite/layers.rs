//! Each folder of `src/` uses only those below it in the table of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::project_file;

/// Stands for all that the crate's root holds, which a glob or an alias of the root brings into reach.
const EVERYTHING: &str = "*";
/// The one item of the root that any folder may use. It configures property tests.
const TEST_HELPER: &str = "seeded_cases";

/// The root puts the registry together, and the top folder hands it down.
const REGISTRY: &str = "standard_registry";

/// The names in the crate's root that some code refers to. `depth` is how many modules below the root it is.
fn root_names(code: &str, depth: usize) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    scan(code.parse().unwrap(), depth, &mut names);
    names
}

/// Follows every path that starts with `crate` or `super`. Reading tokens skips comments and strings,
/// and reaches into macros.
fn scan(code: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = matches!(&tokens[..index], [.., keyword, _name] if is(keyword, "mod"));
            scan(group.stream(), depth + usize::from(is_module), names);
        } else if is(token, "crate") || is(token, "super") {
            follow(&tokens[index..], depth, names);
        }
    }
}

/// Follows a path from a module at `depth`, and notes the name that it takes from the root, if any.
fn follow(path: &[TokenTree], depth: usize, names: &mut BTreeSet<String>) {
    let Some((first, rest)) = path.split_first() else { return };
    if let TokenTree::Group(group) = first
        && group.delimiter() == Delimiter::Brace
    {
        let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
        for branch in tokens.split(|token| is(token, ",")) {
            follow(branch, depth, names);
        }
        return;
    }
    let depth = match first.to_string().as_str() {
        "crate" => 0,
        "super" => depth - 1,
        "self" => depth,
        name => {
            if depth == 0 {
                names.insert(name.to_owned());
            }
            return;
        }
    };
    match rest {
        [first, second, rest @ ..] if is(first, ":") && is(second, ":") => follow(rest, depth, names),
        [keyword, ..] if is(keyword, "as") && depth == 0 => {
            names.insert(EVERYTHING.to_owned());
        }
        _ => {}
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    token.to_string() == text
}

/// How many modules below the root a file is, given its path from `src/`.
fn depth_of(file: &Path) -> usize {
    let parts = file.components().count();
    if file.ends_with("mod.rs") { parts - 1 } else { parts }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The folders in the architecture's table, from the top down.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(project_file("docs/architecture.md")).unwrap();
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    first_cells.filter(|name| project_file("src").join(name).is_dir()).map(str::to_owned).collect()
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let src = project_file("src");
    let layers = layers();
    let folder_count = entries(&src).filter(|path| path.is_dir()).count();
    assert_eq!(layers.len(), folder_count, "docs/architecture.md must list each folder of src/ once");

    let mut breaches = Vec::new();
    for (index, folder) in layers.iter().enumerate() {
        // All other names are refused, because the root re-exports items of the upper folders.
        let is_allowed = |name: &String| {
            layers[index..].contains(name) || name == TEST_HELPER || (index == 0 && name == REGISTRY)
        };
        for path in rust_files(&src.join(folder)) {
            let code = fs::read_to_string(&path).unwrap();
            let file = path.strip_prefix(&src).unwrap();
            for name in root_names(&code, depth_of(file)) {
                if !is_allowed(&name) {
                    breaches.push(format!("src/{} uses crate::{name}", file.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "a folder may use only those below it, but:\n{}", breaches.join("\n"));
}

#[test]
fn the_scanner_finds_each_way_out_of_a_folder() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("plot/mod.rs", "use crate::a::Item;", &["a"]),
        ("plot/mod.rs", "use crate::{a, b};", &["a", "b"]),
        ("plot/mod.rs", "use crate::{\n a::{self, x::{y, z}},\n {b as x, {c}},\n};", &["a", "b", "c"]),
        ("plot/mod.rs", "use {std::fs, crate::a};", &["a"]),
        ("plot/mod.rs", "fn f(x: crate::a::X) { g!(crate :: b::f(), $crate::c::C) }", &["a", "b", "c"]),
        ("plot/mod.rs", "use super::a;", &["a"]),
        ("plot/chart.rs", "use super::super::a;", &["a"]),
        ("plot/chart.rs", "use self::super::super::{a, b};", &["a", "b"]),
        ("plot/chart.rs", "use super::{x, super::a};", &["a"]),
        ("plot/kinds/mod.rs", "use super::super::a;", &["a"]),
        ("plot/kinds/bar.rs", "use super::super::super::a;", &["a"]),
        ("plot/mod.rs", "mod tests { use super::super::a; } use super::b;", &["a", "b"]),
        ("plot/mod.rs", "use crate::*;", &[EVERYTHING]),
        ("plot/mod.rs", "use crate as root;", &[EVERYTHING]),
        ("plot/mod.rs", "use crate::{self as root};", &[EVERYTHING]),
        // None of these leaves the folder.
        ("plot/chart.rs", "use super::x;", &[]),
        ("plot/kinds/bar.rs", "use super::super::x;", &[]),
        ("plot/mod.rs", "mod tests { use super::*; }", &[]),
        ("plot/mod.rs", "pub(crate) struct X; pub(super) struct Y;", &[]),
        ("plot/mod.rs", "const X: &str = \"crate::x\"; // crate::y", &[]),
    ];
    for &(file, code, expected) in cases {
        let found = root_names(code, depth_of(Path::new(file)));
        assert_eq!(Vec::from_iter(found), expected, "in {file}: {code}");
    }
}
