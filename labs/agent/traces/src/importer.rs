use std::mem;

use kit_model::Importer;

use crate::error::ImportError;
use crate::json::RecordSplitter;
use crate::linker::Linker;
use crate::log::Log;
use crate::records::RecordDispatcher;

/// Larger chunks are divided, so that the splitter never copies an entire file.
const MAX_CHUNK_BYTES: usize = 1 << 16;
const EVENTS_FREED_PER_POLL: usize = 5_000;

#[derive(Default)]
enum Phase {
    #[default]
    Reading,
    Linking(Box<Linker>),
    /// The log is complete, and the unlinked events are being deallocated.
    Freeing(Box<Log>),
}

/// Detects the format of a trace or a saved log from its content, and imports it.
#[derive(Default)]
pub struct TraceImporter {
    splitter: RecordSplitter,
    dispatcher: RecordDispatcher,
    phase: Phase,
}

impl Importer for TraceImporter {
    type Output = Log;
    type Error = ImportError;

    fn push_chunk(&mut self, mut chunk: &str) -> Result<(), ImportError> {
        while !chunk.is_empty() {
            let (prefix, remainder) = chunk.split_at(chunk.floor_char_boundary(MAX_CHUNK_BYTES));
            chunk = remainder;
            self.splitter.push_chunk(prefix);
            while let Some(result) = self.splitter.find_next_record() {
                match result {
                    Ok(record) => {
                        let json = self.splitter.get_record_json();
                        self.dispatcher.handle_record(record, json)?;
                    }
                    Err(error) => self.dispatcher.handle_syntax_error(error),
                }
            }
        }
        Ok(())
    }

    fn poll_finish(&mut self) -> Result<Option<Log>, ImportError> {
        match &mut self.phase {
            Phase::Reading => {
                self.push_chunk("\n")?;
                if let Err(error) = self.splitter.check_end() {
                    self.dispatcher.handle_syntax_error(error);
                }
                let format = self
                    .dispatcher
                    .finish_reading(self.splitter.has_control_bytes())?;
                let linker = Linker::new(
                    format.get_event_order(),
                    self.dispatcher.unlinked.events.len(),
                );
                self.phase = Phase::Linking(Box::new(linker));
            }
            Phase::Linking(linker) => {
                if let Some(linked) = linker.poll_log(&mut self.dispatcher.unlinked)? {
                    self.phase = Phase::Freeing(Box::new(self.dispatcher.finish_log(linked)?));
                }
            }
            Phase::Freeing(log) => {
                let events = &mut self.dispatcher.unlinked.events;
                events.truncate(events.len().saturating_sub(EVENTS_FREED_PER_POLL));
                if events.is_empty() {
                    return Ok(Some(mem::take(log)));
                }
            }
        }
        Ok(None)
    }
}
