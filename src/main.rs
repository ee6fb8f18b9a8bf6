//! The `firth` program.

fn main() -> std::process::ExitCode {
    firth::main(std::env::args_os())
}
