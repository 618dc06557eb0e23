//! Command-line arguments, and their dispatch to the library.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use fieldlab::BuildOptions;
use fieldlab::base_url::BaseUrl;
use fieldlab::build::{AssetDirectories, Bundle, build_site};
use fieldlab::commands::{describe_labs, import_feed, run_lab, serve_site, write_npm_package};
use fieldlab::content::FeedLocation;
use fieldlab::net::is_web_url;
use url::Url;

/// Builds a static site from a JSON Feed and Markdown, with labs that run in the reader's browser.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build the site. With neither --feed nor --content, it has the current directory's posts, or
    /// else the bundled ones
    Build {
        #[command(flatten)]
        arguments: BuildArguments,
        /// Where to write the site
        #[arg(long, value_name = "DIR", default_value = "dist")]
        out: PathBuf,
    },
    /// Show the site on this machine, and rebuild it whenever its content is saved
    Serve {
        #[command(flatten)]
        arguments: BuildArguments,
        /// Also write each build there
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// The port on 127.0.0.1. 0 picks a free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Save a feed and its own site's media into a content directory. Run again, it adds what is
    /// new or missing
    Import {
        #[arg(value_name = "PATH_OR_URL")]
        feed: FeedLocation,
        /// The content directory
        #[arg(long, value_name = "DIR")]
        content: PathBuf,
        /// Another host of yours whose files to save, such as https://cdn.example.org. May be
        /// repeated
        #[arg(long, value_name = "URL", value_parser = parse_host_url)]
        media_host: Vec<Url>,
    },
    /// Run a lab without a browser, and print the report that its Download button saves
    Run {
        /// The lab's name
        lab: String,
        /// Parameters, as in the lab's guide, and at most one input file
        #[arg(value_name = "name=value | FILE")]
        arguments: Vec<String>,
    },
    /// List the labs with their parameters and presets, as JSON
    Labs,
    /// Write the npm package of the elements, for `./dev package`
    #[command(hide = true)]
    Npm {
        out: PathBuf,
        /// The site that the elements link to
        #[arg(long, value_name = "URL")]
        base_url: Option<BaseUrl>,
    },
    /// Trunk's hook: turn a freshly built bundle into a site that `trunk serve` can show
    #[command(hide = true)]
    Stage {
        #[arg(long, env = "TRUNK_STAGING_DIR")]
        staging: PathBuf,
        #[arg(long, env = "TRUNK_PUBLIC_URL")]
        public_url: BaseUrl,
    },
}

#[derive(Args)]
struct BuildArguments {
    /// A JSON Feed (version 1.0 or 1.1) to take posts from
    #[arg(long, value_name = "PATH_OR_URL")]
    feed: Option<FeedLocation>,
    /// A directory with any of site.toml, feed.json, posts/, pages/ and static/
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Where the site will be served, such as https://example.org/notes/ or just /notes/
    #[arg(long, value_name = "URL")]
    base_url: Option<BaseUrl>,
    /// Include drafts, and Markdown posts that are dated in the future or have expired
    #[arg(long)]
    drafts: bool,
    /// Leave out the search index
    #[arg(long)]
    no_search: bool,
}

impl BuildArguments {
    /// If neither `--feed` nor `--content` is given, the content directory defaults to the current
    /// directory, provided that it contains a source.
    fn into_options(self) -> BuildOptions {
        let mut content_directory = self.content;
        if self.feed.is_none() && content_directory.is_none() {
            if ["site.toml", "feed.json", "posts"]
                .iter()
                .any(|name| Path::new(name).exists())
            {
                eprintln!("Building the content of the current directory.");
                content_directory = Some(".".into());
            } else {
                eprintln!(
                    "Building the bundled posts. For your own, give --content DIR or --feed PATH_OR_URL."
                );
            }
        }
        BuildOptions {
            feed: self.feed,
            content_directory,
            base_url: self.base_url,
            include_drafts: self.drafts,
            skip_search_index: self.no_search,
        }
    }
}

fn parse_host_url(text: &str) -> Result<Url> {
    Url::parse(text)
        .ok()
        .filter(is_web_url)
        .context("it must start with https:// or http://")
}

pub fn run_command(cli: Cli) -> Result<()> {
    fieldlab::install_signal_handler()?;
    match cli.command {
        Command::Build { arguments, out } => {
            let assets = AssetDirectories::find_installed()?;
            let options = arguments.into_options();
            build_site(
                &options,
                &assets.content,
                &Bundle::from_directory(&assets.bundle)?,
                &out,
            )
        }
        Command::Serve {
            arguments,
            out,
            port,
        } => serve_site(&arguments.into_options(), out.as_deref(), port),
        Command::Import {
            feed,
            content,
            media_host,
        } => import_feed(&feed, &media_host, &content),
        Command::Run { lab, arguments } => write_stdout(&run_lab(&lab, &arguments)?),
        Command::Labs => write_stdout(&format!("{:#}\n", describe_labs())),
        Command::Npm { out, base_url } => {
            let bundle = Bundle::from_directory(&AssetDirectories::find_installed()?.bundle)?;
            write_npm_package(&bundle, base_url.as_ref(), &out)
        }
        Command::Stage {
            staging,
            public_url,
        } => {
            let options = BuildOptions {
                base_url: Some(public_url),
                ..BuildOptions::default()
            };
            build_site(
                &options,
                Path::new("content"),
                &Bundle::relocate_bundle(&staging)?,
                &staging,
            )
        }
    }
}

/// Unlike `print!`, this returns an error instead of panicking on a broken pipe.
fn write_stdout(text: &str) -> Result<()> {
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
