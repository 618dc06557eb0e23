//! Ten defects that real DCC implementations have had.

use train_model::dcc::{Address, SpeedStepMode, ZERO_HALF_BIT};
use train_model::parse_packet;
use train_model::simulation::Decoder;

use crate::{create_half_bits, create_packet, receive_packet, run_simulation};

/// The number of copies of a packet in the history of the simulation with the settings `query`.
fn count_transmissions(query: &str, packet_text: &str) -> usize {
    let packet = create_packet(packet_text);
    let history = run_simulation(query).history;
    history
        .iter()
        .filter(|transmission| transmission.packet == packet)
        .count()
}

#[test]
fn speed_instruction_distinguishes_28_step_emergency_stop_from_stop() {
    assert_eq!(
        create_packet("loco 55 emergency of 28").to_string(),
        "37 61 56"
    );
}

#[test]
fn speed_step_never_wraps_to_full_speed() {
    for step in ["-1", "127", "255"] {
        assert_eq!(parse_packet(&format!("loco 3 step {step}")), None);
    }
    let simulation = run_simulation("actions=v1_4000s0&until=4.15");
    assert_eq!(simulation.trains[0].decoder.speed, 0);
}

#[test]
fn station_repeats_and_then_refreshes_emergency_stop() {
    assert_eq!(
        count_transmissions(
            "actions=v1_4000s0&until=4.3",
            "all emergency stop any-direction"
        ),
        5
    );
    assert!(count_transmissions("actions=v1_4000s0&until=9", "loco 3 emergency") > 10);
}

#[test]
fn accessory_packet_inverts_high_address_bits() {
    assert_eq!(
        create_packet("turnout 257 closed on").to_string(),
        "81 E9 68"
    );
}

#[test]
fn accessory_output_1_is_on_decoder_1() {
    assert_eq!(create_packet("turnout 1 thrown on").to_string(), "81 F8 79");
}

#[test]
fn decoder_distinguishes_short_and_long_addresses() {
    let address = Address {
        number: 3,
        is_long: false,
    };
    let mut decoder = Decoder::new(address, SpeedStepMode::Steps128);
    for (text, should_move) in [("loco 3 long step 9", false), ("loco 3 step 9", true)] {
        assert!(decoder.receive_half_bits(&create_half_bits(text)));
        assert_eq!(decoder.get_target_speed() > 0, should_move);
    }
}

#[test]
fn receiver_counts_trailing_ones_of_damaged_packet_toward_next_preamble() {
    // The first packet loses its last byte and end bit, so it consumes nine preamble bits instead.
    let mut half_bits = create_half_bits("reset");
    half_bits.truncate(half_bits.len() - 18);
    half_bits.extend(&create_half_bits("idle")[8..]);
    assert_eq!(receive_packet(&half_bits), Some(create_packet("idle")));
}

#[test]
fn receiver_accepts_stretched_zeros_and_cutout_before_preamble() {
    let mut half_bits = [create_half_bits("reset"), vec![29_000, 435_000]].concat();
    for &duration in &create_half_bits("idle")[8..] {
        half_bits.push(if duration == ZERO_HALF_BIT {
            5_900_000
        } else {
            duration
        });
    }
    assert_eq!(receive_packet(&half_bits), Some(create_packet("idle")));
}

#[test]
fn long_addresses_end_at_10239() {
    assert_eq!(
        create_packet("loco 10239 stop").as_bytes()[..2],
        [0xe7, 0xff]
    );
    assert_eq!(parse_packet("loco 10240 stop"), None);
}

#[test]
fn station_refreshes_speed_indefinitely() {
    assert!(count_transmissions("until=170", "loco 3 step 60") > 10);
}
