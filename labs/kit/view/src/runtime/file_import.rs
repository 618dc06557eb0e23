//! Streams a UTF-8 file into an [`Importer`].

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::Poll;

use bstr::ByteVec;
use gloo_file::callbacks::{FileReader, read_as_array_buffer};
use gloo_file::{Blob, FileReadError};
use js_sys::{ArrayBuffer, Uint8Array};
use kit_model::{Importer, Job, MAX_FILE_MEGABYTES};

/// The importer gets this many bytes per step.
const CHUNK_BYTES: u32 = 65_536;
/// The browser reads this many bytes per request. Reading a large file at once would stall it.
const SLICE_BYTES: u32 = 64 * CHUNK_BYTES;
const MAX_PENDING_SLICES: usize = 4;
/// A chunk is extended by up to this many bytes, so that it ends at a character boundary.
const MAX_CONTINUATION_BYTES: u32 = 3;
const MAX_HEAP_RESERVE_BYTES: u32 = 16 << 20;

/// The message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError<ImportError> {
    #[error("larger than the {MAX_FILE_MEGABYTES} MB limit.")]
    TooLarge,
    #[error("it could not be read.")]
    Unreadable,
    #[error(transparent)]
    Import(ImportError),
}

/// A read of [`SLICE_BYTES`]. Dropping it aborts the read.
struct SliceRequest {
    result: Rc<OnceCell<Result<ArrayBuffer, FileReadError>>>,
    _reader: FileReader,
}

impl SliceRequest {
    fn new(file: &Blob, offset: u32) -> Self {
        let slice = file.slice(
            offset.into(),
            (offset + SLICE_BYTES + MAX_CONTINUATION_BYTES).into(),
        );
        let result = Rc::new(OnceCell::new());
        let destination = Rc::clone(&result);
        let reader = read_as_array_buffer(&slice, move |buffer| {
            destination.get_or_init(|| buffer);
        });
        Self {
            result,
            _reader: reader,
        }
    }
}

struct ChunkReader {
    file: Blob,
    file_bytes: u32,
    consumed_bytes: u32,
    requested_bytes: u32,
    /// The first contains the offset `consumed_bytes`.
    requests: VecDeque<SliceRequest>,
}

impl ChunkReader {
    /// Returns the next chunk's text, or `None` if the browser failed to read it.
    fn poll_chunk(&mut self) -> Poll<Option<String>> {
        while self.requests.len() < MAX_PENDING_SLICES && self.requested_bytes < self.file_bytes {
            self.requests
                .push_back(SliceRequest::new(&self.file, self.requested_bytes));
            self.requested_bytes += SLICE_BYTES;
        }
        let bytes = match self.requests[0].result.get() {
            None => return Poll::Pending,
            Some(Err(_)) => return Poll::Ready(None),
            Some(Ok(buffer)) => Uint8Array::new(buffer),
        };

        let start = self.consumed_bytes % SLICE_BYTES;
        let slice_offset = self.consumed_bytes - start;
        let remaining_bytes = self.file_bytes - slice_offset;
        let mut end = (start + 1)
            .next_multiple_of(CHUNK_BYTES)
            .min(remaining_bytes);
        for _ in 0..MAX_CONTINUATION_BYTES {
            end += u32::from(end < remaining_bytes && is_continuation_byte(bytes.get_index(end)));
        }
        let mut text = bytes.subarray(start, end).to_vec().into_string_lossy();
        if self.consumed_bytes == 0 {
            text = text.trim_start_matches('\u{feff}').to_owned();
        }
        self.consumed_bytes = slice_offset + end;
        if end >= SLICE_BYTES {
            self.requests.pop_front();
        }
        Poll::Ready(Some(text))
    }
}

fn is_continuation_byte(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

type ImportResult<I> = Result<<I as Importer>::Output, FileError<<I as Importer>::Error>>;

/// The job that reads a file and passes it to an importer.
pub(crate) struct FileImport<I: Importer> {
    reader: ChunkReader,
    importer: I,
    on_finish: Box<dyn Fn(ImportResult<I>)>,
}

impl<I: Importer> FileImport<I> {
    pub fn new(
        file: Blob,
        importer: I,
        on_finish: impl Fn(ImportResult<I>) + 'static,
    ) -> Result<Self, FileError<I::Error>> {
        if file.size() > MAX_FILE_MEGABYTES * 1_000_000 {
            return Err(FileError::TooLarge);
        }
        let reader = ChunkReader {
            file_bytes: file.size() as u32,
            file,
            consumed_bytes: 0,
            requested_bytes: 0,
            requests: VecDeque::new(),
        };
        Ok(Self {
            reader,
            importer,
            on_finish: Box::new(on_finish),
        })
    }

    fn poll_output(&mut self) -> Result<Option<I::Output>, FileError<I::Error>> {
        if self.reader.consumed_bytes == self.reader.file_bytes {
            return self.importer.poll_finish().map_err(FileError::Import);
        }
        if let Poll::Ready(chunk) = self.reader.poll_chunk() {
            let chunk = chunk.ok_or(FileError::Unreadable)?;
            self.importer
                .push_chunk(&chunk)
                .map_err(FileError::Import)?;
        }
        Ok(None)
    }
}

impl<I: Importer> Job for FileImport<I> {
    fn run_step(&mut self, _budget: u32) -> bool {
        // The allocator would otherwise grow wasm memory one page at a time, which is slow.
        let reserve_bytes = self.reader.file_bytes.min(MAX_HEAP_RESERVE_BYTES) as usize;
        drop(std::hint::black_box(Vec::<u8>::with_capacity(
            reserve_bytes,
        )));

        let Some(result) = self.poll_output().transpose() else {
            return false;
        };
        (self.on_finish)(result);
        true
    }

    fn get_progress_percent(&self) -> Option<u64> {
        (u64::from(self.reader.consumed_bytes) * 100).checked_div(self.reader.file_bytes.into())
    }
}
