//! The head, header and footer that all pages share.

use leptos::attr::custom::custom_attribute;
use leptos::either::Either;
use leptos::prelude::*;

use super::components::use_site;
use crate::content::NavLink;
use crate::registry::RegisteredLab;
use crate::site::Site;

#[derive(Default)]
pub struct PageMetadata {
    /// Such as `blog/` or `404.html`.
    pub route: String,
    /// `None` on the home page, which uses the site's title.
    pub title: Option<String>,
    pub description: Option<String>,
    pub language: Option<String>,
    /// The URL of the image for link previews.
    pub image_url: Option<String>,
    pub oembed_url: Option<String>,
    pub kind: PageKind,
    /// The labs on the page, whose styles it loads.
    pub labs: Vec<&'static RegisteredLab>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum PageKind {
    /// Its labs are only previews, so it does not load `embed.js`.
    #[default]
    List,
    Article,
    Lab,
    /// One lab without the site's header and footer, for an iframe.
    Frame,
}

/// The contents of `<head>`.
#[component]
pub fn Head(metadata: PageMetadata) -> impl IntoView {
    let site = use_site();
    let base_url = &site.base_url;
    let title = match &metadata.title {
        Some(title) => format!("{title} · {}", site.title),
        None => site.title.clone(),
    };
    let description = metadata
        .description
        .as_ref()
        .or(site.description.as_ref())
        .unwrap_or(&title)
        .clone();
    let is_indexable = metadata.kind != PageKind::Frame && !metadata.route.ends_with(".html");
    let canonical_url =
        (is_indexable && base_url.has_origin()).then(|| base_url.resolve_url(&metadata.route));
    let image_url = choose_preview_image(&site, &metadata);
    let has_interactive_labs = metadata.kind != PageKind::List && !metadata.labs.is_empty();
    let icon_route = ["favicon.svg", "favicon.png", "favicon.ico"]
        .into_iter()
        .find(|route| site.route_index.static_files.contains_key(*route))
        .unwrap_or(&site.assets.icon);
    let page_type = if metadata.kind == PageKind::Article {
        "article"
    } else {
        "website"
    };
    let style_sheets = list_style_routes(&site, &metadata.labs)
        .into_iter()
        .map(|route| view! { <link rel="stylesheet" href=base_url.resolve_path(route) /> })
        .collect_view();
    let oembed_link = metadata.oembed_url.map(|href| {
        view! { <link rel="alternate" type="application/json+oembed" href=href /> }
    });
    let twitter_card = image_url.is_some().then(|| {
        view! { <meta name="twitter:card" content="summary_large_image" /> }
    });
    let loader = has_interactive_labs.then(|| {
        view! { <script type="module" src=base_url.resolve_path("embed.js")></script> }
    });
    let json_feed_url = base_url.resolve_path("feed.json");
    let atom_url = base_url.resolve_path("atom.xml");
    let open_graph_title = metadata.title.unwrap_or_else(|| site.title.clone());
    view! {
        <title>{title}</title>
        <meta name="description" content=description.clone() />
        {(!is_indexable).then(|| view! { <meta name="robots" content="noindex" /> })}
        {twitter_card}
        {canonical_url.clone().map(|href| view! { <link rel="canonical" href=href /> })}
        {oembed_link}
        <link rel="alternate" type="application/feed+json" title="JSON Feed" href=json_feed_url />
        <link rel="alternate" type="application/atom+xml" title="Atom" href=atom_url />
        <link rel="icon" href=base_url.resolve_path(icon_route) />
        {style_sheets}
        <script type="module" src=base_url.resolve_path(&site.assets.site_js)></script>
        {loader}
        <OpenGraphTag property="og:type" content=page_type.to_owned() />
        <OpenGraphTag property="og:site_name" content=site.title.clone() />
        <OpenGraphTag property="og:title" content=open_graph_title />
        <OpenGraphTag property="og:description" content=description />
        <OpenGraphTag property="og:url" content=canonical_url />
        <OpenGraphTag property="og:image" content=image_url />
    }
}

/// The page's own image, or else the preview of its first lab.
fn choose_preview_image(site: &Site, metadata: &PageMetadata) -> Option<String> {
    let can_use_lab = metadata.kind != PageKind::List || site.is_bundled;
    let lab = metadata.labs.first().filter(|_| can_use_lab);
    let url = metadata
        .image_url
        .clone()
        .or_else(|| Some(site.base_url.resolve_path(&lab?.get_preview_route())))?;
    Some(site.base_url.prepend_origin(&url))
}

fn list_style_routes<'a>(site: &'a Site, labs: &[&RegisteredLab]) -> Vec<&'a String> {
    let mut routes = vec![&site.assets.site_css];
    if !labs.is_empty() {
        routes.push(&site.assets.kit_css);
    }
    routes.extend(labs.iter().map(|lab| &site.assets.lab_css[lab.get_name()]));
    routes
}

#[component]
fn OpenGraphTag(
    property: &'static str,
    /// `None` omits the tag.
    #[prop(into)]
    content: Option<String>,
) -> impl IntoView {
    content.map(|content| {
        // Leptos has no typed `property` attribute, which is RDFa and not HTML.
        let attributes = (
            custom_attribute("property", property),
            custom_attribute("content", content),
        );
        view! { <meta {..attributes} /> }
    })
}

/// The contents of `<body>`.
#[component]
pub fn Layout(
    /// The route of the current page.
    route: String,
    kind: PageKind,
    children: Children,
) -> impl IntoView {
    let main = view! { <main id="page-content">{children()}</main> };
    if kind == PageKind::Frame {
        return Either::Left(main);
    }
    Either::Right(view! {
        <a class="skip-link" href="#page-content" lang="en">"Skip to the content"</a>
        <SiteHeader current_route=route />
        {main}
        <SiteFooter />
    })
}

#[component]
fn SiteHeader(current_route: String) -> impl IntoView {
    let site = use_site();
    let home_url = site.base_url.resolve_path("");
    let links = site
        .navigation
        .iter()
        .map(|link| view! { <NavItem link=link.clone() current_route=current_route.clone() /> })
        .collect_view();
    view! {
        <header class="site-header">
            <a class="site-title" href=home_url dir="auto">{site.title.clone()}</a>
            <div class="site-menu">
                <nav aria-label="Site">{links}</nav>
                <div class="site-tools" lang="en">
                    {site.has_search.then(|| view! { <SearchButton /> })}
                    <ThemeButton />
                </div>
            </div>
        </header>
    }
}

#[component]
fn NavItem(link: NavLink, current_route: String) -> impl IntoView {
    let route = link
        .url
        .strip_prefix('/')
        .filter(|route| !route.starts_with('/'));
    let aria_current = route
        .filter(|route| !route.is_empty() && current_route.starts_with(route))
        .map(|route| {
            if route == current_route {
                "page"
            } else {
                "true"
            }
        });
    let href = match route {
        Some(route) => use_site().base_url.resolve_path(route),
        None => link.url.clone(),
    };
    view! { <a href=href aria-current=aria_current dir="auto">{link.name}</a> }
}

#[component]
fn SearchButton() -> impl IntoView {
    let site = use_site();
    view! {
        <button
            type="button"
            class="search"
            aria-label="Search"
            title="Search (/)"
            aria-keyshortcuts="/"
            data-script=site.base_url.resolve_path(&site.assets.search_js)
            data-index=site.base_url.resolve_path("search/index.json")
        >
            <svg viewBox="0 0 20 20" aria-hidden="true">
                <path d="M13 13l4.5 4.5M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0" />
            </svg>
        </button>
    }
}

#[component]
fn ThemeButton() -> impl IntoView {
    view! {
        <button type="button" class="theme" aria-label="Dark theme" title="Switch theme">
            <svg viewBox="0 0 20 20" aria-hidden="true">
                <path d="M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0" />
                <path class="filled" d="M10 3a7 7 0 0 1 0 14z" />
            </svg>
        </button>
    }
}

#[component]
fn SiteFooter() -> impl IntoView {
    let site = use_site();
    let embed_link = (!site.guides.is_empty()).then(|| {
        view! { <a href=site.base_url.resolve_path("embed/")>"Embed a lab"</a> }
    });
    view! {
        <footer class="site-footer" lang="en">
            <span>"Built with fieldlab"</span>
            <a href=site.base_url.resolve_path("atom.xml")>"Atom"</a>
            <a href=site.base_url.resolve_path("feed.json")>"JSON Feed"</a>
            {embed_link}
        </footer>
    }
}
