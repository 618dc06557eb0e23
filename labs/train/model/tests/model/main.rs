mod conformance;
mod packets;
mod parsers;
mod railway;
mod recordings;
mod vectors;

use kit_model::Timeline;
use kit_test_support::parse_settings;
use serde_json::Value;
use train_model::dcc::{HalfBitDuration, Packet, Receiver, encode_half_bits};
use train_model::{LAB, RailwaySimulation, create_report, parse_packet};

fn create_timeline(query: &str) -> Timeline<RailwaySimulation> {
    Timeline::new(parse_settings(&LAB, query))
}

fn run_simulation(query: &str) -> RailwaySimulation {
    create_timeline(query).run_to_playhead().clone()
}

fn create_json_report(query: &str, file_text: Option<&str>) -> Value {
    let report = create_report(parse_settings(&LAB, query), file_text).unwrap();
    serde_json::from_str(&report).unwrap()
}

fn create_packet(text: &str) -> Packet {
    parse_packet(text).unwrap()
}

fn create_half_bits(text: &str) -> Vec<HalfBitDuration> {
    encode_half_bits(create_packet(text))
}

fn receive_packet(half_bits: &[HalfBitDuration]) -> Option<Packet> {
    Receiver::default().receive_packet(half_bits)
}

#[test]
fn preset_reports_match_snapshots() {
    kit_test_support::assert_preset_snapshots!(&LAB, create_report);
}
