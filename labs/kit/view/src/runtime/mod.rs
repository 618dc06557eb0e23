//! State and scheduling behind a lab's components.

mod file_import;
mod frame_scheduler;
mod host;
mod job_runner;
mod lab_view;
mod links;
mod loader;
mod player;
mod redraw_throttle;
mod session;

pub(crate) use file_import::{FileError, FileImport};
pub(crate) use host::HostOptions;
pub use host::{Host, use_host};
pub use job_runner::JobRunner;
pub use lab_view::{DisplayMode, LabView};
pub(crate) use links::{create_run_link, create_short_link};
pub(crate) use loader::{LoaderServices, open_embed_dialog, set_loader_services, try_copy_text};
pub use loader::{copy_text, download_text};
pub use player::{PlaybackSpeed, Player, provide_player, use_player};
pub use session::Session;
