//! `rulebox schema`

use std::io::Write;

use super::shared::Failure;

/// Print the JSON Schema of game.yaml, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rulebox schema > game.schema.json")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        Ok(anstream::stdout().write_all(crate::spec::json_schema().as_bytes())?)
    }
}
