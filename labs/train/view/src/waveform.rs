//! Draws the oscilloscope's waveform, cursor and packet fields.

use kit_model::{Decimal, Nanos};
use kit_view::{ColorRole, Drawing, TextAnchor, VIEWBOX_SIZE};
use train_model::dcc::classify_half_bit;
use train_model::oscilloscope::{FieldKind, SignalWindow};

const HIGH_LEVEL_Y: i32 = 2_200;
const LOW_LEVEL_Y: i32 = 5_800;
const BIT_LABEL_Y: i32 = 700;
const FIELD_LABEL_Y: i32 = 8_900;
/// Narrower fields and half-bits have no label.
const FIELD_LABEL_THRESHOLD: i32 = 900;
const DURATION_LABEL_THRESHOLD: i32 = 1_100;

/// The oscilloscope's time base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zoom {
    AllPackets,
    SinglePacket,
    Bits,
    HalfBits,
}

/// A [`SignalWindow`] at one zoom level and cursor position.
pub struct Waveform<'a> {
    window: &'a SignalWindow,
    zoom: Zoom,
    /// The index of the first half of the bit under the cursor.
    cursor_index: usize,
    /// The x coordinate of each edge, clamped to the sides of the figure.
    edge_positions: Vec<i32>,
}

impl<'a> Waveform<'a> {
    pub fn new(window: &'a SignalWindow, zoom: Zoom, bit_index: usize) -> Self {
        let cursor_index = window.packet_start_index + clamp_bit_index(window, bit_index) * 2;
        let cursor_time = window.edge_times[cursor_index];
        let packet_start_time = window.edge_times[window.packet_start_index];
        let end_time = window.edge_times[window.half_bits.len()];
        let (start_time, duration) = match zoom {
            Zoom::AllPackets => (Nanos::ZERO, end_time),
            Zoom::SinglePacket => (packet_start_time, end_time - packet_start_time),
            Zoom::Bits => (
                cursor_time.saturating_sub(Nanos::from_millis(1)),
                Nanos::from_millis(2),
            ),
            Zoom::HalfBits => (
                cursor_time.saturating_sub(Nanos::from_micros(150)),
                Nanos::from_micros(450),
            ),
        };
        let compute_position = |time: &Nanos| {
            let offset = time.saturating_sub(start_time).min(duration);
            (offset.0 * VIEWBOX_SIZE as u64 / duration.0.max(1)) as i32
        };
        Self {
            window,
            zoom,
            cursor_index,
            edge_positions: window.edge_times.iter().map(compute_position).collect(),
        }
    }

    /// The index of the selected packet's bit at the coordinate `x`, if there is one.
    pub fn find_bit_index(&self, x: i32) -> Option<usize> {
        let index = self
            .edge_positions
            .iter()
            .rposition(|position| *position <= x)
            .unwrap_or(0);
        let start_index = self.window.packet_start_index;
        if !(start_index..self.window.half_bits.len()).contains(&index) {
            return None;
        }
        Some((index - start_index) / 2)
    }

    pub fn to_drawing(&self) -> Drawing {
        let mut drawing = Drawing::default();
        if let Some(&right) = self.edge_positions.get(self.cursor_index + 2) {
            let left = self.edge_positions[self.cursor_index];
            drawing.add_rect((left, 1_500), (right, 6_500), ColorRole::Soft);
        }
        self.draw_fields(&mut drawing);
        self.draw_signal(&mut drawing);
        drawing
    }

    fn draw_fields(&self, drawing: &mut Drawing) {
        for field in &self.window.fields {
            let left = self.edge_positions[field.range.start];
            let right = self.edge_positions[field.range.end];
            if left >= right {
                continue;
            }
            let (color, name) = get_field_style(field.kind);
            drawing.add_rect((left, 6_800), (right, 7_600), color);
            if right - left > FIELD_LABEL_THRESHOLD {
                let label = match field.byte {
                    Some(byte) => format!("{byte:02X}"),
                    None => name.to_owned(),
                };
                drawing.add_label(
                    ((left + right) / 2, FIELD_LABEL_Y),
                    TextAnchor::Middle,
                    label,
                );
            }
        }
    }

    fn draw_signal(&self, drawing: &mut Drawing) {
        let mut points = Vec::new();
        for (index, &duration) in self.window.half_bits.iter().enumerate() {
            let left = self.edge_positions[index];
            let right = self.edge_positions[index + 1];
            if left >= right {
                continue;
            }
            let y = if index.is_multiple_of(2) {
                HIGH_LEVEL_Y
            } else {
                LOW_LEVEL_Y
            };
            points.extend([(left, y), (right, y)]);
            let is_first_half = index % 2 == self.window.packet_start_index % 2;
            if self.zoom == Zoom::HalfBits && right - left > DURATION_LABEL_THRESHOLD {
                let duration_us = Decimal::from_billionths(u64::from(duration) * 1_000_000);
                let position = ((left + right) / 2, BIT_LABEL_Y);
                drawing.add_label(position, TextAnchor::Middle, duration_us.to_string());
            } else if self.zoom == Zoom::Bits && is_first_half {
                let label = match classify_half_bit(duration) {
                    Some(true) => "1",
                    Some(false) => "0",
                    None => "?",
                };
                drawing.add_label((right, BIT_LABEL_Y), TextAnchor::Middle, label);
            }
        }
        drawing.add_line(&points, ColorRole::Strong);
    }
}

/// Limits `bit_index` to the last bit of the packet that `window` selects.
pub fn clamp_bit_index(window: &SignalWindow, bit_index: usize) -> usize {
    bit_index.min(window.count_packet_bits().saturating_sub(1))
}

/// The color and the name of a kind of field.
pub fn get_field_style(kind: FieldKind) -> (ColorRole, &'static str) {
    match kind {
        FieldKind::Preamble => (ColorRole::Soft, "preamble"),
        FieldKind::Address => (ColorRole::Active, "address"),
        FieldKind::Instruction => (ColorRole::Waiting, "instruction"),
        FieldKind::ErrorDetection => (ColorRole::Succeeded, "check"),
        FieldKind::Invalid => (ColorRole::Failed, "fault"),
    }
}
