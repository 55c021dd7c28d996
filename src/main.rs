//! The `rulebox` command.

fn main() -> std::process::ExitCode {
    rulebox::run_command_line()
}
