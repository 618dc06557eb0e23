//! Static analysis of a plan's dependency graph.

use std::{iter, mem};

use kit_model::format::format_plural;
use serde::Serialize;

use super::plan::{TaskPlan, TaskStatus};

/// The most blocked tasks, and the most cycles, that are described with [`Verbosity::Detailed`].
const MAX_DETAILED_FINDINGS: usize = 20;

/// How much of a [`PlanAnalysis`] is described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// The critical path and one blocked task.
    Brief,
    /// Also the order, the other blocked tasks, the cycles and the problems.
    Detailed,
}

/// What the dependencies of a [`TaskPlan`] imply. Tasks are given by ID.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PlanAnalysis {
    #[serde(rename = "tasks")]
    pub task_count: usize,
    /// The order in which the queue would run tasks, until none can start.
    pub order: Vec<String>,
    /// The longest chain of unfinished tasks, including blocked ones.
    pub critical_path: Vec<String>,
    /// In each cycle, a task depends on the next, and the last depends on the first.
    pub cycles: Vec<Vec<String>>,
    /// Each blocked task, followed by the unfinished tasks that transitively depend on it.
    #[serde(rename = "blocked")]
    pub blocked_chains: Vec<Vec<String>>,
    /// A copy of [`TaskPlan::problems`].
    pub problems: Vec<String>,
}

impl PlanAnalysis {
    pub fn new(plan: &TaskPlan) -> Self {
        let get_ids = |indexes: Vec<usize>| -> Vec<String> {
            indexes
                .into_iter()
                .map(|index| plan.tasks[index].id.clone())
                .collect()
        };
        let dependents = find_dependents(plan);
        let order = sort_topologically(plan, &dependents, |status| {
            matches!(status, TaskStatus::Todo | TaskStatus::InProgress)
        });
        let unblocked_order =
            sort_topologically(plan, &dependents, |status| status != TaskStatus::Done);
        let blocked_chains = (0..plan.tasks.len())
            .filter(|&index| plan.tasks[index].status == TaskStatus::Blocked)
            .map(|index| get_ids(find_blocked_chain(&dependents, index)))
            .collect();
        Self {
            task_count: plan.tasks.len(),
            order: get_ids(order),
            critical_path: get_ids(find_critical_path(plan, &unblocked_order)),
            cycles: find_cycles(plan, &unblocked_order)
                .into_iter()
                .map(get_ids)
                .collect(),
            blocked_chains,
            problems: plan.problems.clone(),
        }
    }

    /// One message for each finding. Long lists of IDs are elided.
    pub fn format_findings(&self, verbosity: Verbosity) -> Vec<String> {
        match verbosity {
            Verbosity::Brief => self.format_brief_findings(),
            Verbosity::Detailed => self.format_detailed_findings(),
        }
    }

    fn format_brief_findings(&self) -> Vec<String> {
        let verbosity = Verbosity::Brief;
        let is_unblocked = |id: &String| self.blocked_chains.iter().all(|chain| chain[0] != *id);
        let mut findings = vec![self.format_critical_path(verbosity)];
        if let Some(chain) = self
            .blocked_chains
            .iter()
            .find(|chain| chain.get(1).is_some_and(is_unblocked))
        {
            findings.push(format_blocked_chain(chain, verbosity));
        }
        findings
    }

    fn format_detailed_findings(&self) -> Vec<String> {
        let verbosity = Verbosity::Detailed;
        let mut findings = vec![
            format!("Order: {}.", join_ids(&self.order, ", ", verbosity)),
            self.format_critical_path(verbosity),
        ];
        for chain in self.blocked_chains.iter().take(MAX_DETAILED_FINDINGS) {
            findings.push(format_blocked_chain(chain, verbosity));
        }
        for cycle in self.cycles.iter().take(MAX_DETAILED_FINDINGS) {
            let ids = join_ids(cycle, " needs ", verbosity);
            findings.push(format!("Cycle: {ids} needs {}.", cycle[0]));
        }
        if self.cycles.is_empty() {
            findings.push("No cycles.".to_owned());
        }
        findings.extend(self.problems.iter().cloned());
        findings
    }

    fn format_critical_path(&self, verbosity: Verbosity) -> String {
        let length_text = format_plural(self.critical_path.len() as u64, "task");
        let ids = join_ids(&self.critical_path, " → ", verbosity);
        format!("Critical path, {length_text}: {ids}.")
    }
}

fn format_blocked_chain(chain: &[String], verbosity: Verbosity) -> String {
    let dependents = join_ids(&chain[1..], ", ", verbosity);
    format!("{} is blocked, and holds up {dependents}.", chain[0])
}

/// Joins `ids` with `separator`. A long list is elided before its last ID.
fn join_ids(ids: &[String], separator: &str, verbosity: Verbosity) -> String {
    let max_item_count = match verbosity {
        Verbosity::Brief => 7,
        Verbosity::Detailed => 41,
    };
    match ids {
        [] => "nothing".to_owned(),
        [.., last_id] if ids.len() > max_item_count => {
            let first_ids = ids[..max_item_count - 2].join(separator);
            format!("{first_ids}{separator}…{separator}{last_id}")
        }
        _ => ids.join(separator),
    }
}

/// For each task, the indexes of the unfinished tasks that depend on it directly.
fn find_dependents(plan: &TaskPlan) -> Vec<Vec<usize>> {
    let mut dependents = vec![Vec::new(); plan.tasks.len()];
    for (index, task) in plan.tasks.iter().enumerate() {
        if task.status != TaskStatus::Done {
            for &dependency in &task.dependencies {
                dependents[dependency].push(index);
            }
        }
    }
    dependents
}

/// Repeatedly takes the lowest index whose status satisfies `can_start` and whose dependencies are
/// done or already taken. Tasks that depend on a cycle are never taken.
fn sort_topologically(
    plan: &TaskPlan,
    dependents: &[Vec<usize>],
    can_start: impl Fn(TaskStatus) -> bool,
) -> Vec<usize> {
    let is_unfinished = |index: &&usize| plan.tasks[**index].status != TaskStatus::Done;
    let mut pending_counts: Vec<usize> = plan
        .tasks
        .iter()
        .map(|task| task.dependencies.iter().filter(is_unfinished).count())
        .collect();
    let mut is_candidate: Vec<bool> = plan
        .tasks
        .iter()
        .map(|task| can_start(task.status))
        .collect();
    let mut order = Vec::new();
    while let Some(next) =
        (0..plan.tasks.len()).find(|&index| is_candidate[index] && pending_counts[index] == 0)
    {
        is_candidate[next] = false;
        for &dependent in &dependents[next] {
            pending_counts[dependent] -= 1;
        }
        order.push(next);
    }
    order
}

/// The longest dependency chain among the tasks in `topological_order`.
fn find_critical_path(plan: &TaskPlan, topological_order: &[usize]) -> Vec<usize> {
    // The length of the longest chain that ends at each task.
    let mut depths = vec![0; plan.tasks.len()];
    for &index in topological_order {
        let deepest_dependency = find_deepest_task(&depths, &plan.tasks[index].dependencies);
        depths[index] = 1 + deepest_dependency.map_or(0, |dependency| depths[dependency]);
    }
    let last_index = find_deepest_task(&depths, topological_order);
    let mut path: Vec<_> = iter::successors(last_index, |&index| {
        find_deepest_task(&depths, &plan.tasks[index].dependencies)
    })
    .collect();
    path.reverse();
    path
}

/// The first of `candidates` that has the greatest non-zero depth.
fn find_deepest_task(depths: &[usize], candidates: &[usize]) -> Option<usize> {
    candidates
        .iter()
        .rev()
        .copied()
        .filter(|&index| depths[index] > 0)
        .max_by_key(|&index| depths[index])
}

/// Finds disjoint cycles. An unfinished task that is not in `topological_order` depends on another
/// such task, so a walk along those dependencies must reach a cycle.
fn find_cycles(plan: &TaskPlan, topological_order: &[usize]) -> Vec<Vec<usize>> {
    let mut is_unresolved: Vec<bool> = plan
        .tasks
        .iter()
        .map(|task| task.status != TaskStatus::Done)
        .collect();
    for &index in topological_order {
        is_unresolved[index] = false;
    }
    let mut cycles = Vec::new();
    for start in 0..plan.tasks.len() {
        let mut path = vec![start];
        while let Some(&index) = path.last()
            && is_unresolved[index]
        {
            let dependencies = &plan.tasks[index].dependencies;
            let Some(&dependency) = dependencies
                .iter()
                .find(|&&dependency| is_unresolved[dependency])
            else {
                is_unresolved[index] = false;
                path.pop();
                continue;
            };
            if let Some(cycle_start) = path.iter().position(|&visited| visited == dependency) {
                // Removing the cycle lets the walk continue to cycles that share no task with it.
                let cycle = path.split_off(cycle_start);
                for &member in &cycle {
                    is_unresolved[member] = false;
                }
                cycles.push(cycle);
            } else {
                path.push(dependency);
            }
        }
    }
    cycles
}

/// `blocked_index`, followed by its transitive dependents in ascending order.
fn find_blocked_chain(dependents: &[Vec<usize>], blocked_index: usize) -> Vec<usize> {
    let mut is_reached = vec![false; dependents.len()];
    let mut stack = vec![blocked_index];
    while let Some(index) = stack.pop() {
        for &dependent in &dependents[index] {
            if !mem::replace(&mut is_reached[dependent], true) {
                stack.push(dependent);
            }
        }
    }
    let reached_indexes =
        (0..dependents.len()).filter(|&index| is_reached[index] && index != blocked_index);
    iter::once(blocked_index).chain(reached_indexes).collect()
}
