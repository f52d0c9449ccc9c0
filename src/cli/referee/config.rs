//! The `--config` TOML file. It is converted to command-line arguments, so that it has the same
//! names, checks and errors as the flags.

use std::ffi::OsString;

use std::path::Path;

use clap::{ArgMatches, Parser};
use sowstone_core::text::{quote, quote_path};
use sowstone_system::files::read_text;
use toml::{Table, Value};

use super::flags::TimingArgs;
use crate::cli::Failure;
use sowstone_referee::PlayerLimit;

const LIMITS: [&str; 4] = ["tc", "movetime", "depth", "nodes"];

/// The flags that take keys, which are tables in the file.
const WITH_KEYS: [&str; 5] = ["engine", "engines", "each", "rung", "points"];

/// The flags of a command that has `--config`.
pub(super) trait Configurable: Parser {
    fn config(&self) -> Option<&Path>;
    fn timing(&self) -> &TimingArgs;
}

/// The flags of the `--config` file, if there is one, followed by those that were `typed` as
/// `typed_words`.
pub(super) fn apply<A: Configurable>(
    typed: A,
    matches: &ArgMatches,
    typed_words: &[OsString],
) -> Result<(A, ArgMatches), Failure> {
    let Some(path) = typed.config() else { return Ok((typed, matches.clone())) };
    let refuse =
        |cause: String| Failure::Usage(format!("in {}: {}", quote_path(path), cause.trim_end()));
    let table: Table = read_text(path)
        .map_err(Failure::usage)?
        .parse()
        .map_err(|error: toml::de::Error| refuse(error.to_string()))?;
    let mut words = Vec::new();
    for (key, value) in &table {
        let flag = key.to_ascii_lowercase().replace('_', "-");
        // In a file, `format` may also be the version of the file.
        let version = value.as_integer().or(value.as_str().and_then(|text| text.parse().ok()));
        match version.filter(|_| flag == "format") {
            Some(1) => continue,
            Some(other) => return Err(refuse(format!("format {other} needs a later Sowstone"))),
            None => {}
        }
        // Any limit on the command line replaces all of the file's limit flags.
        if typed.timing().limit() == PlayerLimit::default() || !LIMITS.contains(&flag.as_str()) {
            words.extend(
                flag_words::<A>(&flag, value).map_err(refuse)?.into_iter().map(OsString::from),
            );
        }
    }
    // The typed words may begin with a path, which a list of keys from the file must not swallow.
    words.push(format!("--config={}", path.display()).into());
    words.extend_from_slice(typed_words);
    parse(&words).map_err(refuse)
}

/// Parses the flags of a command. The error is one line.
pub(super) fn parse<A: Parser>(words: &[OsString]) -> Result<(A, ArgMatches), String> {
    let words = std::iter::once(A::command().get_name().into()).chain(words.iter().cloned());
    let matches = A::command().try_get_matches_from(words);
    let parsed = matches.and_then(|matches| Ok((A::from_arg_matches(&matches)?, matches)));
    parsed.map_err(|error| {
        error.to_string().lines().take(1).collect::<String>().replace("error: ", "")
    })
}

fn flag_words<A: Parser>(flag: &str, value: &Value) -> Result<Vec<String>, String> {
    let command = A::command();
    let flags: Vec<_> = command
        .get_arguments()
        .filter_map(|argument| argument.get_long())
        .filter(|&flag| flag != "config")
        .collect();
    if !flags.contains(&flag) {
        return Err(format!("unknown key {}: the keys are {}", quote(flag), flags.join(", ")));
    }
    Ok(match (flag, value) {
        ("engine" | "engines" | "rung", Value::Array(each)) => each
            .iter()
            .map(|one| flag_words::<A>(flag, one))
            .collect::<Result<Vec<_>, _>>()?
            .concat(),
        ("each" | "points", Value::Table(keys)) if keys.is_empty() => Vec::new(),
        (_, Value::Table(keys)) if WITH_KEYS.contains(&flag) => {
            let mut keys = keys.clone();
            let mut words = vec![format!("--{flag}")];
            if flag == "engines" {
                let key = keys.keys().find(|key| key.eq_ignore_ascii_case("pattern")).cloned();
                let pattern = key.and_then(|key| keys.remove(&key));
                let pattern = pattern.ok_or("[[engines]] needs a pattern, such as \"class/*\"")?;
                words.push(scalar("pattern", &pattern)?);
            }
            keys.iter().try_for_each(|(key, value)| engine_words(key, value, &mut words))?;
            words
        }
        (_, Value::Boolean(on)) => Vec::from_iter(on.then(|| format!("--{flag}"))),
        _ => vec![format!("--{flag}={}", scalar(flag, value)?)],
    })
}

fn engine_words(key: &str, value: &Value, words: &mut Vec<String>) -> Result<(), String> {
    // The plurals are accepted too, since they read better for a list and a table.
    let key = match key.to_ascii_lowercase().as_str() {
        "args" => "arg",
        "options" => "option",
        _ => key,
    };
    match value {
        Value::Array(values) => values.iter().try_for_each(|value| engine_words(key, value, words)),
        Value::Table(inner) => inner
            .iter()
            .try_for_each(|(name, value)| engine_words(&format!("{key}.{name}"), value, words)),
        _ => scalar(key, value).map(|value| words.push(format!("{key}={value}"))),
    }
}

fn scalar(key: &str, value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        _ => Err(format!("{} takes one string or number, not a {}", quote(key), value.type_str())),
    }
}
