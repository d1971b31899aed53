//! Ask Playtester: a language model criticises a run, and the engine tests what it suggests.
//!
//! A stored run and a [prompt](prompts) make a [`Briefing`]. Each turn of an [`Analysis`] fits that and the
//! [conversation] so far to the model's window, and a [provider] streams the [reply]. Its proposals become
//! [`Suggestion`]s, and the whole is kept in the [`Archive`]. What a model writes is never trusted: its prose is
//! sanitized, its changes are checked as a user's are, and only the engine's figures are shown as measured.

mod analysis;
mod archive;
pub mod authoring;
mod bench;
mod briefing;
mod condense;
pub mod conversation;
mod describe;
mod glossary;
pub mod inquiry;
pub mod markdown;
mod measurement;
pub mod prompts;
pub mod provider;
pub mod reply;
mod suggestion;
mod transcript;

pub use analysis::{AnalysedRun, Analysis, AnalysisStatus, FORMAT, Repair, Turn, TurnKind};
pub use archive::{AnalysisPage, AnalysisQuery, Archive, Unreadable};
pub use bench::{Bench, Candidate};
pub use briefing::{Briefing, Piece, Subject};
pub use measurement::{MeasuredEffect, MeasuredFigure, TargetMove};
pub use suggestion::{Applied, SuggestedRule, Suggestion, SuggestionStatus};
