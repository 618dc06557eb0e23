//! The pipeline's policies, as pure functions.

use kit_model::{MINUTE, Nanos};
use thiserror::Error;

use crate::state_keys::PipelineStage;

/// A change of fewer lines gets the minimum review, and has no major defect.
pub(super) const SMALL_CHANGE_LINES: u64 = 60;
/// Both lists are assumptions.
const DOCUMENTATION_KEYWORDS: &[&str] = &["typo", "wording", "readme", "docs"];
const VERIFICATION_KEYWORDS: &[&str] = &["test", "template", "generated", "manifest", "acceptance"];

/// The complexity budget of an issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Profile {
    pub name: &'static str,
    pub max_review_rounds: u64,
    pub time_budget: Nanos,
    /// The mean time that one agent spends on one stage. Assumed.
    pub stage_duration: Nanos,
}

impl Profile {
    const FAST_DOCS: Self = Self {
        name: "fast-docs",
        max_review_rounds: 1,
        time_budget: MINUTE.saturating_mul(15),
        stage_duration: MINUTE,
    };
    const STANDARD: Self = Self {
        name: "standard",
        max_review_rounds: 2,
        time_budget: MINUTE.saturating_mul(30),
        stage_duration: MINUTE.saturating_mul(2),
    };
    /// Its `time_budget` is assumed.
    pub const DEEP: Self = Self {
        name: "deep",
        max_review_rounds: 4,
        time_budget: MINUTE.saturating_mul(240),
        stage_duration: MINUTE.saturating_mul(7),
    };
}

/// Selects a profile by the keywords in the `title` of an issue.
pub(super) fn classify_issue(title: &str) -> Profile {
    let title = title.to_ascii_lowercase();
    let has_keyword = |keywords: &[&str]| keywords.iter().any(|keyword| title.contains(keyword));
    if !has_keyword(DOCUMENTATION_KEYWORDS) {
        Profile::DEEP
    } else if has_keyword(VERIFICATION_KEYWORDS) {
        Profile::STANDARD
    } else {
        Profile::FAST_DOCS
    }
}

/// The agents of one review round. Finders report defects, and verifiers confirm them.
pub(super) struct ReviewTeam {
    pub finder_count: u64,
    pub max_verifier_count: u64,
}

/// The team that reviews `line_count` lines: a fix if `is_delta`, or else the entire change.
pub(super) fn plan_review_team(line_count: u64, is_delta: bool) -> ReviewTeam {
    let (finder_count, max_verifier_count) = if line_count < SMALL_CHANGE_LINES {
        (1, 2)
    } else if is_delta {
        (line_count.div_ceil(300).clamp(1, 3), 4)
    } else {
        (line_count.div_ceil(150).clamp(2, 5), 8)
    };
    ReviewTeam {
        finder_count,
        max_verifier_count,
    }
}

/// The "Work items" section of a design.
pub(super) struct WorkItems {
    pub item_count: usize,
    /// Whether the section starts with a `Why split:` line that contains a number.
    pub is_split_justified: bool,
}

pub(super) fn parse_work_items(design: &str) -> WorkItems {
    let section = design
        .split_once("## Work items\n")
        .map_or("", |(_, section)| section);
    let lines: Vec<_> = section
        .lines()
        .take_while(|line| !line.starts_with('#'))
        .collect();
    let reason = lines
        .first()
        .and_then(|line| line.strip_prefix("Why split:"));
    WorkItems {
        item_count: lines.iter().filter(|line| line.starts_with("- ")).count(),
        is_split_justified: reason
            .is_some_and(|reason| reason.bytes().any(|byte| byte.is_ascii_digit())),
    }
}

/// The headings that the artifact of `stage` must have.
pub(super) fn get_required_sections(stage: PipelineStage) -> &'static [&'static str] {
    match stage {
        PipelineStage::Investigate => &["Root cause", "Evidence", "Unknowns"],
        PipelineStage::Design => &["Approach", "Rejected", "Files", "Proof"],
        PipelineStage::Implement => &["Changed", "Deviations"],
        PipelineStage::Test => &["Command", "Two-sided", "Result"],
        PipelineStage::Claim | PipelineStage::Review | PipelineStage::Merge => &[],
    }
}

/// What an agent submits to the gate at the end of a stage.
pub(super) struct Submission<'a> {
    /// The artifact, in Markdown.
    pub artifact: &'a str,
    pub has_approved_prerequisites: bool,
    pub is_test_output_missing: bool,
}

/// Why the gate rejects a [`Submission`].
#[derive(Debug, PartialEq, Eq, Error)]
pub(super) enum GateError {
    #[error("a stage that it needs is not approved")]
    UnapprovedPrerequisite,
    #[error("its write-up is blank")]
    BlankArtifact,
    #[error("it has no {name} section")]
    MissingSection { name: &'static str },
    #[error("it saved no test output")]
    MissingTestOutput,
}

pub(super) fn validate_submission(
    submission: &Submission,
    required_sections: &[&'static str],
) -> Result<(), GateError> {
    if !submission.has_approved_prerequisites {
        return Err(GateError::UnapprovedPrerequisite);
    }
    if submission.artifact.trim().is_empty() {
        return Err(GateError::BlankArtifact);
    }
    if let Some(&name) = required_sections
        .iter()
        .find(|name| !has_section(submission.artifact, name))
    {
        return Err(GateError::MissingSection { name });
    }
    if submission.is_test_output_missing {
        return Err(GateError::MissingTestOutput);
    }
    Ok(())
}

/// Whether `artifact` has a heading or an emphasised line whose text is `name`.
fn has_section(artifact: &str, name: &str) -> bool {
    artifact
        .lines()
        .any(|line| line.starts_with(['#', '*']) && line.trim_matches(['#', '*', ' ']) == name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DurationStats {
    pub min: Nanos,
    pub median: Nanos,
    pub max: Nanos,
}

/// Returns `None` for fewer than two `durations`.
pub(super) fn compute_duration_stats(mut durations: Vec<Nanos>) -> Option<DurationStats> {
    durations.sort_unstable();
    let [min, .., max] = durations[..] else {
        return None;
    };
    let lower_median = durations[(durations.len() - 1) / 2];
    let upper_median = durations[durations.len() / 2];
    Some(DurationStats {
        min,
        median: (lower_median + upper_median) / 2,
        max,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classify_issue_selects_profile_by_keyword() {
        let titles = [
            "Typo in the README",
            "Docs: add acceptance criteria",
            "Retry failed uploads",
        ];
        assert_eq!(
            titles.map(classify_issue),
            [Profile::FAST_DOCS, Profile::STANDARD, Profile::DEEP]
        );
    }

    #[test]
    fn plan_review_team_scales_with_line_count() {
        for (line_count, is_delta, expected) in [
            (59, false, (1, 2)),
            (60, false, (2, 8)),
            (301, false, (3, 8)),
            (1_286, false, (5, 8)),
            (300, true, (1, 4)),
            (301, true, (2, 4)),
            (3_993, true, (3, 4)),
        ] {
            let team = plan_review_team(line_count, is_delta);
            assert_eq!(
                (team.finder_count, team.max_verifier_count),
                expected,
                "{line_count}"
            );
        }
    }

    #[test]
    fn parse_work_items_requires_numeric_reason_on_first_line() {
        for (first_line, expected) in [
            ("", false),
            ("Why split: it is big\n", false),
            ("Why split: 900 lines\n", true),
        ] {
            let items = parse_work_items(&format!(
                "## Work items\n{first_line}- a\n- b\n## Files\n- c\n"
            ));
            assert_eq!(items.item_count, 2, "{first_line}");
            assert_eq!(items.is_split_justified, expected, "{first_line}");
        }
    }

    #[test]
    fn validate_submission_requires_heading_for_section() {
        let validate_artifact = |artifact: &str| {
            let submission = Submission {
                artifact,
                has_approved_prerequisites: true,
                is_test_output_missing: false,
            };
            validate_submission(&submission, &["Proof"])
        };
        assert_eq!(
            validate_artifact("No Proof yet").unwrap_err().to_string(),
            "it has no Proof section"
        );
        assert_eq!(validate_artifact("## Proof"), Ok(()));
        assert_eq!(validate_artifact("**Proof**"), Ok(()));
    }

    #[test]
    fn compute_duration_stats_requires_two_samples() {
        let compute_stats = |nanos: &[u64]| {
            let stats = compute_duration_stats(nanos.iter().copied().map(Nanos).collect())?;
            Some([stats.min.0, stats.median.0, stats.max.0])
        };
        assert_eq!(compute_stats(&[]), None);
        assert_eq!(compute_stats(&[5]), None);
        assert_eq!(compute_stats(&[9, 1, 5, 5]), Some([1, 5, 9]));
        assert_eq!(compute_stats(&[8, 2]), Some([2, 5, 8]));
    }
}
