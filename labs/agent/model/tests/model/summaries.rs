//! The parser of test runner output.

use agent_model::TestSummary;
use agent_model::TestVerdict::{Failed, Passed, Unknown};

#[test]
fn test_summary_parse_recognises_each_runner() {
    let passing_output = "running 2 tests\ntest a ... ok\n\ntest result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n";
    let failing_output = "running 3 tests\ntest result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n";
    for (output, expected) in [
        (&*passing_output.repeat(2), ("cargo test", Passed, 4, 0)),
        (
            &format!("{failing_output}{passing_output}"),
            ("cargo test", Failed, 4, 1),
        ),
        (
            &format!("{passing_output}running 9 tests\ntest b ... ok"),
            ("cargo test", Unknown, 2, 0),
        ),
        (
            &format!(
                "{passing_output}error: could not compile `x` (lib test) due to 1 previous error"
            ),
            ("cargo test", Failed, 2, 0),
        ),
        (
            "running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out",
            ("cargo test", Unknown, 0, 0),
        ),
        (
            "     Summary [   0.021s] 14 tests run: 13 passed, 1 failed, 2 skipped",
            ("nextest", Failed, 13, 1),
        ),
        (
            "TAP version 13\nok 1 - adds 2\n# tests 1\n# pass 1\n# fail 0\n# cancelled 0",
            ("node", Passed, 1, 0),
        ),
        (
            "\u{1b}[34mℹ pass 31\u{1b}[39m\r\n\u{1b}[34mℹ fail 0\u{1b}[39m\r\n",
            ("node", Passed, 31, 0),
        ),
        ("ℹ pass 1\nℹ fail 0\nℹ cancelled 1", ("node", Failed, 1, 0)),
        (
            "ℹ pass 1\nℹ fail 1\nℹ pass 2\nℹ fail 0",
            ("node", Failed, 3, 1),
        ),
        (
            "FAIL src/a.test.js\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 2 passed, 3 total",
            ("jest", Failed, 2, 1),
        ),
        (
            "Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total",
            ("jest", Failed, 2, 0),
        ),
        (
            " Test Files  1 passed (1)\n      Tests  4 passed | 1 skipped (5)",
            ("vitest", Passed, 4, 0),
        ),
        (
            " Test Files  1 passed (1)\n      Tests  4 passed (4)\n     Errors  1 error",
            ("vitest", Failed, 4, 0),
        ),
        (
            "========= 5 passed, 1 warning in 0.12s =========",
            ("pytest", Passed, 5, 0),
        ),
        (
            "1 failed, 5 passed in 63.20s (0:01:03)",
            ("pytest", Failed, 5, 1),
        ),
        (
            "=== 3 passed, 2 errors in 0.30s ===",
            ("pytest", Failed, 3, 0),
        ),
        ("=== no tests ran in 0.01s ===", ("pytest", Unknown, 0, 0)),
        ("  7 passing (12ms)\n  2 failing", ("mocha", Failed, 7, 2)),
        (
            "ok  \texample.org/a\t0.004s\nok  \texample.org/b\t(cached)\n?   \texample.org/c\t[no test files]",
            ("go test", Passed, 2, 0),
        ),
        (
            "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\texample.org/a\t0.004s\nok  \texample.org/b\t0.1s",
            ("go test", Failed, 1, 1),
        ),
        (
            "FAIL\texample.org/a [build failed]",
            ("go test", Failed, 0, 1),
        ),
        ("  7 passing (12ms)\nExit code: 1", ("mocha", Failed, 7, 0)),
        ("Exit code: 1\nExit code: 0", ("exit code", Failed, 0, 0)),
    ] {
        let summary = TestSummary::parse(output).unwrap_or_else(|| panic!("{output}"));
        assert_eq!(
            (
                &*summary.runner,
                summary.verdict,
                summary.passed_count,
                summary.failed_count
            ),
            expected,
            "{output}"
        );
    }
}

#[test]
fn test_summary_parse_ignores_prose_about_passing_tests() {
    for output in [
        "",
        "All 31 passed, I checked.",
        "ok",
        "Tests passed in the end",
    ] {
        assert_eq!(TestSummary::parse(output), None, "{output}");
    }
}

#[test]
fn test_summary_parse_counts_every_npm_workspace() {
    let summary = TestSummary::parse(include_str!("../fixtures/npm-workspaces.txt")).unwrap();
    assert_eq!(
        summary.format_message(),
        "Read as node: red. 1 test passed, 1 failed. That is the total of 2 summaries."
    );
}

#[test]
fn test_summary_parse_retains_previous_failure_for_every_runner() {
    for (failing, passing) in [
        (
            "Summary [0.1s] 3 tests run: 2 passed, 1 failed",
            "Summary [0.1s] 3 tests run: 3 passed",
        ),
        ("# pass 2\n# fail 1", "# pass 3\n# fail 0"),
        (
            "Tests: 1 failed, 2 passed, 3 total",
            "Tests: 3 passed, 3 total",
        ),
        ("Tests  1 failed | 2 passed (3)", "Tests  3 passed (3)"),
        (
            "=== 1 failed, 2 passed in 0.1s ===",
            "=== 3 passed in 0.1s ===",
        ),
        ("2 passing (1ms)\n1 failing", "3 passing (1ms)"),
        (
            "test result: FAILED. 2 passed; 1 failed",
            "Summary [0.1s] 3 tests run: 3 passed",
        ),
        (
            "Tests: 1 failed, 2 passed, 3 total",
            "=== 3 passed in 0.1s ===",
        ),
    ] {
        for prefix in [
            "",
            "packages/a test: ",
            "@shop/a:test: ",
            "[a] ",
            "2027-01-05T10:00:00.1234567Z ",
        ] {
            let output: String = failing
                .lines()
                .map(|line| format!("{prefix}{line}\n"))
                .chain([passing.into()])
                .collect();
            let summary = TestSummary::parse(&output).unwrap();
            assert_eq!(
                (summary.verdict, summary.passed_count, summary.failed_count),
                (Failed, 5, 1),
                "{output}"
            );
        }
    }
}

#[test]
fn test_summary_parse_retains_errors_outside_tests() {
    for (previous_output, expected) in [
        ("ℹ pass 1\nℹ cancelled 1", Failed),
        ("Test Suites: 1 failed, 1 total", Failed),
        ("=== 1 error in 0.1s ===", Failed),
        (
            "npm error Lifecycle script `test` failed with error:",
            Failed,
        ),
        (
            "\u{2009}ELIFECYCLE\u{2009} Test failed. See above for more details.",
            Failed,
        ),
        ("make[1]: *** [Makefile:2: test] Error 1", Failed),
        (
            "=== test session starts ===\n=== test session starts ===",
            Unknown,
        ),
        ("✔ returns exit code 1 (1ms)\n✔ test: 3 failing", Passed),
    ] {
        let output = format!(
            "{previous_output}\nℹ pass 1\nℹ cancelled 0\nTest Suites: 1 passed, 1 total\n1 passed in 0.1s"
        );
        assert_eq!(
            TestSummary::parse(&output).unwrap().verdict,
            expected,
            "{previous_output}"
        );
    }
}

#[test]
fn test_summary_parse_separates_nextest_quotes_from_doctests() {
    let failing_output = "running 1 test\ntest result: FAILED. 0 passed; 1 failed\n";
    let nextest = format!(
        "Starting 2 tests across 1 binary\n{failing_output}Summary [0.1s] 2 tests run: 2 passed (1 flaky)\n"
    );
    let flaky = TestSummary::parse(&nextest).unwrap();
    let with_doctests = TestSummary::parse(&(nextest + failing_output)).unwrap();
    assert_eq!(
        (flaky.verdict, flaky.passed_count, flaky.failed_count),
        (Passed, 2, 0)
    );
    assert_eq!(
        (
            &*with_doctests.runner,
            with_doctests.verdict,
            with_doctests.failed_count
        ),
        ("cargo test + nextest", Failed, 1)
    );
}

#[test]
fn test_summary_parse_strips_prefix_of_any_script_or_service() {
    for prefix in [
        "a:unit: ",
        "packages/a unit: ",
        "api-1  | ",
        "unit\tRun npm test\t2027-01-05T10:00:00.1234567Z ",
    ] {
        let summary = TestSummary::parse(&format!(
            "{prefix}ℹ pass 2\n{prefix}ℹ fail 1\nℹ pass 3\nℹ fail 0"
        ))
        .unwrap();
        assert_eq!(
            (summary.verdict, summary.passed_count, summary.failed_count),
            (Failed, 5, 1),
            "{prefix}"
        );
    }
}

#[test]
fn test_summary_parse_retains_failure_beside_passing_summary() {
    for (line, expected) in [
        (
            "Jest: Coverage for lines (50%) does not meet \"global\" threshold (99%)",
            Failed,
        ),
        (
            "ERROR: Coverage for lines (50%) does not meet global threshold (99%)",
            Failed,
        ),
        (
            "ℹ Error: 50.00% line coverage does not meet threshold of 99%.",
            Failed,
        ),
        (
            "FAIL Required test coverage of 99% not reached. Total coverage: 50.00%",
            Failed,
        ),
        (" ERROR  run failed: command  exited (1)", Failed),
        ("[ELIFECYCLE] Command failed with exit code 1.", Failed),
        ("Error: ERR_PNPM_RECURSIVE_FAIL", Failed),
        (
            "\u{2009}ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\u{2009} a@1.0.0 test: `node --test`",
            Failed,
        ),
        ("ERROR: Job failed: exit code 1", Failed),
        (
            "error: failed to run custom build command for `a v0.1.0`",
            Failed,
        ),
        ("error: test run failed", Failed),
        (
            "Summary [0.1s] 3 tests run: 2 passed, 1 exec failed, 0 skipped",
            Failed,
        ),
        ("[INFO] BUILD FAILURE", Failed),
        ("BUILD FAILED in 2s", Failed),
        ("FAILED (failures=1)", Failed),
        ("3 examples, 1 failure", Failed),
        ("  1 failed", Failed),
        ("3 examples, 0 failures", Passed),
        ("ERROR: connection refused", Passed),
        ("    a_test.go:12: exit code 1", Passed),
        ("    pkg/a_test.go:12: 1 failed", Passed),
        ("INFO 2027-01-05T10:00:00Z exit code 1", Passed),
        ("!!!!!!!! KeyboardInterrupt !!!!!!!!", Unknown),
        (
            "!!!!!!!! _pytest.outcomes.Exit: no database !!!!!!!!",
            Unknown,
        ),
    ] {
        assert_eq!(
            TestSummary::parse(&format!("{line}\n1 passed in 0.26s"))
                .unwrap()
                .verdict,
            expected,
            "{line}"
        );
    }
    assert_eq!(TestSummary::parse("3 examples, 1 failure"), None);
}

#[test]
fn test_summary_parse_counts_maven_and_gradle_tests() {
    let maven = "[ERROR] Tests run: 6, Failures: 1, Errors: 1, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! -- in ATest\n\
        [ERROR] Tests run: 6, Failures: 1, Errors: 1, Skipped: 1\n[INFO] BUILD FAILURE";
    for (output, expected) in [
        (maven, ("maven", Failed, 3, 2)),
        (
            "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
            ("maven", Passed, 3, 0),
        ),
        (
            "6 tests completed, 2 failed, 1 skipped\nBUILD FAILED in 2s",
            ("gradle", Failed, 3, 2),
        ),
    ] {
        let summary = TestSummary::parse(output).unwrap();
        assert_eq!(
            (
                &*summary.runner,
                summary.verdict,
                summary.passed_count,
                summary.failed_count
            ),
            expected,
            "{output}"
        );
    }
}
