//! The DCC protocol: commands and packets (NMRA S-9.2 and S-9.2.1), and bit timing (S-9.1).

mod address;
mod command;
mod instruction;
mod packet;
mod receiver;
mod signal;
mod timing;

pub use address::{ACCESSORY_BROADCAST_ADDRESS, AccessoryAddress, Address};
pub use command::{Command, get_speed_address};
pub use instruction::{
    FunctionGroup, Instruction, SpeedInstruction, SpeedStepMode, iter_function_numbers,
};
pub use packet::{Packet, PacketError};
pub use receiver::{Frame, MIN_PREAMBLE_HALF_BITS, Receiver};
pub use signal::{
    Encoder, EncoderConfig, PREAMBLE_BITS, TIMING_RESOLUTION, apply_dropouts, count_lost_packets,
    encode_half_bits,
};
pub use timing::{HalfBitDuration, ONE_HALF_BIT, ZERO_HALF_BIT, classify_half_bit, sum_durations};
