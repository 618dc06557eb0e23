//! The locomotives on the layout. A train index is an index into [`TRAIN_ADDRESSES`].

use crate::dcc::Address;

pub const TRAIN_COUNT: usize = 2;
pub const TRAIN_ADDRESSES: [Address; TRAIN_COUNT] = [
    Address {
        number: 3,
        is_long: false,
    },
    Address {
        number: 4014,
        is_long: true,
    },
];

pub fn find_train_index(address: Address) -> Option<usize> {
    TRAIN_ADDRESSES
        .iter()
        .position(|candidate| *candidate == address)
}
