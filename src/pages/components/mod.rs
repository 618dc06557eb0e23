//! Components that several pages use.

mod base;
mod lab_cards;
mod lab_element;
mod media;
mod post_list;

pub use base::{HeadingLevel, PageHeader, render_to_html, use_site};
pub use lab_cards::LabCards;
pub use lab_element::{BodyContent, LabElementCache, StandaloneLab, list_body_labs};
pub use media::{Attachments, LeadImages};
pub use post_list::{PostList, PostTime};
