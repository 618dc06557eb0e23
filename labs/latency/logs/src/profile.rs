//! Selects the fields to read, once per file, from the names and values in its first records.

use enum_map::EnumMap;
use kit_model::Nanos;
use kit_model::format::format_excerpt;

use crate::error::LogError;
use crate::names::{Priority, Role, has_generic_time_name, is_same_name, match_role};
use crate::selection::{FIRST_HOP_SUFFIX, FieldNames, FieldSelection};
use crate::values::{ValueKind, classify_value, is_missing};
use crate::visitor::{FieldVisitor, RecordSink, RecordStatus};

/// Further paths are ignored, unless their names match a [`Role`].
const MAX_PATHS: usize = 200;
/// Further paths are ignored, even if their names match a [`Role`].
const MAX_RECOGNIZED_PATHS: usize = 2 * MAX_PATHS;
/// Durations almost never increase this many times with no decrease.
const MIN_ASCENDING_STEPS: u32 = 8;

/// Statistics for one field's values.
#[derive(Default)]
struct FieldProfile {
    path: String,
    role: Option<(Role, Priority)>,
    kind_counts: EnumMap<ValueKind, u32>,
    /// The records in which it has a value, in ascending order.
    record_indexes: Vec<usize>,
    previous_time: Option<Nanos>,
    increase_count: u32,
    has_decrease: bool,
}

impl FieldProfile {
    fn has_values(&self) -> bool {
        !self.record_indexes.is_empty()
    }

    fn is_ascending(&self) -> bool {
        self.increase_count >= MIN_ASCENDING_STEPS && !self.has_decrease
    }

    fn count_shared_records(&self, other: &Self) -> usize {
        self.record_indexes
            .iter()
            .filter(|index| other.record_indexes.binary_search(index).is_ok())
            .count()
    }

    fn is_absolute_time(&self) -> bool {
        self.kind_counts[ValueKind::Date] + self.kind_counts[ValueKind::Epoch]
            > self.kind_counts[ValueKind::SmallNumber]
    }

    fn get_priority(&self, role: Role) -> Option<Priority> {
        self.role
            .filter(|(own_role, _)| *own_role == role)
            .map(|(_, priority)| priority)
    }
}

/// The fields of a file's first records.
#[derive(Default)]
pub struct Profile {
    fields: Vec<FieldProfile>,
    record_count: usize,
}

impl FieldVisitor for Profile {
    fn visit_field(&mut self, path: &str, value: &str) {
        let index = self
            .fields
            .iter()
            .position(|field| field.path == path)
            .unwrap_or(self.fields.len());
        if index == self.fields.len() {
            let role = match_role(path);
            let max_paths = if role.is_some() {
                MAX_RECOGNIZED_PATHS
            } else {
                MAX_PATHS
            };
            if index >= max_paths {
                return;
            }
            self.fields.push(FieldProfile {
                path: path.to_owned(),
                role,
                ..FieldProfile::default()
            });
        }
        // Database exports have their own placeholders.
        if is_missing(value) || matches!(value, "NULL" | "null" | "\\N") {
            return;
        }
        let (kind, time) = classify_value(value);
        let field = &mut self.fields[index];
        field.kind_counts[kind] += 1;
        field.record_indexes.push(self.record_count);
        if let Some((time, previous_time)) = time.zip(field.previous_time) {
            field.increase_count += u32::from(time > previous_time);
            field.has_decrease |= time < previous_time;
        }
        field.previous_time = time;
    }
}

impl RecordSink for Profile {
    fn end_record(&mut self, _: u64, _: &str, _: RecordStatus) -> Result<(), LogError> {
        self.record_count += 1;
        Ok(())
    }
}

impl Profile {
    pub fn select_fields(&self, requested: &FieldNames) -> Result<FieldSelection, LogError> {
        let mut selection = FieldSelection {
            available: self.fields.iter().map(|field| field.path.clone()).collect(),
            ..FieldSelection::default()
        };
        let time_path = match self.resolve_name(&requested.time) {
            Some(path) => path,
            None => {
                let field = self.select_time_field(selection.format_available_paths())?;
                selection
                    .alternatives
                    .extend(self.list_alternatives(Role::Time, field));
                field.path.clone()
            }
        };

        let is_existing_path = self
            .fields
            .iter()
            .any(|field| field.path == requested.client);
        let list_name = requested
            .client
            .strip_suffix(FIRST_HOP_SUFFIX)
            .filter(|_| !is_existing_path);
        selection.is_first_hop = list_name.is_some();
        if let Some(path) = self.resolve_name(list_name.unwrap_or(&requested.client)) {
            selection.paths[Role::Client] = Some(path);
        } else if let Some(field) = self.select_client_field(&time_path) {
            selection
                .alternatives
                .extend(self.list_alternatives(Role::Client, field));
            selection.paths[Role::Client] = Some(field.path.clone());
            selection.paths[Role::Forwarded] = self.find_path(Role::Forwarded);
        } else {
            selection.paths[Role::Client] = self.find_path(Role::Forwarded);
        }

        if requested.cost != "none" {
            selection.paths[Role::Cost] = self
                .resolve_name(&requested.cost)
                .or_else(|| self.find_path(Role::Cost));
        }
        // nginx's `msec` is the end of a request, and precise enough to subtract its duration from.
        if time_path
            .rsplit(['.', '/'])
            .next()
            .is_some_and(|name| is_same_name(name, "msec"))
        {
            selection.paths[Role::Elapsed] = self.find_path(Role::Elapsed);
        }
        selection.paths[Role::Time] = Some(time_path);
        Ok(selection)
    }

    fn find_path(&self, role: Role) -> Option<String> {
        self.find_best_field(role, FieldProfile::has_values)
            .map(|field| field.path.clone())
    }

    /// The path that a parameter names. An unknown `name` is kept, because it may first occur later
    /// in the file.
    fn resolve_name(&self, name: &str) -> Option<String> {
        let mut paths = self.fields.iter().map(|field| field.path.as_str());
        let path = paths
            .clone()
            .find(|path| *path == name)
            .or_else(|| paths.find(|path| is_same_name(path, name)));
        (!name.is_empty()).then(|| path.unwrap_or(name).to_owned())
    }

    fn list_candidates(&self, role: Role) -> impl Iterator<Item = &FieldProfile> {
        self.fields
            .iter()
            .filter(move |field| field.get_priority(role).is_some())
    }

    /// The field with the best name for `role`, preferring those that satisfy `is_preferred`.
    fn find_best_field(
        &self,
        role: Role,
        is_preferred: impl Fn(&FieldProfile) -> bool,
    ) -> Option<&FieldProfile> {
        let candidates = self.list_candidates(role);
        candidates.min_by_key(|field| {
            (
                !is_preferred(field),
                !field.has_values(),
                field.get_priority(role),
            )
        })
    }

    /// The other fields for `role` that never occur in the same record as `selected`.
    fn list_alternatives(&self, role: Role, selected: &FieldProfile) -> Vec<(Role, String)> {
        let is_alternative = |field: &&FieldProfile| {
            let is_same_kind =
                role != Role::Time || field.is_absolute_time() == selected.is_absolute_time();
            field.has_values() && is_same_kind && field.count_shared_records(selected) == 0
        };
        self.list_candidates(role)
            .filter(is_alternative)
            .map(|field| (role, field.path.clone()))
            .collect()
    }

    /// Prefers a field that most requests have to a sparse one, such as a signed-in user.
    fn select_client_field(&self, time_path: &str) -> Option<&FieldProfile> {
        let time = self.fields.iter().find(|field| field.path == time_path);
        let count_requests =
            |field: &FieldProfile| time.map_or(0, |time| field.count_shared_records(time));
        let max_count = self
            .list_candidates(Role::Client)
            .map(count_requests)
            .max()?;
        self.find_best_field(Role::Client, |field| {
            count_requests(field) * 10 >= max_count * 9
        })
    }

    /// Prefers dates and epoch times to small numbers, which may be durations. Fails if another
    /// field is as likely. `available_paths` ends the error's message.
    fn select_time_field(&self, available_paths: String) -> Result<&FieldProfile, LogError> {
        let Some(best) = self.find_best_field(Role::Time, FieldProfile::is_absolute_time) else {
            return Err(LogError::MissingTimeField { available_paths });
        };
        let get_depth = |field: &FieldProfile| {
            field
                .get_priority(Role::Time)
                .map_or(usize::MAX, |priority| priority.depth)
        };
        let is_small_number =
            !best.is_absolute_time() && best.kind_counts[ValueKind::SmallNumber] > 0;
        let is_equally_likely = |field: &&FieldProfile| {
            let has_time_name = field.has_values() && get_depth(field) <= get_depth(best);
            let has_dates = field.kind_counts[ValueKind::Date] > 0;
            if field.path == best.path {
                false
            } else if is_small_number {
                let has_epoch_times = field.is_absolute_time() && best.has_decrease;
                has_dates || has_epoch_times || has_time_name && !best.is_ascending()
            } else {
                let may_be_time = has_time_name || has_dates;
                has_generic_time_name(&best.path)
                    && !best.is_ascending()
                    && may_be_time
                    && field.is_ascending()
            }
        };
        let Some(other) = self.fields.iter().find(is_equally_likely) else {
            return Ok(best);
        };
        let path = format_excerpt(&best.path);
        let other_path = format_excerpt(&other.path);
        Err(if is_small_number {
            LogError::PossibleDuration {
                path,
                other_path,
                available_paths,
            }
        } else {
            LogError::PossibleUnrelatedDate {
                path,
                other_path,
                available_paths,
            }
        })
    }
}
