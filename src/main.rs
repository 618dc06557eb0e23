//! The entry point of the `fieldlab` command.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// A build makes millions of small allocations on every core, for which the system allocator is
/// slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match cli::run_command(cli::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
