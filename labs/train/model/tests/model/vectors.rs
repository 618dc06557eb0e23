//! Test vectors: a packet's bytes, with the fields that the report decodes from them.

use kit_test_support::read_corpus_file;
use serde_json::Value;

use crate::{create_json_report, create_packet};

/// Derived from the bit layouts of NMRA S-9.2 and S-9.2.1, independently of the encoder.
const DERIVED_VECTORS: &str = r#"[
    {"bytes": "FF 00 FF", "kind": "idle"},
    {"bytes": "00 00 00", "kind": "reset"},
    {"bytes": "00 71 71", "kind": "broadcast_stop",
        "estop": true, "forward": true, "ignore_direction": true},
    {"bytes": "0C 7F 73", "kind": "speed14", "address": 12, "long": false,
        "step": 14, "estop": false, "forward": true, "light": true},
    {"bytes": "0C 62 6E", "kind": "speed28", "address": 12, "long": false,
        "step": 1, "estop": false, "forward": true},
    {"bytes": "0C 5F 53", "kind": "speed28", "address": 12, "long": false,
        "step": 28, "estop": false, "forward": false},
    {"bytes": "0C 70 7C", "kind": "speed28", "address": 12, "long": false,
        "step": 0, "estop": false, "forward": true, "ignore_direction": true},
    {"bytes": "0C 3F 01 32", "kind": "speed128", "address": 12, "long": false,
        "step": 0, "estop": true, "forward": false},
    {"bytes": "C4 D2 3F FF D6", "kind": "speed128", "address": 1234, "long": true,
        "step": 126, "estop": false, "forward": true},
    {"bytes": "0C 94 98", "kind": "functions", "address": 12, "long": false,
        "group": "F0-F4", "on": [0, 3]},
    {"bytes": "0C B9 B5", "kind": "functions", "address": 12, "long": false,
        "group": "F5-F8", "on": [5, 8]},
    {"bytes": "0C A2 AE", "kind": "functions", "address": 12, "long": false,
        "group": "F9-F12", "on": [10]},
    {"bytes": "0C DE 81 53", "kind": "functions", "address": 12, "long": false,
        "group": "F13-F20", "on": [13, 20]},
    {"bytes": "0C DF 02 D1", "kind": "functions", "address": 12, "long": false,
        "group": "F21-F28", "on": [22]},
    {"bytes": "0C ED 2B 5A 90", "kind": "cv_write", "address": 12, "long": false,
        "cv": 300, "value": 90},
    {"bytes": "82 FB 79", "kind": "accessory",
        "output": 6, "decoder": 2, "pair": 1, "coil": 1, "activate": true},
    {"bytes": "8B E6 6D", "kind": "accessory",
        "output": 300, "decoder": 75, "pair": 3, "coil": 0, "activate": false}
]"#;

/// The workbench command for the fields of `vector`, without using its bytes.
fn format_vector_command(vector: &Value) -> String {
    let kind = vector["kind"].as_str().unwrap();
    let mut text = match kind {
        "idle" | "reset" => kind.to_owned(),
        "broadcast_stop" => "all stop".to_owned(),
        _ => kind
            .strip_prefix("speed")
            .map_or(String::new(), |step_count| format!("of {step_count}")),
    };
    for (name, value) in vector.as_object().unwrap() {
        text += &match (name.as_str(), value) {
            ("address", _) => format!(" loco {value}"),
            ("output", _) => format!(" turnout {value}"),
            ("step" | "cv" | "value", _) => format!(" {name} {value}"),
            ("long" | "light", Value::Bool(true)) => format!(" {name}"),
            ("estop", Value::Bool(true)) => " emergency".to_owned(),
            ("ignore_direction", Value::Bool(true)) => " any-direction".to_owned(),
            ("forward", Value::Bool(false)) => " reverse".to_owned(),
            ("activate", Value::Bool(false)) => " off".to_owned(),
            ("coil", _) if value == 0 => " thrown".to_owned(),
            ("group", Value::String(group)) => format!(" {group}"),
            ("on", Value::Array(numbers)) => {
                numbers.iter().map(|number| format!(" F{number}")).collect()
            }
            _ => String::new(),
        };
    }
    text
}

fn assert_vector_encodes_and_decodes(vector: &Value) {
    let bytes = vector["bytes"].as_str().unwrap();
    assert_eq!(
        create_packet(&format_vector_command(vector)).to_string(),
        bytes
    );
    let step_count = if vector["kind"] == "speed14" { 14 } else { 128 };
    let query = format!(
        "until=0&steps={step_count}&packet={}",
        bytes.replace(' ', ",")
    );
    assert_eq!(create_json_report(&query, None)["decoded"], *vector);
}

#[test]
fn derived_vectors_encode_and_decode() {
    let vectors: Vec<Value> = serde_json::from_str(DERIVED_VECTORS).unwrap();
    for vector in &vectors {
        assert_vector_encodes_and_decodes(vector);
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn reference_vectors_encode_and_decode() {
    let mut file: Value =
        serde_json::from_str(&read_corpus_file("train/dcc-vectors.json")).unwrap();
    let vectors = file["vectors"].as_array_mut().unwrap();
    assert_eq!(vectors.len(), 84);
    for vector in vectors {
        let fields = vector.as_object_mut().unwrap();
        fields.retain(|name, _| !["id", "evidence", "source"].contains(&name.as_str()));
        assert_vector_encodes_and_decodes(vector);
    }
}
