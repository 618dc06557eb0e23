//! The output of Trunk: the page shell, the styles, the scripts and each lab's wasm module.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::minify::{minify_css, minify_js};
use crate::registry::{LABS, RegisteredLab};
use crate::site::{PageAssets, PageShell};

pub(super) const SHELL_FILE: &str = "index.html";
/// The subdirectory of Trunk's output that [`Bundle::relocate_bundle`] moves the bundle to.
pub(super) const RELOCATED_DIRECTORY: &str = "_bundle";

/// The minified assets, with content-hashed routes.
pub struct Bundle {
    pub(super) page_assets: PageAssets,
    shared_files: Vec<BundleFile>,
    labs: HashMap<&'static str, LabFiles>,
    /// `embed.js`, with the placeholder `MANIFEST`.
    loader_template: String,
    dialogs_route: String,
}

pub(crate) struct BundleFile {
    pub route: String,
    pub bytes: Vec<u8>,
    /// The lab that needs the file, or `None` for a shared file.
    pub lab_name: Option<&'static str>,
}

struct LabFiles {
    wasm: BundleFile,
    /// The JavaScript that wasm-bindgen generates.
    glue: BundleFile,
    css: BundleFile,
}

impl Bundle {
    pub fn from_directory(directory: &Path) -> Result<Self> {
        Self::with_shell(directory, &fs::read_to_string(directory.join(SHELL_FILE))?)
    }

    /// Moves Trunk's output in `staging_directory` to a subdirectory, and loads it. The returned
    /// bundle keeps the live-reload script of `trunk serve`. The copy on disk does not.
    pub fn relocate_bundle(staging_directory: &Path) -> Result<Self> {
        let entries = fs::read_dir(staging_directory)?.collect::<Result<Vec<_>, _>>()?;
        let directory = staging_directory.join(RELOCATED_DIRECTORY);
        fs::create_dir(&directory)?;
        for entry in entries {
            fs::rename(entry.path(), directory.join(entry.file_name()))?;
        }
        let shell = fs::read_to_string(directory.join(SHELL_FILE))?;
        let body_slot = PageShell::BODY_SLOT;
        let (before_body, _) = shell
            .split_once(body_slot)
            .context("index.html has no slot for the body")?;
        fs::write(
            directory.join(SHELL_FILE),
            format!("{before_body}{body_slot}</body>\n</html>\n"),
        )?;
        Self::with_shell(&directory, &shell)
    }

    fn with_shell(directory: &Path, shell: &str) -> Result<Self> {
        let labs = LABS
            .par_iter()
            .map(|lab| {
                Ok((
                    lab.get_name(),
                    LabFiles::from_directory(directory, lab.get_name())?,
                ))
            })
            .collect::<Result<HashMap<_, _>>>()?;
        let mut shared_files = Vec::new();
        let mut add_file = |name: &str, bytes: Vec<u8>| {
            let file = BundleFile::new(name, bytes, None);
            let route = file.route.clone();
            shared_files.push(file);
            route
        };
        let page_assets = PageAssets {
            shell: PageShell::parse(shell).context("index.html lacks one of its slots")?,
            icon: add_file("icon.svg", read_asset(directory, "icon.svg")?),
            site_css: add_file(
                "site.css",
                read_styles(directory, &["tokens.css", "site.css", "prose.css"])?.into(),
            ),
            site_js: add_file("site.js", read_script(directory, "site.js")?.into()),
            search_js: add_file("search.js", read_script(directory, "search.js")?.into()),
            kit_css: add_file(
                "lab.css",
                read_styles(directory, &["tokens.css", "lab.css", "figure.css"])?.into(),
            ),
            lab_css: labs
                .iter()
                .map(|(name, files)| (*name, files.css.route.clone()))
                .collect(),
        };
        let dialogs_route = add_file("dialogs.js", read_script(directory, "dialogs.js")?.into());
        Ok(Self {
            page_assets,
            shared_files,
            labs,
            loader_template: read_script(directory, "embed.js")?,
            dialogs_route,
        })
    }

    pub(crate) fn iter_files(&self) -> impl Iterator<Item = &BundleFile> {
        let lab_files = self
            .labs
            .values()
            .flat_map(|lab| [&lab.wasm, &lab.glue, &lab.css]);
        self.shared_files.iter().chain(lab_files)
    }

    /// Renders `embed.js` for `labs`. `site_expression` is a JavaScript expression for the base URL
    /// of their pages. Each asset is referenced in a form that bundlers resolve statically.
    pub(crate) fn render_loader<'a>(
        &self,
        labs: impl Iterator<Item = &'a RegisteredLab>,
        site_expression: &str,
    ) -> String {
        let format_url = |route: &str| format!("new URL(\"./{route}\", import.meta.url)");
        let format_lab = |name: &str| {
            let LabFiles { wasm, glue, css } = &self.labs[name];
            format!(
                "{name}: {{ glue: () => import(\"./{}\"), wasm: {}, style: {} }},\n",
                glue.route,
                format_url(&wasm.route),
                format_url(&css.route)
            )
        };
        let labs: String = labs.map(|lab| format_lab(lab.get_name())).collect();
        let manifest = format!(
            "({{ site: {site_expression}, style: {}, dialogs: () => import(\"./{}\"), labs: {{\n{labs}}} }})",
            format_url(&self.page_assets.kit_css),
            self.dialogs_route
        );
        self.loader_template.replacen("MANIFEST", &manifest, 1)
    }
}

impl BundleFile {
    /// The route contains a hash of `bytes`, so the file can be cached indefinitely.
    fn new(name: &str, bytes: Vec<u8>, lab_name: Option<&'static str>) -> Self {
        let hashed_name = name.replace('.', &format!("-{:016x}.", xxh3_64(&bytes)));
        Self {
            route: format!("assets/{hashed_name}"),
            bytes,
            lab_name,
        }
    }
}

impl LabFiles {
    fn from_directory(directory: &Path, name: &'static str) -> Result<Self> {
        let create_file = |extension: &str, bytes: Vec<u8>| {
            BundleFile::new(&format!("{name}.{extension}"), bytes, Some(name))
        };
        let wasm_name = format!("{name}_bg.wasm");
        let wasm = create_file("wasm", read_asset(directory, &wasm_name)?);
        // Bundlers resolve the glue's default wasm URL, although the loader never uses it.
        let glue = read_script(directory, &format!("{name}.js"))?
            .replace(&wasm_name, wasm.route.trim_start_matches("assets/"));
        let css = read_styles(directory, &[&format!("{name}.css")])?;
        Ok(Self {
            wasm,
            glue: create_file("js", glue.into()),
            css: create_file("css", css.into()),
        })
    }
}

fn read_asset(directory: &Path, name: &str) -> Result<Vec<u8>> {
    let path = directory.join(name);
    fs::read(&path).with_context(|| path.display().to_string())
}

fn read_script(directory: &Path, name: &str) -> Result<String> {
    let source = String::from_utf8(read_asset(directory, name)?)?;
    minify_js(&source).with_context(|| directory.join(name).display().to_string())
}

/// Minifies and concatenates the style sheets `names`.
fn read_styles(directory: &Path, names: &[&str]) -> Result<String> {
    let read_style_sheet = |name: &&str| {
        let source = String::from_utf8(read_asset(directory, name)?)?;
        minify_css(&source).with_context(|| directory.join(name).display().to_string())
    };
    names.iter().map(read_style_sheet).collect()
}
