//! A subcommand for each algorithm, with a flag for each of its parameters.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand};

use crate::algorithms::{self, REGISTRY};
use crate::report::reference;
use crate::search::{Algorithm, Kind, Parameter};
use crate::support::names;

pub struct Chosen {
    pub algorithm: &'static Algorithm,
    /// The parameters that were given, as text.
    pub values: Vec<(String, String)>,
    /// Where an external solver is started.
    pub folder: PathBuf,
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
    let flag = flag.aliases(parameter.name.contains('_').then_some(parameter.name));
    if matches!(parameter.kind, Kind::Flag { .. }) {
        flag.num_args(0..=1).default_missing_value("true")
    } else {
        flag
    }
}

fn subcommand(algorithm: &Algorithm) -> Command {
    let name = algorithm.name;
    let command =
        Command::new(name).about(algorithm.about).aliases(name.contains('_').then(|| name.replace('_', "-")));
    let command = command.args(algorithm.parameters_and_limits().map(flag));
    if !algorithm.is_external() {
        return command.after_help(format!("Example:\n  nqbench solve {name} -n 8 --seed 1"));
    }
    command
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

impl Subcommand for Chosen {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(REGISTRY.iter().map(|algorithm| subcommand(algorithm)))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        algorithms::find(name).is_ok()
    }
}

impl FromArgMatches for Chosen {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let refuse = |message: String| clap::Error::raw(ErrorKind::InvalidValue, message);
        let (name, matches) = matches.subcommand().ok_or_else(|| refuse("name an algorithm".to_owned()))?;
        let algorithm = algorithms::find(name).map_err(refuse)?;
        let texts = |id: &str| matches.try_get_many::<String>(id).into_iter().flatten().flatten().cloned();
        let flags = algorithm
            .parameters_and_limits()
            .flat_map(|parameter| texts(parameter.name).map(|text| (parameter.name.to_owned(), text)));
        let mut values: Vec<(String, String)> = flags.collect();
        for pair in texts("set") {
            let (key, text) =
                pair.split_once('=').ok_or_else(|| refuse(format!("--set {pair}: write it as KEY=VALUE")))?;
            values.push((names::canonical(key), text.to_owned()));
        }
        Ok(Self { algorithm, values, folder: texts("dir").next().unwrap_or(".".to_owned()).into() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|chosen| *self = chosen)
    }
}
