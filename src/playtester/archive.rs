//! The folder of analysis logs, a file for each. The files are the only record, so one that is copied in is listed.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::provider::ProviderKind;
use super::{AnalysedRun, Analysis, AnalysisStatus, SuggestionStatus, transcript};
use crate::store::{StoreError, files};

const PAGE_SIZE: usize = 25;
/// In bytes. With `.md`, the longest name that a file can have.
const LONGEST_ID: usize = 252;
/// A log names its run within this many bytes.
const HEAD: u64 = 1024;
const MOST_BYTES: u64 = 64 << 20;
const EXCERPT_LENGTH: usize = 200;

pub struct Archive {
    folder: PathBuf,
}

/// Why a log's record cannot be read, as a sentence.
#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable(pub String);

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnalysisQuery {
    /// Words that must all be in the title, the model's name, the questions, the answers or the suggestions.
    pub text: Option<String>,
    /// The id of a run.
    pub run: Option<String>,
    /// The `next` of the page before.
    pub before: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct AnalysisPage {
    /// The newest first.
    pub analyses: Vec<AnalysisSummary>,
    /// Files that cannot be opened. They can still be downloaded and deleted.
    pub unreadable: Vec<UnreadableAnalysis>,
    /// Give it as `before` to get older ones.
    pub next: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct AnalysisSummary {
    pub id: String,
    pub created_at: String,
    pub status: AnalysisStatus,
    /// Null where the replies were pasted.
    pub provider: Option<ProviderKind>,
    pub model: String,
    pub prompt: String,
    pub run: AnalysedRun,
    /// The goal or the first question, or else the start of the answer.
    pub excerpt: String,
    pub tested_suggestions: usize,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct UnreadableAnalysis {
    pub id: String,
    pub problem: String,
}

impl Archive {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn save(&self, analysis: &Analysis) -> Result<(), StoreError> {
        let path = self.path(&analysis.id).ok_or(std::io::Error::from(ErrorKind::InvalidFilename))?;
        files::write_atomic(&path, transcript::write(analysis)?.as_bytes())
    }

    /// The log as it is on the disk, if there is one.
    pub fn bytes(&self, id: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.start_of(id, MOST_BYTES)
    }

    pub fn load(&self, id: &str) -> Option<Result<Analysis, Unreadable>> {
        let bytes =
            self.bytes(id).map_err(|_| Unreadable("The server cannot read this file.".to_owned())).transpose()?;
        let analysis = bytes.and_then(|bytes| transcript::read(&String::from_utf8_lossy(&bytes)));
        // A copy under another name is an analysis of its own, and must not be saved over the first.
        Some(analysis.map(|analysis| Analysis { id: id.to_owned(), ..analysis }))
    }

    /// Says whether it was there.
    pub fn delete(&self, id: &str) -> Result<bool, StoreError> {
        self.path(id).map_or(Ok(false), |path| files::remove(&path))
    }

    /// `open` gives an analysis as it is now, which for a running one is not what its file says.
    pub fn list(
        &self,
        query: &AnalysisQuery,
        open: impl Fn(&str) -> Option<Result<Analysis, Unreadable>>,
    ) -> AnalysisPage {
        let text = query.text.as_deref().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut page = AnalysisPage { analyses: Vec::new(), unreadable: Vec::new(), next: None };
        let wanted = |id: &String| {
            query.before.as_ref().is_none_or(|before| id < before)
                && query.run.as_ref().is_none_or(|run| self.mentions(id, run))
        };
        for id in self.ids().into_iter().rev().filter(wanted) {
            match open(&id) {
                Some(Ok(analysis)) if matches(&analysis, query.run.as_deref(), &words) => {
                    if page.analyses.len() == PAGE_SIZE {
                        page.next = page.analyses.last().map(|last| last.id.clone());
                        page.unreadable.retain(|it| Some(&it.id) > page.next.as_ref());
                        break;
                    }
                    page.analyses.push(AnalysisSummary::of(analysis));
                }
                Some(Err(Unreadable(problem))) if words.is_empty() => {
                    page.unreadable.push(UnreadableAnalysis { id, problem });
                }
                _ => {}
            }
        }
        page
    }

    fn ids(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut ids: Vec<String> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".md")?.into())).collect();
        ids.sort();
        ids
    }

    fn mentions(&self, id: &str, run: &str) -> bool {
        self.start_of(id, HEAD).ok().flatten().is_some_and(|head| String::from_utf8_lossy(&head).contains(run))
    }

    fn start_of(&self, id: &str, most: u64) -> Result<Option<Vec<u8>>, StoreError> {
        let Some(path) = self.path(id).filter(|path| path.is_file()) else { return Ok(None) };
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// None for an id that could name anything but a file in the folder, or a hidden one. A colon names a drive on Windows.
    fn path(&self, id: &str) -> Option<PathBuf> {
        let is_plain = !id.starts_with('.') && !id.contains(|c: char| c.is_control() || "/\\:".contains(c));
        (is_plain && (1..=LONGEST_ID).contains(&id.len())).then(|| self.folder.join(format!("{id}.md")))
    }
}

fn matches(analysis: &Analysis, run: Option<&str>, words: &[&str]) -> bool {
    let mut texts = vec![&*analysis.run.title, &analysis.prompt, &analysis.model, analysis.provider_title()];
    texts.extend(analysis.goal.as_deref());
    texts.extend(analysis.turns.iter().flat_map(|turn| [&*turn.question, &turn.reply]));
    texts.extend(
        analysis.suggestions().flat_map(|it| it.summary.iter().chain([&it.title, &it.reason])).map(String::as_str),
    );
    let text = texts.join("\n").to_lowercase();
    run.is_none_or(|run| analysis.run.id == run) && words.iter().all(|word| text.contains(word))
}

impl AnalysisSummary {
    fn of(analysis: Analysis) -> Self {
        let opening = analysis.turns.first().cloned().unwrap_or_default();
        let answer = opening.answer().replace(['*', '`'], "");
        let prose = answer.lines().filter(|line| !line.starts_with(['#', '|'])).collect::<Vec<_>>().join(" ");
        let texts = [analysis.goal.as_deref().unwrap_or_default(), &opening.question, prose.trim()];
        let text = texts.into_iter().find(|text| !text.is_empty()).or(opening.error.as_deref()).unwrap_or_default();
        let more = text.chars().nth(EXCERPT_LENGTH).map(|_| '…');
        Self {
            excerpt: text.chars().take(EXCERPT_LENGTH).chain(more).collect(),
            status: analysis.status(),
            tested_suggestions: analysis.suggestions().filter(|it| it.status == SuggestionStatus::Tested).count(),
            id: analysis.id,
            created_at: analysis.created_at,
            provider: analysis.provider,
            model: analysis.model,
            prompt: analysis.prompt,
            run: analysis.run,
        }
    }
}
