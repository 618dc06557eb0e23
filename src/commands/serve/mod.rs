//! `fieldlab serve`: a preview server that keeps the site in memory and rebuilds it on change.

mod preview;
mod server;
mod watch;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::build::{self, AssetDirectories, Bundle};
use crate::content::{BuildOptions, SOURCE_NAMES};
use preview::Preview;
use server::BuildState;
use watch::ChangeWatcher;

/// Serves the site on `port` of 127.0.0.1 until the process ends. If `output_path` is given, each
/// build is also published there.
pub fn serve_site(options: &BuildOptions, output_path: Option<&Path>, port: u16) -> Result<()> {
    let assets = AssetDirectories::find_installed()?;
    let bundle = Bundle::from_directory(&assets.bundle)?;
    let builder = PreviewBuilder {
        options,
        output_path,
        bundled_content: &assets.content,
        bundle,
    };
    let (mut state, mut watcher) = builder.rebuild_and_watch(Arc::default())?;
    let mut base_path = state.preview.base_path.clone();
    if let Some(error) = &state.error {
        // Without a content directory, no file change could fix the error.
        ensure!(
            options
                .content_directory
                .as_deref()
                .is_some_and(Path::is_dir),
            "{error}"
        );
        eprintln!("error: {error}");
        base_path = options
            .base_url
            .clone()
            .unwrap_or_default()
            .get_path()
            .to_owned();
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; try --port"))?;
    let address = listener.local_addr()?;
    let state_sender = server::spawn_server(listener, state.clone())?;
    eprintln!("Serving http://{address}{base_path} (Ctrl-C stops it)");
    loop {
        watcher.wait_for_change()?;
        (state, watcher) = builder.rebuild_and_watch(state.preview)?;
        if let Some(error) = &state.error {
            eprintln!("error: {error}");
        }
        state_sender
            .send(state.clone())
            .ok()
            .context("the server stopped")?;
    }
}

struct PreviewBuilder<'a> {
    options: &'a BuildOptions,
    output_path: Option<&'a Path>,
    bundled_content: &'a Path,
    bundle: Bundle,
}

impl PreviewBuilder<'_> {
    /// If the build fails, the returned state keeps `previous_preview`. The watcher starts before
    /// the build, so that a change during the build triggers another.
    fn rebuild_and_watch(
        &self,
        previous_preview: Arc<Preview>,
    ) -> Result<(BuildState, ChangeWatcher)> {
        let mut watcher = ChangeWatcher::new()?;
        watcher.watch_trees(&self.list_source_paths());
        let state = match self.build_preview(&mut watcher) {
            Ok(preview) => BuildState::new(Arc::new(preview), None),
            Err(error) => {
                watcher.watch_files(&previous_preview.referenced_paths);
                BuildState::new(previous_preview, Some(format!("{error:#}")))
            }
        };
        Ok((state, watcher))
    }

    /// Renders the site once, into memory, and copies it to `output_path` if that is set.
    fn build_preview(&self, watcher: &mut ChangeWatcher) -> Result<Preview> {
        let output = self
            .output_path
            .map(|path| build::lock_output_directory(self.options, self.bundled_content, path))
            .transpose()?;
        let start_time = Instant::now();
        let (site, mut warnings) =
            build::load_site(self.options, self.bundled_content, &self.bundle)?;
        let preview = Preview::new(&site);
        watcher.watch_files(&preview.referenced_paths);
        let previous_atom_feed = output
            .as_ref()
            .map(|output| output.read_published_atom_feed())
            .unwrap_or_default();
        warnings.extend(build::write_site(
            &site,
            &self.bundle,
            &previous_atom_feed,
            &preview,
        )?);
        if let Some(output) = output {
            preview.copy_files_to(&output)?;
            output.publish_files()?;
        }
        build::print_summary(&site, &warnings, start_time);
        Ok(preview)
    }

    /// Excludes the content directory itself, which may also contain the output.
    fn list_source_paths(&self) -> Vec<PathBuf> {
        let directories = self
            .options
            .content_directory
            .as_deref()
            .into_iter()
            .chain([self.bundled_content]);
        let sources =
            directories.flat_map(|directory| SOURCE_NAMES.map(|name| directory.join(name)));
        sources
            .chain([self.bundled_content.join("labs")])
            .chain(self.options.get_feed_file())
            .collect()
    }
}
