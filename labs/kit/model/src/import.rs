use std::error::Error;

/// A larger file is rejected before it is read.
pub const MAX_FILE_MEGABYTES: u64 = 256;

/// Parses a file's text in chunks, so that a page can show progress and be cancelled. Chunk
/// boundaries may fall anywhere, and must not affect the result.
pub trait Importer {
    type Output;
    /// Its message names the position and the cause.
    type Error: Error;

    fn push_chunk(&mut self, chunk: &str) -> Result<(), Self::Error>;

    /// Called repeatedly after the last chunk, until it returns the output. Each call should take
    /// a few milliseconds at most.
    fn poll_finish(&mut self) -> Result<Option<Self::Output>, Self::Error>;

    /// Imports `text` as a single chunk.
    fn import_text(mut self, text: &str) -> Result<Self::Output, Self::Error>
    where
        Self: Sized,
    {
        self.push_chunk(text)?;
        loop {
            if let Some(output) = self.poll_finish()? {
                return Ok(output);
            }
        }
    }
}
