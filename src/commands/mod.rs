//! The subcommands other than `build`.

mod import;
mod labs;
mod package;
mod run;
mod serve;

pub use import::import_feed;
pub use labs::describe_labs;
pub use package::write_npm_package;
pub use run::run_lab;
pub use serve::serve_site;
