//! The search index: sorted terms split into small shards, so that a query fetches only a few.
//! `src/pages/search.js` reads it.

mod terms;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::content::NOT_FOUND_ROUTE;
use crate::html::Body;
use crate::site::{Destination, Site};
use terms::for_each_term;

/// A shard ends once its size reaches this many postings.
const POSTINGS_PER_SHARD: usize = 6_000;
/// The size of a term's own text, in postings.
const TERM_OVERHEAD: usize = 4;
const DOCUMENTS_PER_FILE: usize = 50;
/// Terms are counted in parallel, in batches of this many documents to bound memory.
const BATCH_SIZE: usize = 256;
/// An occurrence in a title, summary or tag counts as this many in the body.
const METADATA_WEIGHT: u32 = 6;
/// The term frequency saturation of BM25.
const BM25_K1: f32 = 1.2;
/// The document length normalization of BM25.
const BM25_B: f32 = 0.75;

struct Document<'a> {
    route: String,
    title: &'a str,
    description: &'a str,
    tags: String,
    date: String,
    body: &'a Body,
}

struct Posting {
    document_index: u32,
    term_frequency: u32,
}

/// A term and its encoded postings. Each posting is two numbers: the difference from the previous
/// document index, and a score from 1 to 99.
type IndexEntry = (String, Vec<u32>);

pub fn write_search_index(site: &Site, destination: &dyn Destination) -> Result<()> {
    let documents = collect_documents(site);
    let entries = build_inverted_index(&documents);
    let shards = split_into_shards(&entries)
        .into_par_iter()
        .map(|shard| {
            let (first_term, _) = &shard[0];
            Ok((first_term, write_hashed_file(shard, destination)?))
        })
        .collect::<Result<Vec<_>>>()?;
    let describe_document = |document: &Document| {
        json!([
            site.base_url.resolve_path(&document.route),
            document.title,
            document.description,
            document.date
        ])
    };
    let lists = documents
        .par_chunks(DOCUMENTS_PER_FILE)
        .map(|chunk| {
            write_hashed_file(
                chunk.iter().map(describe_document).collect::<Vec<_>>(),
                destination,
            )
        })
        .collect::<Result<Vec<_>>>()?;
    let index = json!({
        "count": documents.len(),
        "perList": DOCUMENTS_PER_FILE,
        "lists": lists,
        "shards": shards,
    });
    destination.write_file("search/index.json", index.to_string().as_bytes())
}

/// Writes `value` as `search/HASH.json`, and returns the hash.
fn write_hashed_file(value: impl Serialize, destination: &dyn Destination) -> Result<String> {
    let bytes = serde_json::to_vec(&value)?;
    let hash = format!("{:016x}", xxh3_64(&bytes));
    destination.write_file(&format!("search/{hash}.json"), &bytes)?;
    Ok(hash)
}

fn split_into_shards(entries: &[IndexEntry]) -> Vec<&[IndexEntry]> {
    let mut shards = Vec::new();
    let mut start = 0;
    let mut shard_size = 0;
    for (index, (_, encoded_postings)) in entries.iter().enumerate() {
        shard_size += encoded_postings.len() / 2 + TERM_OVERHEAD;
        if shard_size >= POSTINGS_PER_SHARD || index + 1 == entries.len() {
            shards.push(&entries[start..=index]);
            start = index + 1;
            shard_size = 0;
        }
    }
    shards
}

fn collect_documents(site: &Site) -> Vec<Document<'_>> {
    let guides = site.guides.iter().map(|guide| Document {
        route: guide.lab.get_route(),
        title: guide.lab.get_definition().title,
        description: guide.lab.get_definition().question,
        tags: String::new(),
        date: String::new(),
        body: &guide.body,
    });
    let pages = site
        .pages
        .iter()
        .filter(|page| page.post.route != NOT_FOUND_ROUTE);
    let articles = site.posts.iter().chain(pages).map(|article| Document {
        route: article.post.route.clone(),
        title: article.get_display_title(),
        description: article.post.summary.as_deref().unwrap_or_default(),
        tags: article.post.tags.join(" "),
        date: article
            .post
            .date
            .map(|date| date.format_long_date())
            .unwrap_or_default(),
        body: &article.body,
    });
    guides.chain(articles).collect()
}

/// The entries are sorted by UTF-16 code units, as JavaScript compares strings.
fn build_inverted_index(documents: &[Document]) -> Vec<IndexEntry> {
    let mut postings = FxHashMap::<String, Vec<Posting>>::default();
    let mut document_lengths = Vec::new();
    for batch in documents.chunks(BATCH_SIZE) {
        for frequencies in batch.par_iter().map(count_terms).collect::<Vec<_>>() {
            let document_index = document_lengths.len() as u32;
            document_lengths.push(frequencies.values().sum::<u32>() as f32);
            for (term, term_frequency) in frequencies {
                postings.entry(term).or_default().push(Posting {
                    document_index,
                    term_frequency,
                });
            }
        }
    }
    let mean_length = document_lengths.iter().sum::<f32>() / document_lengths.len() as f32;
    let mut entries: Vec<_> = postings
        .into_par_iter()
        .map(|(term, postings)| {
            (
                term,
                encode_postings(&postings, &document_lengths, mean_length),
            )
        })
        .collect();
    entries.par_sort_unstable_by(|(left, _), (right, _)| {
        left.encode_utf16().cmp(right.encode_utf16())
    });
    entries
}

fn encode_postings(postings: &[Posting], document_lengths: &[f32], mean_length: f32) -> Vec<u32> {
    let mut encoded = Vec::with_capacity(postings.len() * 2);
    let mut previous_index = 0;
    for posting in postings {
        let length = document_lengths[posting.document_index as usize];
        let damping = BM25_K1 * (1.0 - BM25_B + BM25_B * length / mean_length);
        let frequency = posting.term_frequency as f32;
        let score = (99.0 * frequency / (frequency + damping)).ceil() as u32;
        encoded.extend([posting.document_index - previous_index, score]);
        previous_index = posting.document_index;
    }
    encoded
}

fn count_terms(document: &Document) -> FxHashMap<String, u32> {
    let mut counts = FxHashMap::<String, u32>::default();
    let metadata = [document.title, document.description, &document.tags].join(" ");
    for (text, weight) in [
        (metadata, METADATA_WEIGHT),
        (document.body.extract_text(), 1),
    ] {
        for_each_term(&text, |term| match counts.get_mut(term) {
            Some(count) => *count += weight,
            None => {
                counts.insert(term.to_owned(), weight);
            }
        });
    }
    counts
}
