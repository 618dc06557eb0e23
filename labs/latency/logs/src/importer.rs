use std::mem::take;

use kit_model::Importer;

use crate::collector::Collector;
use crate::detection::{Format, detect_format};
use crate::error::LogError;
use crate::lines::{LineSplitter, MAX_LINE_BYTES};
use crate::profile::Profile;
use crate::recording::Recording;
use crate::records::RecordParser;
use crate::selection::FieldNames;
use crate::skipped::SkipReason;
use crate::visitor::FieldVisitor;
use crate::{access, json};

/// The format and the fields are detected from this many lines, or from the first
/// [`MAX_LINE_BYTES`] bytes.
const MAX_SAMPLE_LINES: usize = 200;

/// Imports an access log, JSON Lines or CSV.
#[derive(Default)]
pub struct LogImporter {
    splitter: LineSplitter,
    pipeline: Pipeline,
    has_input_ended: bool,
}

/// The stages that follow line splitting.
#[derive(Default)]
struct Pipeline {
    requested: FieldNames,
    /// The first lines, until `parser` exists.
    sample: Vec<String>,
    sample_bytes: usize,
    /// The number of blank lines before `sample`.
    leading_blank_count: u64,
    parser: Option<RecordParser>,
    collector: Collector,
}

impl LogImporter {
    pub fn new(requested: FieldNames) -> Self {
        Self {
            pipeline: Pipeline {
                requested,
                ..Pipeline::default()
            },
            ..Self::default()
        }
    }
}

impl Importer for LogImporter {
    type Output = Recording;
    type Error = LogError;

    fn push_chunk(&mut self, chunk: &str) -> Result<(), LogError> {
        self.splitter
            .push_chunk(chunk, |line| self.pipeline.push_line(line))
    }

    fn poll_finish(&mut self) -> Result<Option<Recording>, LogError> {
        if !self.has_input_ended {
            self.has_input_ended = true;
            self.pipeline.end_input(&self.splitter.partial_line)?;
        }
        let Pipeline {
            parser, collector, ..
        } = &mut self.pipeline;
        Ok(parser
            .as_ref()
            .and_then(|parser| collector.poll_recording(&parser.format)))
    }
}

impl Pipeline {
    fn push_line(&mut self, line: &str) -> Result<(), LogError> {
        if line.len() > MAX_LINE_BYTES {
            return self.skip_long_line(line);
        }
        let line = strip_byte_order_mark(line);
        if let Some(parser) = &mut self.parser {
            return parser.parse_line(line, &mut self.collector);
        }
        if self.sample.is_empty() && line.trim_ascii().is_empty() {
            self.leading_blank_count += 1;
        } else {
            self.sample.push(line.to_owned());
        }
        self.sample_bytes += line.len();
        if self.sample.len() >= MAX_SAMPLE_LINES || self.sample_bytes > MAX_LINE_BYTES {
            self.ensure_parser(None)?;
        }
        Ok(())
    }

    fn skip_long_line(&mut self, line: &str) -> Result<(), LogError> {
        if self.parser.is_none() && self.sample.is_empty() {
            return Err(LogError::FirstLineTooLong);
        }
        let (parser, collector) = self.ensure_parser(None)?;
        parser.flush_open_row(collector)?;
        parser.line_count += 1;
        collector
            .skipped
            .add_line(parser.line_count, SkipReason::TooLong, line);
        Ok(())
    }

    /// Returns the parser and its sink. The first call passes `last_line` to `create_parser`.
    fn ensure_parser(
        &mut self,
        last_line: Option<&str>,
    ) -> Result<(&mut RecordParser, &mut Collector), LogError> {
        let parser = match self.parser.take() {
            Some(parser) => parser,
            None => self.create_parser(last_line)?,
        };
        Ok((self.parser.insert(parser), &mut self.collector))
    }

    /// Detects the format and the fields, and parses the sample. `last_line` is profiled with the
    /// sample, but left for the caller to parse.
    fn create_parser(&mut self, last_line: Option<&str>) -> Result<RecordParser, LogError> {
        let mut sample = take(&mut self.sample);
        let line_count = sample.len();
        sample.extend(last_line.map(str::to_owned));
        let mut format = detect_format(&sample, &self.requested.time)?;
        let selection = create_profile(&format, &sample)?.select_fields(&self.requested)?;
        self.collector = Collector::new(selection);
        if let Format::Csv(header) = &mut format {
            header.line_count += self.leading_blank_count;
        }
        let mut parser = RecordParser::new(format);
        parser.line_count = self.leading_blank_count;
        for line in &sample[..line_count] {
            parser.parse_line(line, &mut self.collector)?;
        }
        Ok(parser)
    }

    /// `last_line` is the text after the file's last line break.
    fn end_input(&mut self, last_line: &str) -> Result<(), LogError> {
        let last_line = strip_byte_order_mark(last_line);
        let (parser, collector) = self.ensure_parser(Some(last_line))?;
        let previous_skipped_count = collector.skipped.get_total_count();
        parser.parse_line(last_line, collector)?;
        let has_open_quote = parser.has_open_row() && last_line.contains('"');
        let is_last_skipped = collector.skipped.get_total_count() > previous_skipped_count;
        parser.flush_open_row(collector)?;
        let is_truncated = match parser.format {
            Format::Access => access::is_truncated(last_line),
            Format::Json => {
                let result = json::visit_fields(
                    last_line.trim_ascii(),
                    &mut String::new(),
                    &mut Profile::default(),
                );
                result == Err(SkipReason::Truncated)
            }
            Format::Csv(_) => {
                has_open_quote || collector.has_dates && is_last_skipped && !last_line.is_empty()
            }
        };
        if is_truncated {
            return Err(LogError::Truncated {
                line_number: parser.line_count,
            });
        }
        self.collector.end_input(&self.requested)
    }
}

/// Concatenated files may have a byte-order mark on any line.
fn strip_byte_order_mark(line: &str) -> &str {
    line.strip_prefix('\u{feff}').unwrap_or(line)
}

fn create_profile(format: &Format, sample: &[String]) -> Result<Profile, LogError> {
    let mut profile = Profile::default();
    match format {
        Format::Csv(header) => {
            for name in &header.columns {
                profile.visit_field(name, "");
            }
        }
        // X-Forwarded-For may first occur after the sample.
        Format::Access => {
            for name in ["time_local", "remote_addr", "x_forwarded_for"] {
                profile.visit_field(name, "");
            }
        }
        Format::Json => {}
    }
    let mut parser = RecordParser::new(format.clone());
    for line in sample {
        parser.parse_line(line, &mut profile)?;
    }
    parser.flush_open_row(&mut profile)?;
    Ok(profile)
}
