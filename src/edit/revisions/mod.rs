//! Settling revisions, and recording them for a difference that is already known.

mod covers;
pub(super) mod discard;
mod holders;
pub mod recorder;
mod replay;
mod returning;
pub(super) mod settle;
