//! The queue, and plans parsed from a `TASKS.md`.

use std::cell::Cell;

use agent_model::status::get_caveat;
use agent_model::{
    Config, Counter, FileImporter, ImportedFile, KeyGroup, LAB, PlanAnalysis, Replay, StateKey,
    TaskPlan, TaskStatus, get_suggestion, simulate_system,
};
use kit_model::{Importer, RandomStream};
use kit_test_support::{check_property, get_stress_factor, mutate_samples, parse_settings};
use serde_json::json;

use crate::{create_json_report, simulate_replay};

const RANDOM_TASK_COUNT: usize = 12;
const TASKS: &str = "# Plan\n\n- todo: 9\n- done: 1\n\n## Phase one\n\
| ID | Title | Spec link | Deps | Status |\n\
| T1.10 | Ship | a.md | T1.2, T1.1b | todo |\n\
| T1.2 | Screen | a.md | T1.1a | todo |\n\
| T1.1b | Flow | a.md | T1.2, T0.9 | todo |\n\
| T1.1a | Machine | a.md | | done |\n\n## Phase two\n\
| ID | Title | Deps | Status |\n|---|---|---|---|\n\
| T2.1 | Enrol | - | blocked (external) |\n\
| T2.2 | Buy | T2.1, T1.10 | todo |\n\
| T2.3 | Egg | T2.4 | todo |\n\
| T2.4 | Hen | T2.3 | todo |\n\
| T2.5 | Omelette | T2.3 | todo |\n\n\
| Tool | Owner |\n|---|---|\n| lint | me |\n";

#[track_caller]
fn parse_plan(text: &str) -> TaskPlan {
    let Ok(ImportedFile::TaskPlan(plan)) = FileImporter::default().import_text(text) else {
        panic!("expected a task table: {text}");
    };
    plan
}

#[track_caller]
fn get_import_error(text: &str) -> String {
    create_json_report("", Some(text)).unwrap_err().to_string()
}

/// A table whose tasks may depend on any task if `can_have_cycles`, or else only on previous ones.
fn generate_task_table(random: &mut RandomStream, can_have_cycles: bool) -> String {
    const STATUSES: [&str; 6] = ["todo", "todo", "todo", "in progress", "done", "blocked"];
    let task_count = RANDOM_TASK_COUNT as u64;
    let mut table = "| ID | Deps | Status |\n".to_owned();
    for number in 1..=task_count {
        let bound = if can_have_cycles {
            task_count
        } else {
            number - 1
        };
        let dependency_count = random.sample_below(3).min(bound);
        let dependencies: Vec<_> = (0..dependency_count)
            .map(|_| format!("T{}", 1 + random.sample_below(bound)))
            .collect();
        let status = STATUSES[random.sample_below(STATUSES.len() as u64) as usize];
        table += &format!("| T{number} | {} | {status} |\n", dependencies.join(", "));
    }
    table
}

/// The number of edges in the longest chain from each unfinished task to each other, or 0 if there
/// is none, by the Floyd-Warshall algorithm. Chains through a cycle are capped at 99.
fn compute_chain_lengths(plan: &TaskPlan) -> [[usize; RANDOM_TASK_COUNT]; RANDOM_TASK_COUNT] {
    let is_unfinished = |index: usize| plan.tasks[index].status != TaskStatus::Done;
    let mut lengths = [[0; RANDOM_TASK_COUNT]; RANDOM_TASK_COUNT];
    for (index, task) in plan.tasks.iter().enumerate() {
        for &dependency in &task.dependencies {
            if is_unfinished(index) && is_unfinished(dependency) {
                lengths[index][dependency] = 1;
            }
        }
    }
    for via in 0..RANDOM_TASK_COUNT {
        let lengths_from_via = lengths[via];
        for row in &mut lengths {
            let length_to_via = row[via];
            for (length, length_from_via) in row.iter_mut().zip(lengths_from_via) {
                if length_to_via > 0 && length_from_via > 0 {
                    *length = (length_to_via + length_from_via).max(*length).min(99);
                }
            }
        }
    }
    lengths
}

#[test]
fn report_has_order_critical_path_cycles_and_blocked_tasks() {
    let expected = json!({
        "tasks": 9,
        "order": ["T1.2", "T1.1b", "T1.10"],
        "critical_path": ["T1.2", "T1.1b", "T1.10", "T2.2"],
        "cycles": [["T2.3", "T2.4"]],
        "blocked": [["T2.1", "T2.2"]],
        "problems": ["Line 10: T1.1b needs T0.9, which has no row and is taken as done.", "The file says todo: 9, but its rows make 7."],
    });
    assert_eq!(
        create_json_report("", Some(TASKS)).unwrap()["plan"],
        expected
    );
}

#[test]
fn task_table_ignores_formatting_differences() {
    let variants = [
        TASKS.replace('\n', "\r\n"),
        TASKS.replace("Deps", "\u{1b}[1mDeps\u{1b}[0m"),
        TASKS
            .replace('\n', "\r")
            .replace("| done", "| ✅ Completed"),
        TASKS
            .replace("| ID |", "| **Id** |")
            .replace("Deps", "DEPENDS ON")
            .replace("| todo", "| To Do"),
        TASKS
            .replace("T1.2, T1.1b", "`t1.2`; T1.1B")
            .replace("T2.1, T1.10", "T2.1 and T1.10"),
        TASKS
            .replace("Deps", "Depends\u{a0}on")
            .replace("T2.1, T1.10", "T2.1\u{a0}T1.10"),
        TASKS
            .replace("\n| T1.", "\nT1.")
            .replace("| ID | Title | Spec", "ID | Title | Spec"),
    ];
    for variant in variants {
        assert_eq!(parse_plan(&variant), parse_plan(TASKS), "{variant}");
    }
}

#[test]
fn task_table_accepts_status_with_symbol_or_remark() {
    let plan = parse_plan(
        "| ID | Status |\n| A | ✅ |\n| B | 🚫 Blocked (on Apple) |\n| C | Done (PR 12) |\n| D | Not started |\n",
    );
    assert!(plan.tasks.iter().map(|task| task.status).eq([
        TaskStatus::Done,
        TaskStatus::Blocked,
        TaskStatus::Done,
        TaskStatus::Todo
    ]));
    assert_eq!(plan.problems, [""; 0]);
}

#[test]
fn task_table_reports_column_with_unknown_name() {
    let get_problems = |header: &str| parse_plan(&format!("{header}\n| A | | done |\n")).problems;
    assert_eq!(
        get_problems("| ID | Waits for | Status |"),
        ["Line 1: no column is named Deps, so it is taken as empty."]
    );
    assert_eq!(
        get_problems("| ID | Deps | Progress |"),
        ["Line 1: no column is named Status, so it is taken as empty."]
    );
}

#[test]
fn task_table_skips_only_invalid_rows() {
    let plan =
        parse_plan("| ID | Status |\n| A | done |\n| a | todo |\n| | todo |\n| B | soon |\n");
    assert_eq!(plan.tasks.len(), 2);
    assert_eq!(plan.skipped_row_count, 2);
    assert_eq!(plan.problems.len(), 3);
}

#[test]
fn task_table_rejects_too_many_tasks() {
    let rows: String = (0..1_001)
        .map(|number| format!("| T{number} | todo |\n"))
        .collect();
    assert!(get_import_error(&format!("| ID | Status |\n{rows}")).contains("more than 1,000 rows"));
}

#[test]
fn file_importer_rejects_text_without_table() {
    assert!(get_import_error("Dear diary").contains("table with ID and Deps"));
}

#[test]
fn plan_analysis_matches_transitive_closure() {
    let parse_index = |id: &String| id[1..].parse::<usize>().unwrap() - 1;
    let mut random = RandomStream::new(1, 0);
    for _ in 0..500 {
        let text = generate_task_table(&mut random, true);
        let plan = parse_plan(&text);
        let analysis = PlanAnalysis::new(&plan);
        let chain_lengths = compute_chain_lengths(&plan);
        let has_cycle = (0..RANDOM_TASK_COUNT).any(|index| chain_lengths[index][index] > 0);
        assert_eq!(!analysis.cycles.is_empty(), has_cycle, "{text}");
        for cycle in &analysis.cycles {
            for (id, next_id) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                let dependencies = &plan.tasks[parse_index(id)].dependencies;
                assert!(dependencies.contains(&parse_index(next_id)), "{text}");
            }
        }
        for chain in &analysis.blocked_chains {
            let blocked_index = parse_index(&chain[0]);
            let actual: Vec<_> = chain[1..].iter().map(parse_index).collect();
            let expected: Vec<_> = (0..RANDOM_TASK_COUNT)
                .filter(|&index| index != blocked_index && chain_lengths[index][blocked_index] > 0)
                .collect();
            assert_eq!(actual, expected, "{text}");
        }
        if !has_cycle {
            let max_length = chain_lengths.as_flattened().iter().max().unwrap();
            assert_eq!(analysis.critical_path.len(), 1 + max_length, "{text}");
        }
    }
}

#[test]
fn queue_simulation_starts_no_task_before_its_dependencies() {
    const SAFEGUARD_SETS: [&str; 4] = ["all", "none", "all,-precondition", "all,-healing"];
    let mut random = RandomStream::new(2, 0);
    for seed in 0..300_usize {
        let plan = if seed < 20 {
            TaskPlan::generate_sample()
        } else {
            parse_plan(&generate_task_table(&mut random, seed.is_multiple_of(2)))
        };
        let safeguards = SAFEGUARD_SETS[seed % SAFEGUARD_SETS.len()];
        let params = format!("system=queue seed={seed} bails=10 safeguards={safeguards}");
        let log = simulate_system(Config::new(&parse_settings(&LAB, &params)), Some(&plan));
        let mut is_done = vec![false; plan.tasks.len()];
        let mut started_ids = Vec::new();
        for (key, value) in log
            .get_events()
            .iter()
            .flat_map(|event| &event.state_entries)
        {
            let Some(suffix) = key.strip_prefix(KeyGroup::Tasks.get_prefix()) else {
                continue;
            };
            let (_, id) = StateKey::split_task_suffix(suffix);
            let index = plan.tasks.iter().position(|task| task.id == id).unwrap();
            let task = &plan.tasks[index];
            if value.starts_with(TaskStatus::InProgress.get_value())
                && !started_ids.contains(&task.id)
            {
                assert!(
                    task.dependencies
                        .iter()
                        .all(|&dependency| is_done[dependency]),
                    "{key} with seed {seed}"
                );
                started_ids.push(task.id.clone());
            }
            is_done[index] = value.starts_with(TaskStatus::Done.get_value());
        }
        if safeguards == "all" {
            assert_eq!(started_ids, PlanAnalysis::new(&plan).order, "seed {seed}");
        }
    }
}

#[test]
fn generate_sample_has_115_tasks_in_twelve_milestones() {
    let plan = TaskPlan::generate_sample();
    let blocked_count = plan
        .tasks
        .iter()
        .filter(|task| task.status == TaskStatus::Blocked)
        .count();
    assert_eq!(plan.tasks.len(), 115);
    assert_eq!(plan.tasks[114].milestone, "M11");
    assert_eq!(blocked_count, 10);
}

#[test]
fn git_workflow_determines_commit_counts() {
    let pull_requests = simulate_replay("system=queue git=pr");
    let direct = simulate_replay("system=queue git=direct");
    let milestones = simulate_replay("system=queue git=milestone");
    let done_count = milestones.get_count(Counter::TasksDone);
    assert_eq!(pull_requests.get_count(Counter::PullRequests), done_count);
    assert_eq!(direct.get_count(Counter::Commits), done_count);
    assert_eq!(milestones.get_count(Counter::Commits), 2 * 9);
    assert_eq!(
        direct.get_count(Counter::CommitsMidMilestone),
        done_count - 9
    );
    assert_eq!(milestones.get_count(Counter::CommitsMidMilestone), 0);
    assert!(pull_requests.state.elapsed > milestones.state.elapsed);
}

#[test]
fn create_report_does_not_panic_on_mutated_table_or_test_output() {
    const TEST_OUTPUT: &str = "running 2 tests\ntest result: ok. 2 passed; 0 failed\n\
        \u{1b}[34mℹ pass 3\nTests: 1 failed, 3 total\nok a 0.1s\n1 passed in 2s";
    let accepted_count = Cell::new(0_u32);
    check_property(3_000, mutate_samples(&[TASKS, TEST_OUTPUT]), |text| {
        if create_json_report("", Some(&text)).is_ok() {
            accepted_count.set(accepted_count.get() + 1);
        }
    });
    let accepted_count = accepted_count.get();
    assert!(
        accepted_count > 2_500 * get_stress_factor(),
        "{accepted_count}"
    );
}

/// Each task as `ID<dependency,dependency`.
fn format_dependencies(plan: &TaskPlan) -> Vec<String> {
    let format_ids = |indexes: &[usize]| {
        indexes
            .iter()
            .map(|index| &*plan.tasks[*index].id)
            .collect::<Vec<_>>()
            .join(",")
    };
    plan.tasks
        .iter()
        .map(|task| format!("{}<{}", task.id, format_ids(&task.dependencies)))
        .collect()
}

#[test]
fn task_table_resolves_row_numbers_and_links() {
    let text = "| # | ID | Depends on | Status |\n|--|--|--|--|\n\
        | 1 | AUTH-101 | #3 | todo |\n\
        | 2 | <a id=\"auth-102\"></a>AUTH-102 | | Done - PR #12 |\n\
        | 3 | AUTH-103 | [AUTH-102](#auth-102)<br>4 | todo |\n\
        | 4 | AUTH-104 | | todo |\n";
    let plan = parse_plan(text);
    assert_eq!(
        format_dependencies(&plan),
        [
            "AUTH-101<AUTH-103",
            "AUTH-102<",
            "AUTH-103<AUTH-102,AUTH-104",
            "AUTH-104<"
        ]
    );
    assert_eq!(
        (plan.tasks[1].status, plan.problems.len()),
        (TaskStatus::Done, 0)
    );
    // Without an ID column, the row numbers are the IDs and the titles are aliases.
    let plan = parse_plan(
        &text
            .replace("| ID |", "| Task |")
            .replace("</a>AUTH-102", "</a>AUTH-102: Log in"),
    );
    assert_eq!(format_dependencies(&plan), ["1<3", "2<", "3<2,4", "4<"]);
    assert_eq!(plan.problems, [""; 0]);
}

#[test]
fn task_table_resolves_repeated_row_number_in_own_table() {
    let header = "| # | ID | Deps |\n";
    let plan = parse_plan(&format!(
        "{header}| 1 | A | |\n\n{header}| 1 | B | |\n| 2 | C | #1 |\n\n{header}| 3 | D | #1 |\n"
    ));
    assert_eq!(format_dependencies(&plan), ["A<", "B<", "C<B", "D<"]);
    assert_eq!(
        plan.problems,
        ["Line 9: D needs #1, which matches several rows and is taken as done."]
    );
}

#[test]
fn task_table_parses_status_before_remark() {
    for (cell, expected, problem_count) in [
        (
            "Done in [PR 12](https://example.org/12)",
            TaskStatus::Done,
            0,
        ),
        ("~~blocked~~ done", TaskStatus::Done, 0),
        ("[x] 2027-01-05", TaskStatus::Done, 0),
        ("In progress: Ana", TaskStatus::InProgress, 0),
        ("Not done", TaskStatus::Todo, 0),
        ("Done when tests pass", TaskStatus::Todo, 1),
        ("Done except tests", TaskStatus::Todo, 1),
    ] {
        let plan = parse_plan(&format!("| ID | Status |\n| A | {cell} |\n"));
        assert_eq!(
            (plan.tasks[0].status, plan.problems.len()),
            (expected, problem_count),
            "{cell}"
        );
    }
}

#[test]
fn task_table_ignores_code_comments_and_prose() {
    let plan = parse_plan(
        "| ID | Deps |\n|---|\n| A | |\n| B | A |\n|---|---|\n| C | B |\n\nStatuses are todo | done.\n\n\
        ```\n| ID | Deps |\n| EXAMPLE | |\n```\n\n<!--\n| OLD | A |\n-->\n\n## Later\n\nD\tC\n",
    );
    assert_eq!(format_dependencies(&plan), ["A<", "B<A", "C<B", "D<C"]);
    assert_eq!(plan.problems, [""; 0]);
}

#[test]
fn queue_simulation_holds_in_progress_task_behind_blocked_task() {
    let text = "| ID | Deps | Status |\n| A | | blocked |\n| B | A | in progress |\n| C | B | todo |\n| D | | in progress |\n";
    let report = create_json_report("", Some(text)).unwrap();
    assert_eq!(
        (&report["plan"]["blocked"], &report["plan"]["order"]),
        (&json!([["A", "B", "C"]]), &json!(["D"]))
    );
    assert_eq!(report["counts"]["tasks_done"], 1);
}

#[test]
fn get_suggestion_reenables_safeguard_whose_absence_caused_no_violation() {
    let mut settings = parse_settings(&LAB, "system=queue");
    for (expected_label, has_caveat) in [
        ("Turn off: Handoff notes", false),
        ("Turn on: Handoff notes", true),
        ("Turn off: Handoff notes", false),
    ] {
        let replay = Replay::from_plan(&settings, parse_plan("| ID | Status |\n| A | todo |\n"));
        let suggestion = get_suggestion(&replay, &settings).unwrap();
        assert_eq!(
            (&*suggestion.label, get_caveat(&replay).is_some()),
            (expected_label, has_caveat)
        );
        for (param, value) in &suggestion.changes {
            settings.set_value(param.name, value).unwrap();
        }
    }
}

#[test]
fn task_table_rejects_document_with_too_many_rows() {
    let create_text =
        |other_row_count| format!("{TASKS}{}", "| lint | me |\n".repeat(other_row_count));
    assert_eq!(parse_plan(&create_text(3_900)), parse_plan(TASKS));
    assert!(get_import_error(&create_text(4_000)).contains("more than 4,000 rows"));
}

#[test]
fn task_table_accepts_fenced_document_commented_row_and_short_delimiter() {
    for text in [
        "```markdown\n# Tasks\n| ID | Deps |\n|-|-|\n| A | |\n| B | A |\n```\n",
        "| ID | Deps |\n|-|-|\n| A | | <!-- urgent -->\n| B | A |\n",
        "ID | Deps\n- | -\nA | none\nB | A\n",
    ] {
        let plan = parse_plan(text);
        assert_eq!(format_dependencies(&plan), ["A<", "B<A"], "{text}");
        assert_eq!(plan.problems, [""; 0], "{text}");
    }
}

#[test]
fn task_table_expands_range_of_ids() {
    let parse_plan_with_cell = |cell| {
        parse_plan(&format!(
            "| ID | Deps |\n| A-1 | |\n| A-2 | |\n| A-10 | |\n| B | {cell} |\n"
        ))
    };
    for cell in [
        "A-1-A-10",
        "A-1–A-10",
        "A-1 - A-10",
        "A-1..A-10",
        "A-1 to A-2, A-10",
    ] {
        let plan = parse_plan_with_cell(cell);
        assert_eq!(
            (&*plan.tasks[3].dependencies, plan.problems.len()),
            (&[0, 1, 2][..], 0),
            "{cell}"
        );
    }
    assert_eq!(parse_plan_with_cell("A-10–A-1").problems.len(), 1);
}

#[test]
fn task_table_reports_windows_1252_once() {
    let plan = parse_plan(&String::from_utf8_lossy(
        b"| ID | Deps | Status |\n| A | \x97 | Done \x96 PR 3 |\n| B | A | \x96 |\n",
    ));
    assert_eq!(format_dependencies(&plan), ["A<", "B<A"]);
    assert_eq!(
        [plan.tasks[0].status, plan.tasks[1].status],
        [TaskStatus::Done, TaskStatus::Todo]
    );
    assert_eq!(
        plan.problems,
        ["Line 2 is not UTF-8, so some characters are lost. Save the file as UTF-8."]
    );
}
