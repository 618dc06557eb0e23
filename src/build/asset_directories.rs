//! Locates the files that are installed with the command.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::bundle::{RELOCATED_DIRECTORY, SHELL_FILE};

/// The directories of the Trunk bundle and of the bundled content.
pub struct AssetDirectories {
    pub bundle: PathBuf,
    pub content: PathBuf,
}

impl AssetDirectories {
    /// Uses `FIELDLAB_ASSETS` if it is set. Otherwise tries `../share/fieldlab` relative to the
    /// executable, then the checkout that contains the executable.
    pub fn find_installed() -> Result<Self> {
        if let Some(directory) = std::env::var_os("FIELDLAB_ASSETS").map(PathBuf::from) {
            let assets = Self::from_share_directory(&directory);
            if !assets.is_complete() {
                bail!(
                    "FIELDLAB_ASSETS is {}, which does not contain fieldlab's bundle/ and content/",
                    directory.display()
                );
            }
            return Ok(assets);
        }
        let executable = std::env::current_exe()?.canonicalize()?;
        let share_directory = executable
            .ancestors()
            .nth(2)
            .unwrap_or(&executable)
            .join("share/fieldlab");
        let candidates = [
            Self::from_share_directory(&share_directory),
            Self::from_checkout(&executable),
        ];
        match candidates.into_iter().find(Self::is_complete) {
            Some(assets) => Ok(assets),
            None => bail!(
                "the built labs are not in {}. Keep bin/ and share/ of the fieldlab archive together, run `./dev install --prefix DIR` in its source, or set FIELDLAB_ASSETS",
                share_directory.display()
            ),
        }
    }

    fn from_share_directory(directory: &Path) -> Self {
        Self {
            bundle: directory.join("bundle"),
            content: directory.join("content"),
        }
    }

    /// For an `executable` in `target/release/`.
    fn from_checkout(executable: &Path) -> Self {
        let checkout = executable.ancestors().nth(3).unwrap_or(executable);
        Self {
            bundle: checkout.join("target/site").join(RELOCATED_DIRECTORY),
            content: checkout.join("content"),
        }
    }

    fn is_complete(&self) -> bool {
        self.bundle.join(SHELL_FILE).is_file() && self.content.is_dir()
    }
}
