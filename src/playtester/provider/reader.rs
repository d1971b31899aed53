//! Turns a provider's stream into an answer. Pure: bytes in, text out, wherever the chunks happen to be split.

use super::{Fault, FaultKind, ProviderKind, Usage, deepseek, ollama, without_reasoning};

/// Far more than any reply within the token limit, for a provider that ignores it.
const MOST_ANSWER_BYTES: usize = 256 << 10;
const LONGEST_LINE: usize = 1 << 20;
/// With its framing, its keep-alives and any thinking.
const MOST_STREAM_BYTES: usize = 64 << 20;

/// What one line of a stream holds.
#[derive(Debug, Default)]
pub(super) struct Event {
    pub text: String,
    pub is_thinking: bool,
    pub usage: Option<Usage>,
    /// Why the model stopped.
    pub ending: Option<Result<(), Fault>>,
    /// Nothing follows. The ending may come earlier, with the token counts in between.
    pub is_last: bool,
}

pub struct Reader {
    provider: ProviderKind,
    line: Vec<u8>,
    bytes_read: usize,
    /// With any reasoning that the model wrote into it.
    reply: String,
    text: String,
    has_thought: bool,
    usage: Usage,
    ending: Option<Result<(), Fault>>,
    is_finished: bool,
}

impl Event {
    pub fn last(ending: Result<(), Fault>) -> Self {
        Self { ending: Some(ending), is_last: true, ..Self::default() }
    }
}

impl Reader {
    pub fn new(provider: ProviderKind) -> Self {
        Self {
            provider,
            line: Vec::new(),
            bytes_read: 0,
            reply: String::new(),
            text: String::new(),
            has_thought: false,
            usage: Usage::default(),
            ending: None,
            is_finished: false,
        }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        let length = self.reply.len();
        self.read_lines(chunk);
        if self.reply.len() > length {
            self.find_answer();
        }
    }

    fn read_lines(&mut self, chunk: &[u8]) {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            if self.is_finished {
                return;
            }
            self.bytes_read += piece.len();
            if self.line.len() + piece.len() > LONGEST_LINE || self.bytes_read > MOST_STREAM_BYTES {
                return self.take(Event::last(Err(FaultKind::TooLarge.into())));
            }
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let event = self.read_line().unwrap_or_else(|| Event::last(Err(FaultKind::Garbled.into())));
                self.take(event);
            }
        }
    }

    /// How the answer ended, once the stream has. `otherwise` is the fault if the provider never said.
    pub fn close(&mut self, otherwise: FaultKind) -> Result<(), Fault> {
        // The last line may lack its line end, or be half a line.
        if let Some(event) = self.read_line().filter(|_| !self.is_finished) {
            self.take(event);
            self.find_answer();
        }
        match self.ending.clone().unwrap_or(Err(otherwise.into())) {
            Ok(()) if !self.has_text() => Err(FaultKind::Empty.into()),
            Err(fault) if fault.kind == FaultKind::CutOff && !self.has_text() && self.has_thought() => {
                Err(FaultKind::OnlyReasoning.into())
            }
            ending => ending,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    pub(super) fn has_thought(&self) -> bool {
        self.has_thought || self.text.len() < self.reply.trim().len()
    }

    pub(super) fn usage(&self) -> Usage {
        self.usage
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn read_line(&mut self) -> Option<Event> {
        let bytes = std::mem::take(&mut self.line);
        match (String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim(), self.provider) {
            ("", _) => Some(Event::default()),
            (line, ProviderKind::DeepSeek) => deepseek::read_line(line),
            (line, ProviderKind::Ollama) => ollama::read_line(line),
        }
    }

    fn find_answer(&mut self) {
        self.text = without_reasoning(&self.reply);
    }

    fn take(&mut self, event: Event) {
        let room = event.text.floor_char_boundary(MOST_ANSWER_BYTES - self.reply.len());
        self.reply.push_str(&event.text[..room]);
        let event = if room < event.text.len() { Event::last(Err(FaultKind::TooLarge.into())) } else { event };
        self.has_thought |= event.is_thinking;
        self.usage = event.usage.unwrap_or(self.usage);
        self.ending = self.ending.take().or(event.ending);
        self.is_finished = event.is_last;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const DEEPSEEK: &str = ": keep-alive\r\n\r\n\
        data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"Hm\"}}]}\r\n\r\n\
        data: {\"choices\":[{\"delta\":{\"content\":\"کاوه ⚔️ \"},\"finish_reason\":null}]}\n\n\
        data:{\"choices\":[{\"delta\":{\"content\":\"wins\"},\"finish_reason\":\"stop\"}]}\n\n\
        data: {\"choices\":[],\"usage\":{\"prompt_tokens\":12,\"completion_tokens\":3}}\n\n\
        data: [DONE]\n\n";
    const OLLAMA: &str = "{\"message\":{\"content\":\"\",\"thinking\":\"Hm\"},\"done\":false}\n\
        {\"message\":{\"content\":\"کاوه ⚔️ \"},\"done\":false}\n\
        {\"message\":{\"content\":\"wins\"},\"done\":true,\"done_reason\":\"stop\",\
        \"prompt_eval_count\":12,\"eval_count\":3}";
    const STREAMS: [(ProviderKind, &str); 2] = [(ProviderKind::DeepSeek, DEEPSEEK), (ProviderKind::Ollama, OLLAMA)];

    fn read(provider: ProviderKind, stream: &[u8], chunk_size: usize) -> (String, Usage, Result<(), FaultKind>) {
        let mut reader = Reader::new(provider);
        stream.chunks(chunk_size).for_each(|chunk| reader.feed(chunk));
        let ending = reader.close(FaultKind::EndedEarly).map_err(|fault| fault.kind);
        (reader.text, reader.usage, ending)
    }

    #[test]
    fn chunks_of_any_size_give_the_same_answer() {
        let whole = ("کاوه ⚔️ wins".to_owned(), Usage { prompt_tokens: 12, completion_tokens: 3 }, Ok(()));
        for (provider, stream) in STREAMS {
            for size in 1..=stream.len() {
                assert_eq!(read(provider, stream.as_bytes(), size), whole);
            }
        }
    }

    #[test]
    fn a_stream_cut_anywhere_before_its_ending_has_ended_early() {
        for (provider, stream) in STREAMS {
            for length in 0..stream.find("stop").unwrap() {
                let (text, _, ending) = read(provider, &stream.as_bytes()[..length], 7);
                assert!("کاوه ⚔️ ".starts_with(&text));
                assert_eq!(ending, Err(FaultKind::EndedEarly));
            }
        }
    }

    #[test]
    fn an_endless_line_or_answer_is_stopped() {
        assert_eq!(read(ProviderKind::Ollama, &vec![b'x'; LONGEST_LINE + 1], 4096).2, Err(FaultKind::TooLarge));
        let line = format!("{{\"message\":{{\"content\":\"{}\"}}}}\n", "⚔".repeat(1000));
        let (text, _, ending) = read(ProviderKind::Ollama, line.repeat(100).as_bytes(), 4096);
        assert_eq!((text.len(), ending), (MOST_ANSWER_BYTES / 3 * 3, Err(FaultKind::TooLarge)));
    }

    #[test]
    fn a_web_page_is_not_an_answer() {
        for provider in ProviderKind::ALL {
            assert_eq!(read(provider, b"<!doctype html>\n<p>Log in</p>\n", 9).2, Err(FaultKind::Garbled));
        }
    }

    proptest! {
        #[test]
        fn a_damaged_stream_reads_the_same_however_it_is_split(
            damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..8),
            size in 1..64_usize,
        ) {
            for (provider, stream) in STREAMS {
                let mut bytes = stream.as_bytes().to_vec();
                damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
                prop_assert_eq!(read(provider, &bytes, size), read(provider, &bytes, bytes.len()));
            }
        }
    }
}
