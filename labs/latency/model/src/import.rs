//! Imports a file on the page, where the field names can change after the file is opened.

use std::mem;
use std::sync::Arc;

use kit_model::{Importer, Job};
use latency_logs::{FieldNames, LogError, LogImporter};

use crate::sizing::SizingAnalysis;

/// Parses a log and retains its text, so that a [`ReimportJob`] can parse it again.
pub struct AnalysisImporter {
    log_importer: LogImporter,
    field_names: FieldNames,
    chunks: Vec<String>,
}

impl AnalysisImporter {
    pub fn new(field_names: FieldNames) -> Self {
        Self {
            log_importer: LogImporter::new(field_names.clone()),
            field_names,
            chunks: Vec::new(),
        }
    }
}

impl Importer for AnalysisImporter {
    type Output = SizingAnalysis;
    type Error = LogError;

    fn push_chunk(&mut self, chunk: &str) -> Result<(), LogError> {
        self.chunks.push(chunk.to_owned());
        self.log_importer.push_chunk(chunk)
    }

    fn poll_finish(&mut self) -> Result<Option<SizingAnalysis>, LogError> {
        let Some(recording) = self.log_importer.poll_finish()? else {
            return Ok(None);
        };
        let chunks = Arc::new(mem::take(&mut self.chunks));
        Ok(Some(SizingAnalysis::new(
            Ok(recording),
            self.field_names.clone(),
            chunks,
        )))
    }
}

/// Parses an open file with other field names. If that fails, the file stays open and the
/// resulting analysis holds the error.
pub struct ReimportJob {
    log_importer: LogImporter,
    field_names: FieldNames,
    chunks: Arc<Vec<String>>,
    chunk_index: usize,
    pub result: Option<Arc<SizingAnalysis>>,
}

impl ReimportJob {
    pub fn new(analysis: &SizingAnalysis, field_names: FieldNames) -> Self {
        Self {
            log_importer: LogImporter::new(field_names.clone()),
            field_names,
            chunks: analysis.source_chunks.clone(),
            chunk_index: 0,
            result: None,
        }
    }

    /// Whether this job parses the file of `analysis` with `field_names`.
    pub fn is_for(&self, analysis: &SizingAnalysis, field_names: &FieldNames) -> bool {
        Arc::ptr_eq(&self.chunks, &analysis.source_chunks) && self.field_names == *field_names
    }
}

impl Job for ReimportJob {
    /// Parses one chunk, whatever the budget.
    fn run_step(&mut self, _budget: u32) -> bool {
        if self.result.is_some() {
            return true;
        }
        let outcome = match self.chunks.get(self.chunk_index) {
            Some(chunk) => self.log_importer.push_chunk(chunk).map(|()| None),
            None => self.log_importer.poll_finish(),
        };
        self.chunk_index += 1;
        if let Some(recording) = outcome.transpose() {
            let analysis =
                SizingAnalysis::new(recording, self.field_names.clone(), self.chunks.clone());
            self.result = Some(Arc::new(analysis));
        }
        self.result.is_some()
    }

    fn get_progress_percent(&self) -> Option<u64> {
        Some((self.chunk_index * 100 / self.chunks.len().max(1)).min(100) as u64)
    }
}
