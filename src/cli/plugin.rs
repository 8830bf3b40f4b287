//! The files of the crate that `nqbench init plugin` writes.

use std::path::{Path, PathBuf};

const EXPERIMENT: &str = r#"title = "My mutation against the built-in ones"
repetitions = 200

[[grid]]
algorithm = "genetic"
n = 12
mutation = ["swap", "inversion", "insert"]
mutation_probability = 0.8
reach = 6
record = ["diversity"]
"#;

/// The folder that this program was built from, if it is still there.
fn own_source() -> Option<&'static str> {
    Some(env!("CARGO_MANIFEST_DIR")).filter(|folder| Path::new(folder).join("Cargo.toml").is_file())
}

pub fn files() -> Vec<(PathBuf, String)> {
    let path = toml::Value::from(own_source().unwrap_or("../nqbench"));
    let manifest = format!(
        "[package]\nname = \"plugin\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[dependencies]\n\
         # This must be the folder of your copy of nqbench. `git = \"URL\"` works in place of `path` too.\n\
         nqbench = {{ path = {path} }}\n\n\
         # Searches are slow without this, even in tests.\n[profile.dev]\nopt-level = 1\n\n\
         # The crate stands alone, even inside another one's folder.\n[workspace]\n"
    );
    let program = include_str!("../../examples/own_mutation.rs").replace(" --example own_mutation", "");
    let files = [
        ("Cargo.toml", manifest),
        ("src/main.rs", program),
        ("experiments/insert.toml", EXPERIMENT.to_owned()),
    ];
    files.into_iter().map(|(path, text)| (Path::new("plugin").join(path), text)).collect()
}

pub fn next_steps() -> String {
    let dependency = match own_source() {
        Some(folder) => format!(
            "plugin/Cargo.toml points at the nqbench in {folder}; change its `path` if your copy is elsewhere"
        ),
        None => "first set `path` in plugin/Cargo.toml to the folder of your copy of nqbench".to_owned(),
    };
    format!(
        "{dependency}\nnext: go into plugin/, and there: cargo run --release -- run experiments/insert.toml"
    )
}
