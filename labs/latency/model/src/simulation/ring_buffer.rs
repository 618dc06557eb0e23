/// The most recently pushed items, up to a fixed capacity.
#[derive(Clone, Debug)]
pub struct RingBuffer<T, const CAPACITY: usize> {
    items: Vec<T>,
    next_index: usize,
}

impl<T, const CAPACITY: usize> Default for RingBuffer<T, CAPACITY> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            next_index: 0,
        }
    }
}

impl<T, const CAPACITY: usize> RingBuffer<T, CAPACITY> {
    /// The items in storage order, which is not the order of insertion.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }

    /// Overwrites the oldest item if the buffer is full.
    pub(super) fn push_item(&mut self, item: T) {
        match self.items.get_mut(self.next_index) {
            Some(oldest) => *oldest = item,
            None => self.items.push(item),
        }
        self.next_index = (self.next_index + 1) % CAPACITY;
    }
}
