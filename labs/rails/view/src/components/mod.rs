//! The lab's components.

mod chart_section;
mod data_table;
mod eligibility_list;
mod param_field;
mod payment_form;
mod rail_details;
mod rails_lab;
mod recommendations;
mod table_section;

pub use rails_lab::RailsLab;
