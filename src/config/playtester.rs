//! The playtester's limits, which bound what it can cost in money, memory and time.

use std::time::Duration;

use super::{ConfigError, Source};

#[derive(Debug, Clone, Copy)]
pub struct PlaytesterConfig {
    /// Unset, each provider has its own.
    pub context_tokens: Option<usize>,
    pub reply_tokens: usize,
    pub at_once: usize,
    pub per_hour: usize,
    /// How long a provider may send nothing in the middle of a reply.
    pub silence: Duration,
    /// For one reply, with all its tries.
    pub deadline: Duration,
}

impl PlaytesterConfig {
    pub(super) fn read(source: &Source) -> Result<Self, ConfigError> {
        let count = |name| {
            let parse = |text: &str| text.parse().ok().filter(|count: &usize| (1..=1_000_000).contains(count));
            source.parse(name, "must be a whole number from 1 to 1000000", parse)
        };
        let seconds = |name, default| count(name).map(|count| Duration::from_secs(count.unwrap_or(default) as u64));
        Ok(Self {
            context_tokens: count("PLAYTESTER_CONTEXT_TOKENS")?,
            reply_tokens: count("PLAYTESTER_REPLY_TOKENS")?.unwrap_or(4096),
            at_once: count("PLAYTESTER_AT_ONCE")?.unwrap_or(2),
            per_hour: count("PLAYTESTER_PER_HOUR")?.unwrap_or(30),
            silence: seconds("PLAYTESTER_SILENCE_SECONDS", 120)?,
            deadline: seconds("PLAYTESTER_DEADLINE_SECONDS", 900)?,
        })
    }
}
