//! The `toposift` command.

fn main() -> std::process::ExitCode {
    toposift::run_command_line()
}
