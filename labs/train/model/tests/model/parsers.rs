//! The packet parser and the VCD importer, on mutated input.

use std::cell::Cell;

use kit_model::Importer;
use kit_test_support::{check_property, mutate_samples, parse_settings};
use serde_json::Value;
use train_model::dcc::{Packet, SpeedStepMode};
use train_model::format::describe_packet;
use train_model::recording::{VcdImporter, format_vcd};
use train_model::{LAB, create_report, parse_packet};

use crate::run_simulation;

#[test]
fn parse_packet_returns_only_packets_that_round_trip() {
    let samples = [
        "03 3F 8B B7",
        "0x37,0x74,0x43",
        "loco 3 reverse step 9 of 28",
        "loco 10239 long step 14 of 14 light",
        "loco 0 emergency stop any-direction",
        "loco 127 F0 F2",
        "loco 3 F21-F28 off",
        "loco 3 CV 1024 value 255",
        "turnout 2048 thrown off",
        "all stop",
        "idle",
    ];
    let accepted_count = Cell::new(0);
    check_property(10_000, mutate_samples(&samples), |text| {
        let Some(packet) = parse_packet(&text) else {
            return;
        };
        accepted_count.set(accepted_count.get() + 1);
        assert_eq!(parse_packet(&packet.to_string()), Some(packet));
        let has_matching_description = SpeedStepMode::ALL
            .iter()
            .any(|mode| parse_packet(&describe_packet(packet, *mode)) == Some(packet));
        assert!(
            Packet::from_hex(&text).is_some() || has_matching_description,
            "{packet}"
        );
    });
    assert!(accepted_count.get() > 200);
}

#[test]
fn vcd_importer_ignores_chunk_boundaries_and_reports_line_numbers() {
    let exported = format_vcd(&run_simulation("until=0.03").collect_received_half_bits(0));
    let handwritten = "$timescale 1 s $end $var reg 1 ! a [0] $end $var wire 8 % b $end \
                       $enddefinitions $end $dumpvars x! b1010 % $end #0 b1 ! #5 0! r1.5 % \
                       #18446744073 1!";
    let samples = [
        exported.clone(),
        exported.replace("100 ns", "1 fs"),
        handwritten.to_owned(),
    ];
    let accepted_count = Cell::new(0);
    check_property(1_500, mutate_samples(&samples), |text| {
        let mut importer = VcdImporter::default();
        let push_result = text
            .split_inclusive(['0', 'e'])
            .try_for_each(|chunk| importer.push_chunk(chunk));
        let actual = push_result.and_then(|()| importer.import_text(""));
        let expected = VcdImporter::default().import_text(&text);
        assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
        match create_report(parse_settings(&LAB, "until=0"), Some(&text)) {
            Ok(report) => {
                assert!(serde_json::from_str::<Value>(&report).is_ok());
                accepted_count.set(accepted_count.get() + 1);
            }
            Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
        }
    });
    assert!(accepted_count.get() > 30);
}
