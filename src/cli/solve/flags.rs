//! A subcommand for each algorithm, with a flag for each of its parameters.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::algorithms::genetic::GENETIC;
use crate::external::{
    self,
    options::{LISTS, OPTIONS},
};
use crate::report::reference;
use crate::search::instances::{self, INSTANCE, INSTANCE_HASH};
use crate::search::{Algorithm, Kind, Parameter, Registry, Role};
use crate::support::names;

pub struct Chosen {
    pub algorithm: &'static Algorithm,
    /// The parameters that were given, as text.
    pub values: Vec<(String, String)>,
    /// Where an external solver is started.
    pub folder: PathBuf,
}

/// The short flags of the course project that the genetic operators come from.
const SHORT_FLAGS: [(&str, &str); 7] = [
    ("-p", "--population"),
    ("-c", "--crossover-probability"),
    ("-m", "--mutation-probability"),
    ("-g", "--generations"),
    ("-s", "--selection"),
    ("-xo", "--crossover"),
    ("-mut", "--mutation"),
];

/// Spells those flags out, because clap takes only one letter after a single hyphen.
pub fn with_long_flags(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_none_or(|command| command != "solve") {
        return arguments;
    }
    for argument in arguments.iter_mut().skip_while(|argument| **argument != GENETIC.name) {
        let text = argument.to_string_lossy();
        let (flag, value) = text.split_at(text.find('=').unwrap_or(text.len()));
        if let Some((_, long)) = SHORT_FLAGS.iter().find(|(short, _)| *short == flag) {
            *argument = format!("{long}{value}").into();
        }
    }
    arguments
}

fn flag(parameter: &Parameter) -> Arg {
    let default = parameter.default().map(|value| format!(" [default: {value}]")).unwrap_or_default();
    let help = format!("{}; takes {}{default}", reference::meaning(parameter), parameter.allowed());
    let flag = Arg::new(parameter.name)
        .long(parameter.name.replace('_', "-"))
        .value_name("VALUE")
        .help(help)
        .help_heading("Parameters")
        .allow_negative_numbers(true);
    let mut flag = flag.aliases(parameter.name.contains('_').then_some(parameter.name));
    let (ours, american) = names::TWO_SPELLINGS;
    if parameter.name == ours && !parameter.is_users {
        flag = flag.alias(american);
    }
    if matches!(parameter.kind, Kind::Flag { .. }) {
        flag.num_args(0..=1).default_missing_value("true")
    } else {
        flag
    }
}

/// An external solver declares none of them.
fn instance_flags() -> impl Iterator<Item = &'static Parameter> {
    instances::PARAMETERS.iter().filter(|parameter| parameter.role == Role::Problem)
}

fn subcommand(algorithm: &Algorithm) -> Command {
    let name = algorithm.name;
    let command =
        Command::new(name).about(algorithm.about).aliases(name.contains('_').then(|| name.replace('_', "-")));
    let command = command.args(algorithm.settable().map(flag));
    if !algorithm.takes_any_key {
        let short: String = SHORT_FLAGS.iter().map(|(short, long)| format!("  {short:5}{long}\n")).collect();
        let short = if *algorithm == GENETIC { format!("Short forms:\n{short}\n") } else { String::new() };
        return command.after_help(format!("{short}Example:\n  nqbench solve {name} -n 8 --seed 1"));
    }
    let option = |(name, help): (&'static str, &'static str)| {
        Arg::new(name)
            .long(name.replace('_', "-"))
            .value_name("VALUE")
            .help(help)
            .action(ArgAction::Append)
            .help_heading("Parameters")
    };
    command
        .args(OPTIONS.map(option))
        .args(instance_flags().map(flag))
        .arg(
            Arg::new("set")
                .long("set")
                .value_name("KEY=VALUE")
                .action(ArgAction::Append)
                .help("A value for a placeholder"),
        )
        .arg(
            Arg::new("dir")
                .long("dir")
                .value_name("DIR")
                .help("The folder to start the solver in [default: .]"),
        )
        .after_help(
            "Example:\n  nqbench solve external -n 8 --command 'echo {first} 4 7 5 2 6 1 3' --set first=0",
        )
}

pub fn add_algorithms(command: Command, registry: &Registry) -> Command {
    command
        .subcommands(registry.iter().map(subcommand))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

impl Chosen {
    /// Reads the subcommand that [`add_algorithms`] has added to `solve`.
    pub fn read(solve: &ArgMatches, registry: &Registry) -> Result<Self, String> {
        let (name, matches) = solve.subcommand().expect("an algorithm is required");
        let texts = |flag: &str| -> Vec<String> {
            // The flags of an external solver are no arguments of the other algorithms.
            let given = matches.try_get_many::<String>(flag).ok().flatten();
            given.into_iter().flatten().cloned().collect()
        };
        let algorithm = registry.find(name)?;
        let mut parameters: Vec<&Parameter> = algorithm.settable().collect();
        if algorithm.takes_any_key {
            parameters.extend(instance_flags());
        }
        let mut values: Vec<(String, String)> = Vec::new();
        for parameter in parameters {
            values.extend(texts(parameter.name).into_iter().map(|text| (parameter.name.to_owned(), text)));
        }
        // A hash tells our instance file from a solver's own `--set instance=…`.
        if algorithm.takes_any_key && !texts(INSTANCE.name).is_empty() {
            values.push((INSTANCE_HASH.name.to_owned(), String::new()));
        }
        for (name, _) in OPTIONS {
            let mut given = texts(name);
            let value =
                if LISTS.contains(&name) { external::join(&given) } else { given.pop().unwrap_or_default() };
            if !value.is_empty() {
                values.push((name.to_owned(), value));
            }
        }
        for pair in texts("set") {
            let (key, text) = pair.split_once('=').ok_or(format!("--set {pair}: write it as KEY=VALUE"))?;
            values.push((names::canonical(key), text.to_owned()));
        }
        let folder = texts("dir").pop().unwrap_or(".".to_owned());
        Ok(Self { algorithm, values, folder: folder.into() })
    }
}
