//! On Ctrl-C or SIGTERM, waits for any critical section and removes temporary files before exiting.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

/// Readers are critical sections. The signal thread takes the write lock and never releases it.
static TEMPORARY_PATHS: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// Until the guard is dropped, a signal does not end the process.
pub fn defer_signals() -> RwLockReadGuard<'static, Vec<PathBuf>> {
    TEMPORARY_PATHS
        .read()
        .unwrap_or_else(PoisonError::into_inner)
}

/// Replaces the list of files and directories that a signal removes.
pub fn set_temporary_paths(paths: Vec<PathBuf>) {
    *TEMPORARY_PATHS
        .write()
        .unwrap_or_else(PoisonError::into_inner) = paths;
}

/// Removes the temporary paths, in order.
pub fn remove_temporary_paths() {
    remove_paths(
        &mut TEMPORARY_PATHS
            .write()
            .unwrap_or_else(PoisonError::into_inner),
    );
}

fn remove_paths(paths: &mut Vec<PathBuf>) {
    for path in paths.drain(..) {
        // Best effort: the next holder of the directory lock removes anything left behind.
        let _ = if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
    }
}

/// Starts the thread that handles SIGINT and SIGTERM.
pub fn install_signal_handler() -> io::Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};

        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                let mut paths = TEMPORARY_PATHS
                    .write()
                    .unwrap_or_else(PoisonError::into_inner);
                remove_paths(&mut paths);
                // This fails only for a signal number that it does not know.
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    Ok(())
}
