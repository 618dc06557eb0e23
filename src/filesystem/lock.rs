//! Exclusive use of a directory by one command at a time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;

use super::signals::{remove_temporary_paths, set_temporary_paths};

const LOCK_FILE: &str = ".fieldlab-lock";
const STAGING_DIRECTORY: &str = ".fieldlab-staging";

/// Holds a directory's lock and an empty staging directory inside it. Dropping it, Ctrl-C or
/// SIGTERM removes both. After SIGKILL the next holder does. A process may hold one at a time.
pub struct DirectoryLock {
    directory: PathBuf,
    is_new_directory: bool,
    _lock_file: Handle,
}

impl DirectoryLock {
    /// Creates `directory` if necessary, and waits for any other holder.
    pub fn acquire_lock(directory: &Path) -> Result<Self> {
        let try_acquire = || {
            let is_new_directory = !directory.exists();
            let lock = Self {
                directory: directory.to_owned(),
                is_new_directory,
                _lock_file: wait_for_lock(directory)?,
            };
            // Usually absent. If it cannot be removed, `create_dir` below fails.
            let _ = fs::remove_dir_all(lock.get_staging_directory());
            set_temporary_paths(vec![
                lock.get_staging_directory(),
                directory.join(LOCK_FILE),
            ]);
            fs::create_dir(lock.get_staging_directory()).map(|()| lock)
        };
        try_acquire().with_context(|| directory.display().to_string())
    }

    /// On the directory's own file system, so that a file moves from it by a rename.
    pub fn get_staging_directory(&self) -> PathBuf {
        self.directory.join(STAGING_DIRECTORY)
    }
}

fn wait_for_lock(directory: &Path) -> io::Result<Handle> {
    let path = directory.join(LOCK_FILE);
    loop {
        fs::create_dir_all(directory)?;
        let file = File::options().create(true).append(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                eprintln!(
                    "Waiting for another fieldlab command that is writing to {}.",
                    directory.display()
                );
                file.lock()?;
            }
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // The previous holder removes its file, and a lock on an unlinked file excludes no other
        // process.
        let handle = Handle::from_file(file)?;
        if Handle::from_path(&path).is_ok_and(|current| current == handle) {
            return Ok(handle);
        }
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        remove_temporary_paths();
        if self.is_new_directory {
            // This succeeds only if nothing was written.
            let _ = fs::remove_dir(&self.directory);
        }
    }
}
