use zerocopy::{Immutable, IntoBytes};

use crate::message::{Message, MessageKind};

const MAX_MESSAGES: usize = 14;

/// The messages in flight. They are sorted and unused slots are zeroed, so equal multisets have
/// equal bytes regardless of the order of insertion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(C)]
pub(super) struct MessageMultiset {
    messages: [Message; MAX_MESSAGES],
    length: u8,
}

impl MessageMultiset {
    pub fn as_slice(&self) -> &[Message] {
        &self.messages[..usize::from(self.length)]
    }

    /// Returns `false`, and changes nothing, if there are already `MAX_MESSAGES`.
    pub fn insert(&mut self, message: Message) -> bool {
        let mut index = usize::from(self.length);
        if index == MAX_MESSAGES {
            return false;
        }
        while index > 0 && self.messages[index - 1] > message {
            self.messages[index] = self.messages[index - 1];
            index -= 1;
        }
        self.messages[index] = message;
        self.length += 1;
        true
    }

    /// Removes one copy of `message`, if there is any.
    pub fn remove(&mut self, message: Message) {
        let Some(index) = self.as_slice().iter().position(|other| *other == message) else {
            return;
        };
        self.length -= 1;
        self.messages
            .copy_within(index + 1..=usize::from(self.length), index);
        self.messages[usize::from(self.length)] = Message::default();
    }

    pub fn has_message(&self, kind: MessageKind, call: u8) -> bool {
        self.as_slice()
            .iter()
            .any(|message| message.kind == kind && message.get_call_index() == call)
    }
}
