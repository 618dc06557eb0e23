//! VCD import and export.

use kit_model::Importer;
use kit_test_support::{parse_settings, read_corpus_file};
use serde_json::{Value, json};
use train_model::dcc::HalfBitDuration;
use train_model::oscilloscope::{SignalWindow, Trigger};
use train_model::recording::{VcdImporter, format_vcd};
use train_model::{LAB, RailwaySimulation, create_report};

use crate::{create_half_bits, create_json_report, create_packet, run_simulation};

fn create_recording_report(file_text: &str) -> Value {
    create_json_report("until=0", Some(file_text))
}

/// The value of `field` for each packet in the report whose validity is `is_valid`.
fn list_packet_fields(file_text: &str, is_valid: bool, field: &str) -> Vec<Value> {
    let report = create_recording_report(file_text);
    let packets = report["packets"].as_array().unwrap();
    packets
        .iter()
        .filter(|packet| packet["valid"] == is_valid)
        .map(|packet| packet[field].clone())
        .collect()
}

fn export_signal(query: &str) -> String {
    format_vcd(&run_simulation(query).collect_received_half_bits(0))
}

fn open_recording(file_text: &str) -> RailwaySimulation {
    let mut simulation = run_simulation("until=0");
    simulation.recording = Some(
        VcdImporter::default()
            .import_text(file_text)
            .unwrap()
            .into(),
    );
    simulation
}

/// A recording of `half_bits`, with each edge delayed to the next multiple of `sample_period_ns`.
fn format_recording(half_bits: &[HalfBitDuration], sample_period_ns: u64) -> String {
    let mut text =
        "$timescale 1 ns $end $var wire 1 ! D0 $end $enddefinitions $end #0 0!\n".to_owned();
    let mut time_ns = 0_u64;
    for (index, duration) in half_bits.iter().enumerate() {
        time_ns += u64::from(*duration);
        text += &format!(
            "#{} {}!\n",
            time_ns.next_multiple_of(sample_period_ns),
            (index + 1) % 2
        );
    }
    text
}

fn create_speed_half_bits(step: usize) -> Vec<HalfBitDuration> {
    create_half_bits(&format!("loco 3 step {step}"))
}

/// Seven packets, of which those at the odd indexes are damaged.
fn create_damaged_recording() -> String {
    let mut packets: Vec<_> = (0..7).map(create_speed_half_bits).collect();
    packets[1].splice(26..27, [39_000, 1_000, 18_000]);
    packets[3].splice(32..33, [16_000, 1_000, 83_000]);
    packets[5].drain(..20);
    format_recording(&packets.concat(), 1)
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn report_lists_exactly_the_valid_packets_of_reference_recordings() {
    for name in ["clean", "glitchy"] {
        let file_text = read_corpus_file(&format!("train/captures/{name}.vcd"));
        let reference: Value =
            serde_json::from_str(&read_corpus_file(&format!("train/captures/{name}.json")))
                .unwrap();
        let packets = reference["packets"].as_array().unwrap();
        for field in ["bytes", "start_us"] {
            let expected: Vec<_> = packets.iter().map(|packet| packet[field].clone()).collect();
            assert_eq!(
                list_packet_fields(&file_text, true, field),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn report_lists_damaged_packets_of_reference_recordings() {
    let list_damaged_start_times = |name: &str| {
        let file_text = read_corpus_file(&format!("train/captures/{name}.vcd"));
        list_packet_fields(&file_text, false, "start_us")
    };
    assert!(list_damaged_start_times("clean").is_empty());
    assert_eq!(
        list_damaged_start_times("glitchy"),
        [45_458, 59_138, 100_949, 107_588]
    );
}

#[test]
fn report_lists_packets_of_a_signal_written_bit_by_bit() {
    // The packet format of S-9.2. The second packet's error detection byte is wrong.
    let bits = "11111111111111 0 00001100 0 01100010 0 01101110 1 \
                11111111111111 0 00001100 0 01100010 0 01101111 1 1";
    let half_bits: Vec<_> = bits
        .chars()
        .filter(char::is_ascii_digit)
        .flat_map(|bit| [if bit == '1' { 58_000 } else { 100_000 }; 2])
        .collect();
    let expected = json!([
        {
            "start_us": 14 * 116,
            "bytes": "0C 62 6E",
            "valid": true,
            "meaning": "loco 12 forward step 1 of 28",
        },
        {
            "start_us": (14 + 11 + 14) * 116 + 17 * 200,
            "bytes": "0C 62 6F",
            "valid": false,
            "fault": "the check byte is not the XOR of the others",
        },
    ]);
    assert_eq!(
        create_recording_report(&format_recording(&half_bits, 1))["packets"],
        expected
    );
}

#[test]
fn vcd_export_imports_with_any_polarity_timescale_or_wires() {
    let history = run_simulation("until=5").history;
    let expected: Vec<Value> = history
        .iter()
        .map(|transmission| transmission.packet.to_string().into())
        .collect();
    let file_text = export_signal("until=5");
    let two_wires = "$var wire 1 % idle $end $var reg 1 ! D7 [0]";
    for variant in [
        file_text.clone(),
        file_text
            .replace("1!", "?")
            .replace("0!", "1!")
            .replace('?', "0!"),
        file_text
            .replace("100 ns", "\n1ps\n")
            .replace("\n1!", "00000 1!")
            .replace("\n0!", "00000 0!"),
        file_text
            .replace("$var wire 1 ! data", two_wires)
            .replace("1!", "b1 ! 0%"),
        format!(
            "\u{feff}$comment #1 $var $end {}",
            file_text.replace('\n', "\r\n")
        ),
    ] {
        assert_eq!(list_packet_fields(&variant, true, "bytes"), expected);
    }
    let mut importer = VcdImporter::default();
    for chunk in file_text.split_inclusive(['0', 'e']) {
        importer.push_chunk(chunk).unwrap();
    }
    assert_eq!(
        importer.poll_finish().unwrap().unwrap().valid_packet_count,
        64
    );
}

#[test]
fn vcd_importer_skips_invalid_tokens_and_explains_invalid_files() {
    let file_text = export_signal("until=5");
    let report = create_recording_report(&format!("{file_text}what #3 #99999999999999999999"));
    assert_eq!(report["skipped"], 3);
    assert_eq!(report["valid_packets"], 64);
    for (invalid_text, expected) in [
        (
            "time,level\n0,1".to_owned(),
            "line 2: the file ends with no $enddefinitions",
        ),
        (
            file_text.replace("100 ns", "3 days"),
            "line 1: \"3days\" is not a timescale",
        ),
        (file_text.replace("$timescale", "$comment"), "no $timescale"),
        (file_text.replace("wire 1", "wire 8"), "no one-bit wire"),
    ] {
        let error =
            create_report(parse_settings(&LAB, "until=0"), Some(&invalid_text)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn report_lists_damaged_packets_with_their_bytes_and_causes() {
    let report = create_recording_report(&create_damaged_recording());
    assert_eq!(report["valid_packets"], 4);
    assert_eq!(report["damaged_packets"], 3);
    assert_eq!(
        report["warnings"],
        json!(["A decoder would refuse 3 of 7 packets."])
    );
    for (step, cause) in [(1, "preamble"), (3, "timing windows"), (5, "preamble")] {
        let actual = &report["packets"][step];
        assert_eq!(
            actual["bytes"],
            create_packet(&format!("loco 3 step {step}")).to_string()
        );
        assert!(
            actual["fault"].as_str().unwrap().contains(cause),
            "{actual}"
        );
    }
}

#[test]
fn report_names_the_cause_when_no_packet_is_valid() {
    for (scale_percent, sample_period_ns, packet_count, cause) in [
        (115, 1, 12, "is 15% slow"),
        (85, 1, 12, "is 15% fast"),
        (100, 20_000, 12, "sample rate is too low"),
        (1_000, 1, 0, "Check the wire"),
    ] {
        let half_bits: Vec<HalfBitDuration> = (0..12)
            .flat_map(create_speed_half_bits)
            .map(|duration| duration * scale_percent / 100)
            .collect();
        let report = create_recording_report(&format_recording(&half_bits, sample_period_ns));
        assert_eq!(report["valid_packets"], 0, "{cause}");
        assert_eq!(report["damaged_packets"], packet_count, "{cause}");
        let warnings = report["warnings"].to_string();
        assert!(warnings.contains(cause), "{warnings}");
    }
}

#[test]
fn report_names_the_cause_when_one_kind_of_edge_is_delayed() {
    let half_bits: Vec<_> = (0..12)
        .flat_map(create_speed_half_bits)
        .zip([0, 10_000].into_iter().cycle())
        .map(|(duration, delay)| duration + delay - 5_000)
        .collect();
    let report = create_recording_report(&format_recording(&half_bits, 1));
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("one kind of edge"), "{warnings}");
}

#[test]
fn report_does_not_count_truncation_or_cutout_as_damage() {
    let half_bits = [
        create_speed_half_bits(1),
        vec![29_000, 435_000],
        create_speed_half_bits(2),
        create_speed_half_bits(3),
    ]
    .concat();
    for trim_count in 0..90 {
        let file_text = format_recording(&half_bits[trim_count..half_bits.len() - trim_count], 1);
        assert_eq!(
            create_recording_report(&file_text)["warnings"],
            json!([]),
            "{trim_count} half-bits trimmed"
        );
    }
}

#[test]
fn signal_window_selects_last_recorded_speed_of_each_train() {
    let packets = ["loco 3 step 1", "loco 4014 step 2", "loco 7 step 3", "idle"];
    let simulation = open_recording(&format_recording(
        &packets.map(create_half_bits).concat(),
        1,
    ));
    for train_index in [0, 1] {
        let window = SignalWindow::new(&simulation, train_index, Trigger::Speed, None);
        assert_eq!(window.recorded_index, Some(train_index));
    }
}

#[test]
fn signal_window_follows_trigger_in_recording() {
    let damaged = create_damaged_recording();
    let cold_start = export_signal("until=0.15");
    for (file_text, trigger, expected) in [
        (
            &damaged,
            Trigger::Rejected,
            "Refused, because fewer than ten clean preamble bits",
        ),
        (
            &damaged,
            Trigger::Speed,
            "accepted: loco 3 forward step 6 of 126",
        ),
        (&cold_start, Trigger::Rejected, "no damaged packet"),
        (&cold_start, Trigger::Speed, "no valid speed packet"),
    ] {
        let simulation = open_recording(file_text);
        let actual = SignalWindow::new(&simulation, 0, trigger, None)
            .format_decode_result(simulation.get_speed_step_mode());
        assert!(actual.contains(expected), "{actual}");
    }
}
