//! Recognises single lines of test output.

use enum_map::Enum;
use kit_model::Decimal;
use strum::IntoStaticStr;

const PYTEST_OUTCOMES: [&str; 10] = [
    "passed",
    "failed",
    "error",
    "errors",
    "skipped",
    "deselected",
    "xfailed",
    "xpassed",
    "warning",
    "warnings",
];

/// The program that printed a line. It converts into its display name.
#[derive(Clone, Copy, PartialEq, Eq, Enum, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Runner {
    #[strum(serialize = "cargo test")]
    Cargo,
    Nextest,
    Node,
    Jest,
    Vitest,
    Pytest,
    Mocha,
    #[strum(serialize = "go test")]
    Go,
    Maven,
    Gradle,
    /// A shell, package manager or CI system that reports the exit status of a command.
    #[strum(serialize = "exit code")]
    ExitCode,
    /// A runner whose summary is not parsed. Its failures are added to the summary of another.
    Other,
}

impl Runner {
    /// Whether it is a test runner whose summary is parsed.
    pub fn is_test_runner(self) -> bool {
        !matches!(self, Self::ExitCode | Self::Other)
    }
}

/// What one line of output contributes to the totals.
#[derive(Clone, Copy)]
pub(super) enum OutputLine {
    SuiteStart,
    /// The run was stopped, although a summary may follow.
    Interrupt,
    Summary {
        passed_count: u64,
        failed_count: u64,
        has_error: bool,
    },
    /// A count of failed tests that is printed apart from its summary.
    Failures(u64),
    /// Whether something other than a test failed, such as a build, an import or the process.
    Status {
        has_error: bool,
    },
}

impl OutputLine {
    const ERROR: Self = Self::Status { has_error: true };

    fn from_counts(passed_count: u64, failed_count: u64) -> Self {
        Self::Summary {
            passed_count,
            failed_count,
            has_error: false,
        }
    }

    fn from_error_count(error_count: u64) -> Self {
        Self::Status {
            has_error: error_count > 0,
        }
    }
}

/// Returns `None` for a line that contributes nothing to the totals.
pub(super) fn parse_line(line: &str) -> Option<(Runner, OutputLine)> {
    let line = strip_github_job_prefix(line);
    let tokens: Vec<_> = line
        .split(|character: char| {
            character.is_whitespace() || matches!(character, ',' | ';' | '=' | '|')
        })
        .filter(|token| !token.is_empty())
        .collect();
    parse_tokens(&tokens).or_else(|| {
        // Docker Compose writes `api-1  | ` before each line.
        let has_service_prefix = line.split_whitespace().nth(1) == Some("|");
        if has_service_prefix {
            parse_tokens(tokens.get(1..)?)
        } else {
            parse_tokens(strip_line_prefix(&tokens)?)
        }
    })
}

/// `gh run view --log` writes the job and the step before each timestamp, separated by tabs.
fn strip_github_job_prefix(line: &str) -> &str {
    line.splitn(3, '\t')
        .nth(2)
        .filter(|suffix| suffix.split(' ').next().is_some_and(is_timestamp))
        .unwrap_or(line)
}

/// Removes what a CI log or a workspace tool puts before each line: a timestamp, then `[web]`,
/// `web:unit:` or `packages/web unit:`. Returns `None` if there is no such prefix.
fn strip_line_prefix<'a>(tokens: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let timestamp_length = usize::from(is_timestamp(tokens.first()?));
    let label_length = match tokens[timestamp_length..] {
        [label, ..] if is_bracketed_label(label) || is_script_label(label) => 1,
        [package, script, ..] if package.is_ascii() && is_script_label(script) => 2,
        [directory, script, ..] if directory.contains('/') && script.ends_with(':') => 2,
        _ => 0,
    };
    let prefix_length = timestamp_length + label_length;
    tokens.get(prefix_length..).filter(|_| prefix_length > 0)
}

fn is_bracketed_label(token: &str) -> bool {
    token.starts_with('[') && token.trim_end_matches(':').ends_with(']')
}

fn is_script_label(token: &str) -> bool {
    let Some(name) = token.strip_suffix(':') else {
        return false;
    };
    // A source location such as `a_test.go:12:` ends with a number, and starts a test's output.
    name == "test"
        || name
            .rsplit_once(':')
            .is_some_and(|(_, script)| !is_count(script))
}

/// The first matching pattern decides, so the order of the arms is significant.
fn parse_tokens(tokens: &[&str]) -> Option<(Runner, OutputLine)> {
    let passed_count = find_count(tokens, "passed");
    let failed_count = find_count(tokens, "failed");
    let create_summary = |has_error| OutputLine::Summary {
        passed_count,
        failed_count,
        has_error,
    };
    let failure_status = OutputLine::from_error_count(failed_count);
    Some(match *tokens {
        ["running", count, "test" | "tests"] if is_count(count) => {
            (Runner::Cargo, OutputLine::SuiteStart)
        }
        ["test", "result:", result, ..] => (Runner::Cargo, create_summary(result != "ok.")),
        ["error:", "could", "not", "compile", ..]
        | ["error:", "test" | "doctest", "failed", ..]
        | ["error:", "failed", "to", "run", "custom", "build", ..] => {
            (Runner::Cargo, OutputLine::ERROR)
        }
        ["error:", "test", "run", "failed"] => (Runner::Nextest, OutputLine::ERROR),
        ["Starting", _, "test" | "tests", "across", ..] => {
            (Runner::Nextest, OutputLine::SuiteStart)
        }
        ["Summary", ..] if tokens.contains(&"run:") => {
            let failed_count =
                failed_count + find_count(tokens, "timed") + find_count(tokens, "exec");
            (
                Runner::Nextest,
                OutputLine::from_counts(passed_count, failed_count),
            )
        }
        ["#" | "ℹ", "pass", count] => (
            Runner::Node,
            OutputLine::from_counts(parse_count(count)?, 0),
        ),
        ["#" | "ℹ", "fail", count] => (Runner::Node, OutputLine::Failures(parse_count(count)?)),
        ["#" | "ℹ", "cancelled", count] => (
            Runner::Node,
            OutputLine::from_error_count(parse_count(count)?),
        ),
        ["Tests:", .., "total"] => (Runner::Jest, create_summary(false)),
        ["Test", "Suites:", .., "total"] => (Runner::Jest, failure_status),
        ["Tests", .., total] if total.starts_with('(') => (Runner::Vitest, create_summary(false)),
        ["Test", "Files", .., total] if total.starts_with('(') => (Runner::Vitest, failure_status),
        ["Errors", _, "error" | "errors"] => (
            Runner::Vitest,
            OutputLine::from_error_count(find_count(tokens, "error")),
        ),
        [count, "passing", ..] if is_count(count) => (
            Runner::Mocha,
            OutputLine::from_counts(parse_count(count)?, 0),
        ),
        [count, "failing"] => (Runner::Mocha, OutputLine::Failures(parse_count(count)?)),
        ["ok", package, ..] if !is_count(package) && is_go_result(tokens) => {
            let has_tests = !tokens.contains(&"[no");
            (Runner::Go, OutputLine::from_counts(u64::from(has_tests), 0))
        }
        ["FAIL", _, _, "failed]"] => (Runner::Go, OutputLine::from_counts(0, 1)),
        ["FAIL", ..] if is_go_result(tokens) => (Runner::Go, OutputLine::from_counts(0, 1)),
        ["---", "FAIL:", ..] => (Runner::Go, OutputLine::ERROR),
        ["test", "session", "starts"] => (Runner::Pytest, OutputLine::SuiteStart),
        [banner, "KeyboardInterrupt" | "_pytest.outcomes.Exit:", ..] if banner.starts_with('!') => {
            (Runner::Pytest, OutputLine::Interrupt)
        }
        _ if is_pytest_summary(tokens) => (
            Runner::Pytest,
            create_summary(find_count(tokens, "error") > 0),
        ),
        _ => return parse_jvm_tokens(tokens),
    })
}

/// Recognises the output of Maven and Gradle, and passes other lines to [`parse_failure_tokens`].
fn parse_jvm_tokens(tokens: &[&str]) -> Option<(Runner, OutputLine)> {
    let create_summary = |total_count: u64, failed_count: u64, skipped_count: u64| {
        OutputLine::from_counts(
            total_count.saturating_sub(failed_count + skipped_count),
            failed_count,
        )
    };
    Some(match *tokens {
        // The line for each test class also has a time, and is included in this total.
        [
            "Tests",
            "run:",
            total,
            "Failures:",
            failures,
            "Errors:",
            errors,
            "Skipped:",
            skipped,
            ..,
        ] if !tokens.contains(&"Time") => {
            let failed_count = parse_count(failures)? + parse_count(errors)?;
            (
                Runner::Maven,
                create_summary(parse_count(total)?, failed_count, parse_count(skipped)?),
            )
        }
        ["BUILD", "FAILURE"] => (Runner::Maven, OutputLine::ERROR),
        [total, "test" | "tests", "completed", _, "failed", ..] => {
            let failed_count = find_count(tokens, "failed");
            let skipped_count = find_count(tokens, "skipped");
            (
                Runner::Gradle,
                create_summary(parse_count(total)?, failed_count, skipped_count),
            )
        }
        ["BUILD", "FAILED", "in", ..] => (Runner::Gradle, OutputLine::ERROR),
        _ => return parse_failure_tokens(tokens),
    })
}

/// Recognises failures reported by other runners, and exit statuses.
fn parse_failure_tokens(tokens: &[&str]) -> Option<(Runner, OutputLine)> {
    Some(match *tokens {
        // Python's unittest, RSpec and Playwright.
        ["FAILED", "(failures" | "(errors", count, ..] => (
            Runner::Other,
            OutputLine::Failures(parse_count(count.trim_end_matches(')'))?),
        ),
        [_, "example" | "examples", count, "failure" | "failures", ..] | [count, "failed"] => {
            (Runner::Other, OutputLine::Failures(parse_count(count)?))
        }
        // Coverage below its threshold fails a run in which every test passed.
        ["Jest:" | "ERROR:", ..] | ["#" | "ℹ", "Error:", ..] if tokens.contains(&"threshold") => {
            (Runner::Other, OutputLine::ERROR)
        }
        ["FAIL", "Required", "test", "coverage", ..] => (Runner::Other, OutputLine::ERROR),
        // A script that crashes before its summary is reported only by the tool that ran it.
        ["npm", "error" | "ERR!", "code" | "Lifecycle", ..]
        | ["ELIFECYCLE" | "[ELIFECYCLE]", ..]
        | ["ERROR", "run", "failed:", ..]
        | ["ERROR:", "Job", "failed:", ..]
        | ["error", "Command", "failed", "with", "exit", "code", _]
        | ["##[error]Process", "completed", "with", "exit", "code", _]
        | ["Error:", "Process", "completed", "with", "exit", "code", _] => {
            (Runner::ExitCode, OutputLine::ERROR)
        }
        ["Error:", code, ..] | [code, ..] if is_pnpm_recursive_error(code) => {
            (Runner::ExitCode, OutputLine::ERROR)
        }
        [program, "***", .., "Error", _] if program.starts_with("make") => {
            (Runner::ExitCode, OutputLine::ERROR)
        }
        [exit, code, .., status]
            if exit.eq_ignore_ascii_case("exit") && code.starts_with("code") =>
        {
            let has_error = parse_count(status)? > 0;
            (Runner::ExitCode, OutputLine::Status { has_error })
        }
        _ => return None,
    })
}

/// The first number that is followed by `label` or its plural, or 0 if there is none.
fn find_count(tokens: &[&str], label: &str) -> u64 {
    tokens
        .windows(2)
        .filter(|pair| matches!(pair[1].strip_prefix(label), Some("" | "s")))
        .find_map(|pair| parse_count(pair[0]))
        .unwrap_or(0)
}

/// Counts are limited to 32 bits, so that their sums cannot overflow.
fn parse_count(token: &str) -> Option<u64> {
    token.parse::<u32>().ok().map(u64::from)
}

fn is_count(token: &str) -> bool {
    parse_count(token).is_some()
}

fn is_timestamp(token: &str) -> bool {
    token.starts_with(char::is_numeric) && token.contains('T') && token.ends_with('Z')
}

fn is_duration(token: &str) -> bool {
    Decimal::parse(token.strip_suffix('s').unwrap_or(token)).is_some()
}

fn is_pnpm_recursive_error(token: &str) -> bool {
    token
        .trim_start_matches('[')
        .starts_with("ERR_PNPM_RECURSIVE_")
}

fn is_go_result(tokens: &[&str]) -> bool {
    tokens
        .get(2)
        .is_some_and(|token| *token == "(cached)" || is_duration(token))
}

/// `1 failed, 2 passed in 0.12s`, or `no tests ran in 0.01s`.
fn is_pytest_summary(tokens: &[&str]) -> bool {
    let has_outcome = match *tokens {
        ["no", "tests", "ran", ..] => true,
        [count, outcome, ..] => is_count(count) && PYTEST_OUTCOMES.contains(&outcome),
        _ => false,
    };
    let duration = tokens.iter().skip_while(|token| **token != "in").nth(1);
    has_outcome && duration.is_some_and(|token| is_duration(token))
}
