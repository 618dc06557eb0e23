//! Conversions between commands, bytes and half-bits.

use kit_model::RandomStream;
use train_model::dcc::{
    Command, ONE_HALF_BIT, PREAMBLE_BITS, Packet, Receiver, SpeedStepMode, ZERO_HALF_BIT,
    count_lost_packets, encode_half_bits,
};
use train_model::format::{describe_packet, format_command};
use train_model::parse_packet;

use crate::{create_half_bits, create_json_report, create_packet, receive_packet, run_simulation};

fn generate_valid_packets(count: usize) -> impl Iterator<Item = Packet> {
    let mut random = RandomStream::new(1, 0);
    (0..count).map(move |_| {
        let mut packet = Packet::default();
        for _ in 0..2 + random.sample_below(4) {
            packet.push_byte(random.sample_below(256) as u8);
        }
        let checksum = packet
            .as_bytes()
            .iter()
            .fold(0, |checksum, byte| checksum ^ byte);
        packet.push_byte(checksum);
        packet
    })
}

#[test]
fn guide_examples_encode_and_decode() {
    let guide = include_str!("../../../../../content/labs/train.md");
    let rows: Vec<Vec<_>> = guide
        .lines()
        .filter(|line| line.starts_with("| `") && line.ends_with("` |"))
        .map(|row| row.split('`').collect())
        .collect();
    assert_eq!(rows.len(), 7);
    for row in rows {
        let command_text = row[1];
        let bytes = row[3];
        assert_eq!(create_packet(command_text).to_string(), bytes);
        assert_eq!(
            describe_packet(create_packet(bytes), SpeedStepMode::Steps128),
            command_text
        );
    }
}

#[test]
fn command_round_trips_through_packet_and_text() {
    let mut decoded_count = 0;
    for packet in generate_valid_packets(40_000) {
        for mode in SpeedStepMode::ALL {
            if let Some(command) = Command::from_packet(packet, *mode) {
                assert_eq!(command.to_packet(), packet);
                assert_eq!(create_packet(&format_command(command)), packet);
                decoded_count += 1;
            }
        }
    }
    assert!(decoded_count > 10_000);
}

#[test]
fn receiver_accepts_either_phase_and_rejects_any_flipped_data_bit() {
    for packet in generate_valid_packets(500) {
        let half_bits = encode_half_bits(packet);
        assert_eq!(receive_packet(&half_bits), Some(packet));
        assert_eq!(receive_packet(&half_bits[1..]), Some(packet));
        for bit_index in (0..packet.as_bytes().len() * 9).filter(|index| index % 9 != 0) {
            let index = (PREAMBLE_BITS + bit_index) * 2;
            let mut damaged = half_bits.clone();
            damaged[index..index + 2].fill(ONE_HALF_BIT + ZERO_HALF_BIT - half_bits[index]);
            assert_eq!(receive_packet(&damaged), None, "{packet}, bit {bit_index}");
        }
    }
}

#[test]
fn receiver_enforces_timing_limits_to_the_nanosecond() {
    let one_cases = [
        (52_000, 52_000, true),
        (51_999, 52_000, false),
        (64_000, 64_000, true),
        (64_000, 64_001, false),
        (55_000, 61_000, true),
        (61_000, 55_000, true),
        (55_000, 61_001, false),
        (ONE_HALF_BIT, ZERO_HALF_BIT, false),
    ];
    let zero_cases = [
        (90_000, 10_000_000, true),
        (89_999, ZERO_HALF_BIT, false),
        (ZERO_HALF_BIT, 10_000_001, false),
    ];
    for packet in generate_valid_packets(30) {
        let half_bits = encode_half_bits(packet);
        for index in (PREAMBLE_BITS * 2..half_bits.len()).step_by(2) {
            let cases = if half_bits[index] == ONE_HALF_BIT {
                &one_cases[..]
            } else {
                &zero_cases[..]
            };
            for &(first, second, is_valid) in cases {
                let mut modified = half_bits.clone();
                modified[index] = first;
                modified[index + 1] = second;
                assert_eq!(
                    receive_packet(&modified),
                    is_valid.then_some(packet),
                    "{first} {second} at {index}"
                );
            }
        }
        assert_eq!(receive_packet(&half_bits[12..]), Some(packet));
        assert_eq!(receive_packet(&half_bits[13..]), None);
    }
}

#[test]
fn count_lost_packets_is_zero_until_jitter_can_exceed_the_asymmetry_limit() {
    let count_losses = |jitter| count_lost_packets(create_packet("idle"), jitter, 500);
    assert_eq!(count_losses(1_500), 0);
    assert!((50..500).contains(&count_losses(2_500)));
    assert!(count_losses(5_000) > 495);
}

#[test]
fn receiver_counts_only_end_bit_of_valid_packet_toward_next_preamble() {
    for (preamble_bits, is_accepted) in [(1, false), (6, false), (8, false), (9, true)] {
        // The error detection byte of an idle packet is eight ones.
        let mut receiver = Receiver::default();
        assert_eq!(
            receiver.receive_packet(&create_half_bits("idle")),
            Some(create_packet("idle"))
        );
        let next = &create_half_bits("reset")[(PREAMBLE_BITS - preamble_bits) * 2..];
        assert_eq!(
            receiver.receive_packet(next).is_some(),
            is_accepted,
            "{preamble_bits} bits"
        );
    }
}

#[test]
fn parse_packet_applies_on_and_off_to_their_own_functions() {
    for (text, expected) in [
        ("loco 3 F1 on F2 off", "03 81 82"),
        ("loco 3 F1 off F2 F0 on", "03 92 91"),
        ("loco 3 off F1 on F2", "03 82 81"),
        ("loco 3 F1 F2 off", "03 80 83"),
        ("loco 3 F0-F4 on", "03 9F 9C"),
        ("loco 3 F5-F8 off", "03 B0 B3"),
    ] {
        assert_eq!(create_packet(text).to_string(), expected, "{text}");
    }
}

#[test]
fn parse_packet_accepts_all_before_reset() {
    assert_eq!(create_packet("all reset"), create_packet("reset"));
}

#[test]
fn parse_packet_rejects_tokens_that_the_packet_would_drop() {
    for text in [
        "loco 3 F1 on F1 off",
        "loco 3 on F1 off",
        "loco 3 step 10 F1",
        "loco 3 step 10 stop",
        "loco 3 step 1 step 2",
        "loco 3 forward reverse step 5",
        "loco 3 step 5 light",
        "loco 3 step 5 of 14 light off",
        "loco 3 CV 1 value 4 F1",
        "turnout 1 thrown closed",
        "turnout 2041 thrown",
    ] {
        assert_eq!(parse_packet(text), None, "{text}");
    }
}

#[test]
fn command_decodes_accessory_address_511_as_broadcast() {
    let report = create_json_report("until=0&packet=BF8837", None);
    assert_eq!(report["meaning"], "all turnouts pair 0 thrown on");
    assert_eq!(report["decoded"]["kind"], "accessory_broadcast");
    let turnouts = run_simulation("actions=v1_2000xBF8837&until=3").turnouts;
    assert!(turnouts.is_west_thrown && !turnouts.is_east_thrown);
}
