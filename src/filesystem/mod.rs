//! File system access: bounded text input, path handling, directory locks and cleanup on signals.

pub mod lock;
pub mod paths;
pub mod signals;
pub mod text;
