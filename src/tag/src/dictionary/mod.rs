//! The tag dictionary: for any word, the tags that it may take and a score for each.

mod build;
mod estimate;
mod lookup;

pub(crate) use self::estimate::{Cutoff, Estimator};
pub(crate) use self::lookup::{Dictionary, Entry, Evidence};
