//! The `firth` program.

fn main() -> std::process::ExitCode {
    firth::cli::main(std::env::args_os())
}
