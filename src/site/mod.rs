//! The site model, from which pages, feeds and the search index are rendered.

mod article;
mod assets;
mod destination;
mod navigation;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use jiff::civil;
use rayon::prelude::*;

use crate::base_url::BaseUrl;
use crate::content::markdown::render_markdown;
use crate::content::{
    BuildOptions, NavLink, Post, RouteIndex, SiteConfig, Sources, Tag, assign_post_routes,
    collect_tags, fail_on_errors, sort_newest_first,
};
use crate::filesystem::text::{SizeLimit, read_file};
use crate::html::{AutomaticLabs, Body};
use crate::progress::Progress;
use crate::registry::{LABS, RegisteredLab};
pub use article::Article;
pub use assets::{PageAssets, PageShell};
pub use destination::Destination;

pub struct Site {
    pub title: String,
    pub description: Option<String>,
    pub language: String,
    pub base_url: BaseUrl,
    pub navigation: Vec<NavLink>,
    /// The route of the page index, if there are too many pages for the default navigation.
    pub page_index_route: Option<String>,
    pub unscoped_atom_ids_until: Option<civil::Date>,
    /// The bundled site features its labs. Any other site features its posts.
    pub is_bundled: bool,
    pub has_search: bool,
    /// Newest first.
    pub posts: Vec<Arc<Article>>,
    pub pages: Vec<Arc<Article>>,
    /// By lowercase name.
    pub tags: BTreeMap<String, Tag>,
    /// One for each enabled lab.
    pub guides: Vec<LabGuide>,
    pub route_index: RouteIndex,
    pub bundled_content: PathBuf,
    pub assets: PageAssets,
}

/// An enabled lab and the text of its page.
pub struct LabGuide {
    pub lab: &'static RegisteredLab,
    pub body: Body,
}

impl Site {
    /// Also returns warnings about input that was skipped or corrected.
    pub fn new(
        sources: Sources,
        options: &BuildOptions,
        bundled_content: &Path,
        assets: PageAssets,
    ) -> Result<(Self, Vec<String>)> {
        let Sources {
            config,
            mut posts,
            pages,
            mut route_index,
            mut warnings,
        } = sources;
        let base_url = options
            .base_url
            .clone()
            .or_else(|| config.base_url.clone())
            .unwrap_or_default();
        let labs = config.get_enabled_labs();
        let lab_names: Vec<_> = labs.iter().map(|lab| lab.get_name()).collect();
        route_index.disabled_labs = LABS
            .iter()
            .map(RegisteredLab::get_name)
            .filter(|name| !lab_names.contains(name))
            .collect();
        assign_post_routes(&mut posts);
        sort_newest_first(&mut posts);
        for post in posts.iter().chain(&pages) {
            route_index.add_post(post);
        }
        if posts
            .iter()
            .any(|post| post.home_url.is_some() || post.url.is_some())
        {
            route_index.rebase_static_files(base_url.get_path());
        }

        let has_source_posts = !posts.is_empty();
        let mut converter = ArticleConverter {
            config: &config,
            base_url: &base_url,
            route_index: &route_index,
            progress: Progress::new("Preparing posts", posts.len()),
            errors: Vec::new(),
        };
        let posts = converter.convert_posts(posts, &lab_names, &mut warnings);
        let pages = converter.convert_posts(pages, &[], &mut warnings);
        fail_on_errors(&converter.errors)?;
        ensure!(
            !has_source_posts || !posts.is_empty(),
            "no post could be used. {}",
            warnings.last().map_or("", String::as_str)
        );
        let guides = labs
            .iter()
            .map(|lab| converter.read_guide(lab, bundled_content))
            .collect::<Result<_>>()?;

        let tags = collect_tags(posts.iter().map(|article| &article.post));
        let page_index_route = navigation::choose_page_index_route(&config, &pages);
        let navigation = config.nav.unwrap_or_else(|| {
            navigation::create_default_links(
                &pages,
                page_index_route.as_deref(),
                !labs.is_empty(),
                !tags.is_empty(),
            )
        });
        let site = Self {
            title: config.title.unwrap_or_else(|| "Posts".to_owned()),
            description: config.description,
            language: config.language.unwrap_or_else(|| "en".to_owned()),
            base_url,
            navigation,
            page_index_route,
            unscoped_atom_ids_until: config.unscoped_atom_ids_until,
            is_bundled: options.is_bundled_site(),
            has_search: !options.skip_search_index,
            posts,
            pages,
            tags,
            guides,
            route_index,
            bundled_content: bundled_content.to_owned(),
            assets,
        };
        Ok((site, warnings))
    }

    /// The enabled labs.
    pub fn iter_labs(&self) -> impl Iterator<Item = &'static RegisteredLab> {
        self.guides.iter().map(|guide| guide.lab)
    }

    /// Looks up an enabled lab.
    pub fn find_lab(&self, name: &str) -> Option<&'static RegisteredLab> {
        self.iter_labs().find(|lab| lab.get_name() == name)
    }

    /// The posts, then the pages.
    pub fn iter_articles(&self) -> impl Iterator<Item = &Arc<Article>> {
        self.posts.iter().chain(&self.pages)
    }

    /// Looks up a page from `pages/`.
    pub fn find_page(&self, route: &str) -> Option<&Arc<Article>> {
        self.pages.iter().find(|page| page.post.route == route)
    }

    /// The pages from `pages/`, except the home page and the 404 page.
    pub fn iter_listed_pages(&self) -> impl Iterator<Item = &Arc<Article>> {
        self.pages
            .iter()
            .filter(|page| page.post.has_own_directory())
    }

    /// The route and source path of each file that Markdown links to, without duplicate routes.
    pub fn list_linked_files(&self) -> Vec<(&str, &Path)> {
        let mut seen_routes = HashSet::new();
        self.iter_articles()
            .flat_map(|article| &article.references.linked_files)
            .filter(|file| seen_routes.insert(&file.route))
            .map(|file| (file.route.as_str(), file.path.as_path()))
            .collect()
    }
}

/// Converts posts to articles in parallel.
struct ArticleConverter<'a> {
    config: &'a SiteConfig,
    base_url: &'a BaseUrl,
    route_index: &'a RouteIndex,
    progress: Progress,
    /// Failures in Markdown, which fail the build. An invalid feed item only adds a warning.
    errors: Vec<String>,
}

impl ArticleConverter<'_> {
    fn convert_posts(
        &mut self,
        posts: Vec<Post>,
        mentionable_labs: &[&'static str],
        warnings: &mut Vec<String>,
    ) -> Vec<Arc<Article>> {
        let convert_post = |post: Post| {
            let tagged_labs = self.config.get_labs_for_tags(&post.tags);
            let labs = AutomaticLabs {
                on_mention: mentionable_labs,
                from_tags: &tagged_labs,
            };
            let is_markdown = post.file.is_some();
            self.progress.complete_item();
            (
                Article::new(post, self.base_url, self.route_index, labs),
                is_markdown,
            )
        };
        let results: Vec<_> = posts.into_par_iter().map(convert_post).collect();
        let mut articles = Vec::new();
        for (result, is_markdown) in results {
            match result {
                Ok(article) => articles.push(Arc::new(article)),
                Err(error) if is_markdown => self.errors.push(format!("{error:#}")),
                Err(error) => warnings.push(format!("{error:#}. Left out")),
            }
        }
        articles
    }

    fn read_guide(&self, lab: &'static RegisteredLab, bundled_content: &Path) -> Result<LabGuide> {
        let path = bundled_content.join(format!("labs/{}.md", lab.get_name()));
        let html = render_markdown(&read_file(&path, SizeLimit::POST)?)?;
        let post = Post {
            route: lab.get_route(),
            html,
            ..Post::default()
        };
        let article = Article::new(
            post,
            self.base_url,
            self.route_index,
            AutomaticLabs::default(),
        )?;
        Ok(LabGuide {
            lab,
            body: article.body,
        })
    }
}
