use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use latency_logs::{FieldNames, LogError, Recording};

use super::error::ReplayError;
use super::grid::GridSweep;
use super::trial::LimiterTrial;
use super::warnings::{list_warnings, validate_recording};
use crate::config::Config;

/// An imported file, with the sizing work done on it so far. The page does that work in steps, and
/// the report reuses it.
#[derive(Debug)]
pub struct SizingAnalysis {
    /// An error if the file cannot be parsed with `field_names`.
    recording: Result<Arc<Recording>, LogError>,
    pub field_names: FieldNames,
    /// The file's text, for parsing it with other field names. Empty on the command line.
    pub(crate) source_chunks: Arc<Vec<String>>,
    cache: Mutex<SizingCache>,
}

/// The latest sweep and trial, complete or not.
#[derive(Debug, Default)]
pub(super) struct SizingCache {
    pub sweep: Option<GridSweep>,
    pub trial: Option<LimiterTrial>,
}

impl SizingAnalysis {
    pub(crate) fn new(
        recording: Result<Recording, LogError>,
        field_names: FieldNames,
        source_chunks: Arc<Vec<String>>,
    ) -> Self {
        Self {
            recording: recording.map(Arc::new),
            field_names,
            source_chunks,
            cache: Mutex::default(),
        }
    }

    /// The recording, or the reason that no result under `config` would be valid.
    pub fn get_recording(&self, config: &Config) -> Result<&Arc<Recording>, ReplayError> {
        if self.field_names != config.field_names {
            return Err(ReplayError::ReimportPending);
        }
        let recording = self.recording.as_ref().map_err(LogError::clone)?;
        validate_recording(recording, config)?;
        Ok(recording)
    }

    /// The error of [`Self::get_recording`], or else the reasons that the results under `config`
    /// may be misleading.
    pub fn list_warnings(&self, config: &Config) -> Vec<String> {
        match self.get_recording(config) {
            Ok(recording) => list_warnings(recording, config),
            Err(error) => vec![format!("The file cannot be replayed: {error}")],
        }
    }

    /// The number of named clients, or 0 if the file could not be parsed.
    pub fn count_clients(&self) -> u64 {
        self.recording
            .as_ref()
            .map_or(0, |recording| recording.clients.get_named_count() as u64)
    }

    pub(super) fn lock_cache(&self) -> MutexGuard<'_, SizingCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
