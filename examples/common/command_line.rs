//! The command line of an example that takes a file and some options.

use super::Outcome;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{ExitCode, exit};

/// The arguments that are yet to be read.
pub type Rest<'a> = &'a mut dyn Iterator<Item = OsString>;

/// The file, if one is named. `take` gets each option and the rest, and returns whether it knows that option.
/// For `--help`, this prints the `usage` and exits.
pub fn file_and_options(
    usage: &str,
    mut take: impl FnMut(&str, Rest) -> Outcome<bool>,
) -> Outcome<Option<PathBuf>> {
    let (mut file, mut arguments) = (None, std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--help" | "-h") => {
                println!("{usage}");
                exit(0);
            }
            Some(option) if option.starts_with('-') => {
                if !take(option, &mut arguments)? {
                    Err(format!("no option {option}\n{usage}"))?;
                }
            }
            _ if file.is_some() => Err(format!("more than one file\n{usage}"))?,
            _ => file = Some(PathBuf::from(argument)),
        }
    }
    Ok(file)
}

/// Prints an error as a plain message.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
