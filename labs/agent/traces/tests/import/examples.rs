//! Small traces of every format.

use serde_json::{Value, json};

use crate::{import_text, to_json_lines};

/// 2026-01-01T00:00:00Z, plus a nanosecond that `f64` cannot represent.
pub const EPOCH_NS: u64 = 1_767_225_600_000_000_001;

pub fn format_timestamp(second: u64) -> String {
    format!("2026-01-01T00:00:{second:02}.000Z")
}

/// A span that lasts 10 ns. A `parent` of 0 makes it a root.
pub fn create_span(id: u64, parent: u64, start: u64, attributes: Value) -> Value {
    let create_attribute = |(key, value): (&String, &Value)| match value {
        Value::Number(number) => json!({"key": key, "value": {"intValue": number.to_string()}}),
        Value::Object(_) => json!({"key": key, "value": value}),
        _ => json!({"key": key, "value": {"stringValue": value}}),
    };
    json!({
        "traceId": "ab".repeat(16),
        "spanId": format!("{id:016x}"),
        "parentSpanId": if parent == 0 {String::new()} else {format!("{parent:016x}")},
        "name": format!("s{id}"),
        "startTimeUnixNano": (EPOCH_NS + start).to_string(),
        "endTimeUnixNano": (EPOCH_NS + start + 10).to_string(),
        "attributes": attributes.as_object().unwrap().iter().map(create_attribute).collect::<Vec<_>>(),
    })
}

pub fn create_usage_attributes(input: u64, output: u64) -> Value {
    json!({"gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output})
}

pub fn create_otlp_document(spans: &[Value]) -> Value {
    let resource =
        json!({"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]});
    json!({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]})
}

/// A wrapper that repeats a model call's usage, with a request and a failed tool call.
pub fn create_spans() -> Vec<Value> {
    let mut tool = create_span(
        5,
        1,
        30,
        json!({"gen_ai.tool.name": "search", "gen_ai.tool.call.arguments": "naïve \"🚂\""}),
    );
    tool["status"] = json!({"code": 2, "message": "timed out"});
    let mut call = create_usage_attributes(100, 7);
    call["gen_ai.request.model"] = json!("small");
    vec![
        tool,
        create_span(4, 3, 12, json!({"http.request.method": "POST"})),
        create_span(3, 2, 11, call),
        create_span(2, 1, 10, create_usage_attributes(100, 7)),
        create_span(1, 0, 0, json!({"gen_ai.operation.name": "invoke_agent"})),
    ]
}

pub fn create_jaeger_document() -> Value {
    let create_record = |id: &str, references: Value, tags: Value| {
        json!({
            "traceID": "a1",
            "spanID": id,
            "operationName": id,
            "references": references,
            "tags": tags,
            "startTime": EPOCH_NS / 1000,
            "duration": 5,
            "processID": "p1",
        })
    };
    let create_reference = |kind: &str, trace: &str, id: &str| {
        json!({
            "refType": kind,
            "traceID": trace,
            "spanID": id,
        })
    };
    let spans = [
        create_record(
            "c",
            json!([
                create_reference("FOLLOWS_FROM", "a1", "a"),
                create_reference("CHILD_OF", "a1", "b")
            ]),
            json!([{"key": "error", "value": true}]),
        ),
        create_record(
            "b",
            json!([
                create_reference("CHILD_OF", "ff", "c"),
                create_reference("FOLLOWS_FROM", "a1", "a")
            ]),
            json!([{"key": "gen_ai.usage.prompt_tokens", "value": 9}]),
        ),
        create_record("a", json!([]), json!([])),
    ];
    json!({
        "data": [{"traceID": "a1", "spans": spans, "processes": {"p1": {"serviceName": "shop"}}}],
    })
}

pub fn create_console_spans() -> Vec<Value> {
    let create_record = |id: &str, parent: Value, status: &str, attributes: Value| {
        json!({
            "name": "work",
            "context": {"trace_id": "0xAB", "span_id": id},
            "parent_id": parent,
            "kind": "SpanKind.INTERNAL",
            "start_time": "2026-01-01T07:00:00.5+07:00",
            "end_time": format_timestamp(2),
            "status": {"status_code": status},
            "attributes": attributes,
            "resource": {"attributes": {"service.name": "shop"}},
        })
    };
    let call = json!({
        "openinference.span.kind": "LLM",
        "llm": {"model_name": "small", "token_count": {"prompt": 8, "completion": 2}},
    });
    vec![
        create_record("0x02", json!("0x0A"), "ERROR", call),
        create_record("0a", Value::Null, "UNSET", json!({})),
    ]
}

pub fn create_langfuse_document() -> Value {
    let observations = json!([
        {
            "id": "b",
            "parentObservationId": "a",
            "type": "GENERATION",
            "name": "call",
            "model": "small",
            "startTime": format_timestamp(1),
            "endTime": null,
            "usageDetails": {"input": 5, "input_cached_tokens": 20, "output": 3, "total": 28},
            "totalCost": 2.5e-6,
            "level": "ERROR",
            "statusMessage": "refused",
        },
        {
            "id": "a",
            "type": "GENERATION",
            "name": "chat",
            "startTime": format_timestamp(0),
            "endTime": format_timestamp(4),
            "usageDetails": {},
            "inputUsage": 0,
            "totalCost": 0,
        },
    ]);
    json!({"trace": {"name": "shop", "observations": observations}, "observations": observations})
}

pub fn create_atif_document() -> Value {
    let create_metrics =
        |input: u64| json!({"prompt_tokens": input, "completion_tokens": 1, "cost_usd": 0.001});
    json!({
        "schema_version": "ATIF-v1.7",
        "agent": {"name": "lead", "model_name": "large"},
        "steps": [
            {"step_id": 1, "source": "user", "message": [{"type": "text", "text": "Find it"}]},
            {
                "step_id": 2,
                "source": "agent",
                "message": "Asking",
                "metrics": create_metrics(10),
                "tool_calls": [
                    {"tool_call_id": "x", "function_name": "ask", "arguments": {"to": "helper"}},
                    {"tool_call_id": "y", "function_name": "wait", "arguments": {}},
                ],
                "observation": {
                    "results": [
                        {"source_call_id": "y", "content": "waited"},
                        {
                            "source_call_id": "x",
                            "content": "asked",
                            "subagent_trajectory_ref": [{"trajectory_id": "t"}],
                        },
                    ],
                },
            },
        ],
        "final_metrics": {"total_prompt_tokens": 10, "total_completion_tokens": 1},
        "subagent_trajectories": [
            {
                "schema_version": "ATIF-v1.7",
                "trajectory_id": "t",
                "agent": {"name": "helper"},
                "steps": [
                    {
                        "step_id": 1,
                        "source": "agent",
                        "message": "Asking",
                        "is_copied_context": true,
                        "metrics": create_metrics(10),
                    },
                    {
                        "step_id": 2,
                        "source": "agent",
                        "message": "Found",
                        "metrics": create_metrics(5),
                    },
                ],
            },
        ],
    })
}

/// The line's `uuid` is `second`.
pub fn create_user_line(second: u64, content: Value) -> Value {
    json!({
        "type": "user",
        "uuid": second.to_string(),
        "timestamp": format_timestamp(second),
        "message": {"role": "user", "content": content},
    })
}

pub fn create_assistant_line(second: u64, id: &str, output: u64, block: Value) -> Value {
    let usage = json!({
        "input_tokens": 1,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 300,
        "output_tokens": output,
    });
    json!({
        "type": "assistant",
        "uuid": second.to_string(),
        "timestamp": format_timestamp(second),
        "message": {"id": id, "model": "large", "content": [block], "usage": usage},
    })
}

pub fn create_claude_session() -> Vec<Value> {
    let into_sidechain = |mut line: Value, parent: Value| {
        line["isSidechain"] = json!(true);
        line["parentUuid"] = parent;
        line
    };
    vec![
        json!({"type": "summary", "summary": "A fix"}),
        create_user_line(0, json!("Fix\n the <b>bug</b>")),
        create_assistant_line(2, "m1", 8, json!({"type": "text", "text": "Looking"})),
        create_assistant_line(
            3,
            "m1",
            40,
            json!({"type": "tool_use", "id": "t1", "name": "Task", "input": {"prompt": "Search"}}),
        ),
        into_sidechain(create_user_line(4, json!("Search")), Value::Null),
        into_sidechain(
            create_assistant_line(6, "m2", 5, json!({"type": "text", "text": "Nothing"})),
            json!("4"),
        ),
        create_user_line(
            7,
            json!([
                {
                    "type": "tool_result",
                    "tool_use_id": "t1",
                    "is_error": true,
                    "content": [{"type": "text", "text": "None"}],
                },
            ]),
        ),
        create_assistant_line(9, "m3", 2, json!({"type": "thinking", "thinking": "Hm"})),
    ]
}

pub fn create_codex_line(second: u64, kind: &str, payload: Value) -> Value {
    json!({"timestamp": format_timestamp(second), "type": kind, "payload": payload})
}

pub fn create_codex_rollout() -> Vec<Value> {
    let create_item = |second, payload| create_codex_line(second, "response_item", payload);
    let create_token_count = |second, total: u64, last: u64| {
        let create_usage = |input| {
            json!({
                "input_tokens": input,
                "cached_input_tokens": 4,
                "output_tokens": input / 10,
            })
        };
        create_codex_line(
            second,
            "event_msg",
            json!({
                "type": "token_count",
                "info": {
                    "total_token_usage": create_usage(total),
                    "last_token_usage": create_usage(last),
                },
            }),
        )
    };
    vec![
        create_codex_line(0, "turn_context", json!({"model": "large"})),
        create_token_count(0, 900, 500),
        create_item(
            1,
            json!({
                "type": "message",
                "role": "user",
                "content": [{"type": "input_text", "text": "List"}],
            }),
        ),
        create_codex_line(
            1,
            "event_msg",
            json!({"type": "user_message", "message": "List"}),
        ),
        create_item(
            3,
            json!({
                "type": "function_call",
                "name": "shell",
                "arguments": "{\"command\":[\"ls\",\"-l\"]}",
                "call_id": "c",
            }),
        ),
        create_item(
            4,
            json!({
                "type": "function_call_output",
                "call_id": "c",
                "output": "Exit code: 2\nNo such file",
            }),
        ),
        create_token_count(4, 1000, 100),
        create_token_count(5, 1000, 100),
        create_item(
            6,
            json!({
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": "Empty"}],
            }),
        ),
        create_token_count(7, 1200, 200),
    ]
}

/// The records of a file in each format.
pub fn create_all_examples() -> Vec<Vec<Value>> {
    let saved = agent_traces::serialize_log(
        &import_text(&to_json_lines(&create_claude_session())).unwrap(),
    );
    vec![
        vec![create_otlp_document(&create_spans())],
        create_spans().chunks(2).map(create_otlp_document).collect(),
        vec![create_jaeger_document()],
        create_console_spans(),
        vec![create_langfuse_document()],
        vec![create_atif_document()],
        create_claude_session(),
        create_codex_rollout(),
        saved
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    ]
}
