//! Measures native simulation speed relative to real time. Each half-bit is decoded three times.

use std::time::Instant;

use kit_model::{Settings, Timeline};
use train_model::{LAB, RailwaySimulation};

fn main() {
    for preset in ["first-drive", "slipping-encoder", "dirty-track"] {
        let settings = Settings::parse(&LAB, &[("preset", preset), ("duration", "3600")])
            .expect("valid settings");
        let start_time = Instant::now();
        let packet_count = Timeline::<RailwaySimulation>::new(settings)
            .run_to_playhead()
            .sent_packet_count;
        let elapsed_secs = start_time.elapsed().as_secs_f64();
        println!(
            "{:>6.0}x real time  {:>8.0} packets/s  {preset}",
            3600.0 / elapsed_secs,
            packet_count as f64 / elapsed_secs
        );
    }
}
