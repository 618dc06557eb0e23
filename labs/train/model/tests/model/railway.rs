//! The complete simulation, and the effect that each preset demonstrates.

use kit_model::{MILLISECOND, Nanos, SECOND, Simulation, Timeline};
use train_model::oscilloscope::{SignalWindow, Trigger};
use train_model::simulation::{SPEED_UNITS_PER_STEP, TrainState};
use train_model::status::{Status, get_state_label};
use train_model::{LAB, RailwaySimulation};

use crate::{create_timeline, run_simulation};

/// The final speed of train 0 in steps, negative in reverse.
fn measure_speed(query: &str) -> i64 {
    run_simulation(query).trains[0].decoder.speed / SPEED_UNITS_PER_STEP
}

#[test]
fn presets_open_with_their_status_and_suggestion_fixes_it() {
    let expected_statuses = [
        Status::Stopped,
        Status::DecoderTimedOut,
        Status::PacketLoss,
        Status::Runaway,
        Status::CommandReordered,
        Status::CommandQueued,
    ];
    for (preset, expected) in LAB.presets.iter().zip(expected_statuses) {
        let mut query = format!("preset={}&until=5", preset.name);
        let simulation = run_simulation(&query);
        assert_eq!(
            Status::from_simulation(&simulation),
            expected,
            "{}",
            preset.name
        );
        for (param, value) in expected.get_suggestion(&simulation).changes {
            query += &format!("&{}={value}", param.name);
        }
        assert!(
            !Status::from_simulation(&run_simulation(&query)).is_failure(),
            "{query}"
        );
    }
}

#[test]
fn heartbeat_stops_runaway_and_packet_timeout_does_not() {
    assert!(
        run_simulation("preset=runaway&cv11=1&until=12")
            .collision_time
            .is_some()
    );
    let with_heartbeat = run_simulation("preset=runaway&heartbeat=on&until=12");
    assert_eq!(with_heartbeat.collision_time, None);
    assert_eq!(with_heartbeat.trains[0].state, TrainState::Stopped);
}

#[test]
fn trains_pass_at_the_loop_and_collide_on_one_track() {
    assert_eq!(run_simulation("").collision_time, None);
    assert!(
        run_simulation("speed=0&actions=v1_1000b40&until=10")
            .collision_time
            .is_some()
    );
}

#[test]
fn dropouts_destroy_most_packets_without_changing_speed() {
    let history = run_simulation("preset=dirty-track&until=5.2").history;
    assert!(
        history
            .iter()
            .filter(|transmission| !transmission.is_accepted[0])
            .count()
            > 32
    );
    for index in 0..12 {
        let time_secs = 4.0 + f64::from(index) / 4.0;
        assert_eq!(
            measure_speed(&format!("preset=dirty-track&until={time_secs}")),
            60
        );
    }
}

#[test]
fn decoder_has_no_input_but_the_track_signal() {
    assert_eq!(measure_speed("jitter=20&cv11=0&until=5"), 0);
}

#[test]
fn decoder_momentum_follows_cv3_and_cv4_in_every_speed_step_mode() {
    let query = "speed=0&delay=0&cv3=10&cv4=5&actions=v1_1000a126_10000a0";
    for step_count in [14, 28, 128] {
        let actual = [5.55, 10.5, 13.25].map(|time_secs| {
            measure_speed(&format!("{query}&steps={step_count}&until={time_secs}"))
        });
        assert_eq!(actual, [63, 126, 63], "{step_count}");
    }
}

#[test]
fn decoder_applies_cv29_direction_write_and_function_28() {
    assert_eq!(measure_speed("actions=v1_2000x03EC1C03F0&until=6"), -60);
    let simulation = run_simulation("actions=v1_2000x03DF805C&until=3");
    assert_eq!(simulation.trains[0].decoder.function_bits, 1 << 28 | 1);
}

#[test]
fn station_separates_packets_for_one_decoder_by_five_milliseconds() {
    let simulation = run_simulation("actions=v1_2000a9_0l0_0x03EC0205E8_0p1&until=2.45");
    for pair in simulation.history.windows(2) {
        let address = pair[0].packet.get_address();
        assert!(address.is_none() || address != pair[1].packet.get_address());
        assert!(pair[0].end_time - pair[0].start_time > 5 * MILLISECOND);
    }
}

#[test]
fn train_visits_every_state_by_declared_transitions() {
    let mut timeline = create_timeline("actions=v1_2000a0_2000a60_1000p1");
    let mut visited = vec![TrainState::Stopped];
    for time_ms in (0..15_000).step_by(2) {
        timeline.seek_to(Nanos::from_millis(time_ms));
        visited.push(timeline.run_to_playhead().trains[0].state);
    }
    visited.dedup();
    for pair in visited.windows(2) {
        assert!(pair[1] == TrainState::Error || pair[0].get_successors().contains(&pair[1]));
    }
    assert!(
        TrainState::ALL.iter().all(|state| visited.contains(state)),
        "{visited:?}"
    );
}

#[test]
fn corrupted_packet_is_rejected_and_replays_from_settings() {
    let mut timeline = create_timeline("until=5");
    let window = SignalWindow::new(timeline.run_to_playhead(), 0, Trigger::Speed, None);
    let corruption = window.plan_corruption(23).unwrap();
    timeline.seek_to(corruption.start_time);
    timeline.record_action(corruption.action).unwrap();
    timeline.seek_to(corruption.end_time);
    let window = SignalWindow::new(timeline.run_to_playhead(), 0, Trigger::Speed, None);
    assert!(window.is_packet_rejected());
    let mut replay = Timeline::<RailwaySimulation>::new(timeline.to_settings());
    assert_eq!(timeline.create_report(), replay.create_report());
}

#[test]
fn report_is_independent_of_step_size_at_parameter_limits() {
    for query in [
        "loss=30&spread=900&dirt=300&jitter=2&actions=v1_900a99_50p1_9B7&duration=20",
        "stalls=5000&stall=20000&dirt=5000&jitter=20&crowd=500&duration=20",
    ] {
        let mut timeline = create_timeline(query);
        let end_time = timeline.get_simulation().get_end_time() + SECOND;
        for time_ns in (0..end_time.0).step_by(77_777_777) {
            timeline.seek_to(Nanos(time_ns));
            while !timeline.run_step(1) {}
        }
        assert_eq!(
            timeline.create_report(),
            create_timeline(query).create_report()
        );
    }
}

#[test]
fn status_is_ended_at_end_of_run() {
    let simulation = run_simulation("");
    assert_eq!(Status::from_simulation(&simulation), Status::Ended);
    assert_eq!(get_state_label(&simulation, 0), "Run ended");
    assert_eq!(
        Status::Ended.get_suggestion(&simulation).label,
        "Keep running"
    );
    assert_eq!(get_state_label(&run_simulation("until=179"), 0), "Moving");
}

#[test]
fn get_extended_duration_secs_adds_time_only_near_the_end_and_up_to_the_maximum() {
    for (duration_secs, playhead_secs, expected) in [
        (180, 176, None),
        (180, 178, Some(360)),
        (3_500, 3_500, Some(3_600)),
        (3_600, 3_600, None),
    ] {
        let simulation = run_simulation(&format!("duration={duration_secs}&until=0"));
        assert_eq!(
            simulation.get_extended_duration_secs(Nanos::from_secs(playhead_secs)),
            expected
        );
    }
}

#[test]
fn signal_window_selects_only_packets_that_match_trigger() {
    let get_decode_result = |query: &str, trigger| {
        let simulation = run_simulation(query);
        SignalWindow::new(&simulation, 0, trigger, None)
            .format_decode_result(simulation.get_speed_step_mode())
    };
    assert_eq!(
        get_decode_result("until=5", Trigger::Rejected),
        "This locomotive has refused no packet."
    );
    let actual = get_decode_result("actions=v1_2000f23&until=5", Trigger::Rejected);
    assert!(
        actual.starts_with("Refused, because") && actual.ends_with("s ago."),
        "{actual}"
    );
    for time_secs in 2..9 {
        let actual = get_decode_result(
            &format!("crowd=200&cv11=0&until={time_secs}"),
            Trigger::Speed,
        );
        assert!(
            actual.contains("accepted: loco 3 forward step 60"),
            "{actual}"
        );
    }
}

#[test]
fn turnout_and_headlight_getters_return_actual_state_not_requested_state() {
    let delivered = run_simulation("actions=v1_2000p1_0l0&until=3");
    assert!(delivered.is_loop_selected() && !delivered.is_headlight_on(0));
    let lost = run_simulation("actions=v1_1000c1_1000p1_0l0&until=3");
    assert!(!lost.is_loop_selected() && lost.is_headlight_on(0));
}
