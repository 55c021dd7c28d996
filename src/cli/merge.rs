//! `rulebox merge`

use std::path::PathBuf;

use super::shared::Failure;
use super::study::Reporting;
use crate::diagnostic::{Diagnostic, Source, limits};
use crate::lab::Study;

const EXAMPLES: &str = "Examples:
  parallel 'rulebox playtest hex --games 100000 --jobs 1 --shard {}/8 > part{}.json' ::: $(seq 8)
  rulebox merge part*.json --html hex.html";

/// Join the shards of `playtest`, `compare` or `worth` into the result of one run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What each run with `--shard I/N` printed, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.reporting.check(None, &self.files)?;
        let read = |path: &PathBuf| {
            let source = Source::read(path, limits::RECORD_BYTES)?;
            Ok((source.name.clone(), Study::read(&source.name, &source.text)?))
        };
        let shards = self.files.iter().map(read).collect::<Result<_, Diagnostic>>()?;
        self.reporting.show(&Study::merge(shards)?)
    }
}
