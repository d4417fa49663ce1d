//! The command line.

use carom::SimdLevel;
use std::path::PathBuf;

const USAGE: &str = "\
usage: carom-peers [OPTION].. [FILTER]..

A row runs if it matches any FILTER, or if there is none. It matches when its
name holds each of the filter's comma-separated words, as in pairs/3d,100k.

  --simd LEVEL   limit carom to baseline, avx2 or avx512
  --seed N       draw other scenes
  --seconds S    time each row for about this long (default 0.5)
  --only NAME    run only the contestants whose name holds NAME, for a profile
  --svg FILE     also write a chart of the ratios
  --list         print the names of the rows and run nothing";

/// What to run, and how.
#[derive(Debug, Default)]
pub struct Options {
    filters: Vec<String>,
    pub(crate) simd: Option<SimdLevel>,
    pub(crate) seed: u64,
    pub(crate) seconds: f64,
    pub(crate) only: String,
    pub(crate) svg: Option<PathBuf>,
    pub(crate) list: bool,
}

impl Options {
    /// Reads the arguments. The error is the text to show.
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self { seconds: 0.5, ..Self::default() };
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                "--simd" => options.simd = Some(simd_level(&value()?)?),
                "--seed" => options.seed = number(&value()?)?,
                "--seconds" => options.seconds = number(&value()?)?,
                "--only" => options.only = value()?,
                "--svg" => options.svg = Some(value()?.into()),
                "--list" => options.list = true,
                flag if flag.starts_with('-') => return Err(USAGE.into()),
                _ => options.filters.push(argument),
            }
        }
        Ok(options)
    }

    pub(crate) fn selects(&self, row: &str) -> bool {
        let matches = |filter: &String| filter.split(',').all(|word| row.contains(word));
        self.filters.is_empty() || self.filters.iter().any(matches)
    }
}

fn simd_level(name: &str) -> Result<SimdLevel, String> {
    match name {
        "baseline" => Ok(SimdLevel::Baseline),
        "avx2" => Ok(SimdLevel::Avx2),
        "avx512" => Ok(SimdLevel::Avx512),
        _ => Err(format!("{name} is not baseline, avx2 or avx512")),
    }
}

fn number<N: std::str::FromStr>(text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("{text} is not a suitable number"))
}
