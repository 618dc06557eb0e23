//! Builds a static site from a JSON Feed and Markdown, with labs that run in the browser.
//!
//! Data flows from `content` (posts) through `html` (sanitized bodies) into a `site::Site`.
//! `pages`, `feeds` and `search` render it to files, which [`build`] publishes. [`commands`] has
//! the other subcommands. A module imports only from earlier stages, and from the
//! utility modules.

pub mod base_url;
pub mod build;
pub mod commands;
pub mod content;
mod feeds;
mod filesystem;
mod html;
mod markup;
pub mod net;
mod pages;
mod progress;
pub mod registry;
mod search;
mod site;

pub use content::BuildOptions;
pub use filesystem::signals::install_signal_handler;
