//! One reply from a model: streamed, tried again where that can help, and all inside one deadline.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::{Fault, FaultKind, Message, Model, Provider, ProviderKind, Reader, Usage, deepseek, ollama};

const MOST_TRIES: u32 = 3;
/// How often a request is put in another form, for a service that is only compatible.
const MOST_ADAPTATIONS: u32 = 6;
/// It doubles with each try.
const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
/// Before its first word a provider may queue the request, load the model and read the prompt, all in silence.
const PATIENCE_BEFORE_FIRST_WORD: u32 = 5;

pub struct Chat<'a> {
    pub model: &'a Model,
    pub messages: &'a [Message],
    /// Asks for nothing but JSON, of this schema where the provider can hold a model to one.
    pub schema: Option<&'a Value>,
}

pub enum Progress<'a> {
    Thinking,
    /// The whole answer so far. It starts again if it turns out to be reasoning, or if a later try has more to say.
    Text(&'a str),
    /// What one try cost.
    Spent(Usage),
    Retrying(&'a Fault),
}

impl Provider {
    /// Dropping the future closes the connection, which stops the model.
    pub async fn chat(&self, chat: &Chat<'_>, mut report: impl FnMut(Progress<'_>)) -> Result<String, Fault> {
        let deadline = Instant::now() + self.limits.deadline;
        let (path, mut body) = match self.kind {
            ProviderKind::DeepSeek => (deepseek::CHAT, deepseek::body(chat)),
            ProviderKind::Ollama => (ollama::CHAT, ollama::body(chat)),
        };
        let (mut tries, mut adaptations) = (0, 0);
        loop {
            let mut reader = Reader::new(self.kind);
            let attempt = timeout_at(deadline, self.stream(path, &body, &mut reader, &mut report)).await;
            if reader.has_text() {
                report(Progress::Text(reader.text()));
            }
            report(Progress::Spent(reader.usage()));
            let Err(fault) = attempt.unwrap_or_else(|_| Err(FaultKind::Deadline.into())) else {
                return Ok(reader.text().to_owned());
            };
            let may_adapt = self.kind == ProviderKind::DeepSeek && !reader.has_text() && adaptations < MOST_ADAPTATIONS;
            if may_adapt && deepseek::adapt(&mut body, &fault) {
                adaptations += 1;
                continue;
            }
            let back_off = fault.retry_after.unwrap_or_default().max(FIRST_BACK_OFF * 2_u32.pow(tries));
            let next_try = Instant::now() + back_off.min(self.limits.deadline);
            tries += 1;
            if tries == MOST_TRIES || next_try >= deadline || !fault.is_retryable(reader.has_text()) {
                return Err(fault);
            }
            report(Progress::Retrying(&fault));
            sleep_until(next_try).await;
        }
    }

    async fn stream(
        &self,
        path: &str,
        body: &Value,
        reader: &mut Reader,
        report: &mut impl FnMut(Progress<'_>),
    ) -> Result<(), Fault> {
        let first_wait = self.limits.silence * PATIENCE_BEFORE_FIRST_WORD;
        let sent = timeout(first_wait, self.send(self.request(path, Some(body))?)).await;
        let mut response = sent.map_err(|_| FaultKind::Stalled)??;
        let mut otherwise = FaultKind::EndedEarly;
        while !reader.is_finished() {
            let wait = if reader.has_text() || reader.has_thought() { self.limits.silence } else { first_wait };
            let chunk = match timeout(wait, response.chunk()).await {
                Ok(Ok(Some(chunk))) => chunk,
                Ok(Ok(None)) => break,
                failure => {
                    otherwise = if failure.is_ok() { FaultKind::Broken } else { FaultKind::Stalled };
                    break;
                }
            };
            let before = reader.text().to_owned();
            reader.feed(&chunk);
            if reader.text().trim() != before.trim() {
                report(Progress::Text(reader.text()));
            }
            if reader.has_thought() && !reader.has_text() {
                report(Progress::Thinking);
            }
        }
        reader.close(otherwise).map_err(|fault| self.fault(fault.kind, &fault.detail))
    }
}
