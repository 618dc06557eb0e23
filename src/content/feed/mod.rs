//! JSON Feed 1.0 and 1.1 as a source of posts.

mod fetch;
mod item;
mod object;
mod reader;

pub use fetch::{FeedLocation, read_feed};
pub use item::get_item_id;
pub use reader::{EXTENSION_KEY, FeedPage, LITERAL_TEXT_KEY};
