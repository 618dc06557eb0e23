//! Reading text with size limits and encoding checks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use jiff::Timestamp;

const MEGABYTE: u64 = 1_000_000;
const MAX_FIELD_BYTES: usize = 20_000;

/// The documented maximum size of one kind of input.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    subject: &'static str,
    megabytes: u64,
}

impl SizeLimit {
    pub const FEED: Self = Self {
        subject: "a feed",
        megabytes: 512,
    };
    pub const POST: Self = Self {
        subject: "a post",
        megabytes: 16,
    };
    pub const LAB_FILE: Self = Self {
        subject: "a lab's file",
        megabytes: kit_model::MAX_FILE_MEGABYTES,
    };

    pub fn check_size(self, byte_count: u64) -> Result<()> {
        ensure!(
            byte_count <= self.megabytes * MEGABYTE,
            "larger than the {} MB limit for {}",
            self.megabytes,
            self.subject
        );
        Ok(())
    }
}

/// Limits a field, such as a title, that is repeated on other pages.
pub fn check_field_length(name: &str, byte_count: usize) -> Result<()> {
    ensure!(
        byte_count <= MAX_FIELD_BYTES,
        "{name} is longer than the limit of {} kB",
        MAX_FIELD_BYTES / 1_000
    );
    Ok(())
}

pub fn read_file(path: &Path, limit: SizeLimit) -> Result<String> {
    read_file_bytes(path, limit)
        .and_then(|bytes| decode_text(&bytes))
        .with_context(|| path.display().to_string())
}

/// Like [`read_file`], but replaces invalid bytes with U+FFFD, so that only their line of a log is
/// lost.
pub fn read_file_lossy(path: &Path, limit: SizeLimit) -> Result<String> {
    let bytes = read_file_bytes(path, limit).with_context(|| path.display().to_string())?;
    Ok(UTF_8.decode(&bytes).0.into_owned())
}

/// `declared_length` is the size in bytes that `source` announces, or 0 if unknown.
pub fn read_text(source: impl Read, declared_length: u64, limit: SizeLimit) -> Result<String> {
    decode_text(&read_bytes(source, declared_length, limit)?)
}

/// Falls back to the current time if the file system records none.
pub fn get_modification_time(path: &Path) -> Timestamp {
    let modified = path
        .metadata()
        .and_then(|metadata| metadata.modified())
        .ok();
    modified
        .and_then(|time| time.try_into().ok())
        .unwrap_or_else(Timestamp::now)
}

fn read_file_bytes(path: &Path, limit: SizeLimit) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let declared_length = file.metadata()?.len();
    read_bytes(file, declared_length, limit)
}

fn read_bytes(source: impl Read, declared_length: u64, limit: SizeLimit) -> Result<Vec<u8>> {
    limit.check_size(declared_length)?;
    let mut bytes = Vec::with_capacity(declared_length as usize);
    source
        .take(limit.megabytes * MEGABYTE + 1)
        .read_to_end(&mut bytes)?;
    limit.check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// Decodes `bytes` as UTF-8, or in the encoding that a byte-order mark specifies.
fn decode_text(bytes: &[u8]) -> Result<String> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) if encoding != UTF_8 => {
            bail!("not valid {}. Save it as UTF-8", encoding.name())
        }
        _ => {
            let offset = Encoding::utf8_valid_up_to(bytes);
            let line = memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1;
            bail!(
                "line {line}: the byte 0x{:02X} at offset {offset} is not UTF-8. Save it as UTF-8",
                bytes[offset]
            )
        }
    }
}

/// The 1-based number of the line that contains the byte at `offset`.
pub fn get_line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}
