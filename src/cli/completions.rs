//! `rulebox completions`

use std::io::Write;

use clap::CommandFactory;

use super::shared::Failure;

/// Print a script that lets your shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rulebox completions bash > ~/.local/share/bash-completion/completions/rulebox
  rulebox completions fish > ~/.config/fish/completions/rulebox.fish")]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        // The generator panics if it cannot write, so it gets memory and not a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "rulebox", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
