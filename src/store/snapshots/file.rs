//! The format of a snapshot: one JSON object, with a header and then the whole workspace.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::engine::{ENGINE_VERSION, Problems};
use crate::formats::text::read_json;
use crate::store::now;
use crate::workspace::Workspace;

/// In bytes. It leaves room for the most fighters and gear that a workspace can hold.
pub const LARGEST_FILE: usize = 64 * 1024 * 1024;

const FORMAT: u64 = 1;
pub(super) const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_FAULTS_TOLD: usize = 3;

pub struct Snapshot {
    pub header: Header,
    /// It holds every prompt, and not only the edited ones.
    pub workspace: Workspace,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    format: u64,
    pub name: String,
    pub note: String,
    pub created_at: String,
    pub program_version: String,
    engine_version: u32,
    /// Whether the program took it by itself, ahead of a change.
    pub automatic: bool,
}

/// Why a file cannot be used as a snapshot.
#[derive(Debug, thiserror::Error)]
pub enum SnapshotFault {
    #[error("The file cannot be opened: {0}.")]
    Unreadable(#[from] io::Error),
    #[error("{0}")]
    Damaged(String),
    #[error("A newer release wrote this snapshot. Update Combat Analyzer to use it.")]
    Newer(Box<Header>),
}

impl Header {
    pub fn new(name: &str, note: &str, automatic: bool) -> Self {
        Self {
            format: FORMAT,
            name: name.to_owned(),
            note: note.to_owned(),
            created_at: now(),
            program_version: PROGRAM_VERSION.to_owned(),
            engine_version: ENGINE_VERSION,
            automatic,
        }
    }

    /// The header of a file that is well-formed JSON of this format. It is far quicker than checking every value.
    pub(super) fn skim(bytes: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Body {
            #[serde(rename = "systems")]
            _systems: IgnoredAny,
        }
        let header: Self = serde_json::from_slice(bytes).ok()?;
        (header.format == FORMAT && serde_json::from_slice::<Body>(bytes).is_ok()).then_some(header)
    }

    fn is_from_a_later_release(&self) -> bool {
        let numbers = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u64>>();
        numbers(&self.program_version) > numbers(PROGRAM_VERSION)
    }
}

impl Snapshot {
    pub fn read_file(path: &Path) -> Result<Self, SnapshotFault> {
        Self::read(&bytes_of(path)?)
    }

    pub fn read(bytes: &[u8]) -> Result<Self, SnapshotFault> {
        let mut json = read_json(bytes).map_err(|error| SnapshotFault::Damaged(error.to_string()))?;
        // Some tools write 1 as 1.0. The body's readers allow for that, and serde does not.
        for key in ["format", "engine_version"] {
            if let Some(value) = json.get_mut(key)
                && let Some(whole) = value.as_f64().filter(|it| it.fract() == 0.0 && *it >= 0.0)
            {
                *value = json!(whole as u64);
            }
        }
        let header = Header::deserialize(&json);
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => return Err(SnapshotFault::Newer(Box::new(header.unwrap_or_default()))),
            Some(FORMAT) if json.get("systems").is_some() => {}
            _ => {
                let message = "This is not a snapshot: it should have \"format\": 1 and a section \"systems\".";
                return Err(SnapshotFault::Damaged(message.to_owned()));
            }
        }
        let header = header.map_err(|error| SnapshotFault::Damaged(format!("Its header is faulty: {error}.")))?;
        match Workspace::from_whole(&json) {
            Ok(workspace) => Ok(Self { header, workspace }),
            // A later release can add rules and fields without changing the format.
            Err(_) if header.is_from_a_later_release() => Err(SnapshotFault::Newer(Box::new(header))),
            Err(problems) => Err(SnapshotFault::Damaged(first_faults(&problems))),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut json = json!(self.header);
        if let (Value::Object(members), Value::Object(body)) = (&mut json, self.workspace.to_whole()) {
            members.extend(body);
        }
        format!("{json:#}\n").into_bytes()
    }
}

pub(super) fn bytes_of(path: &Path) -> Result<Vec<u8>, SnapshotFault> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        return Err(SnapshotFault::Damaged(format!("The file is larger than {} MiB.", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

fn first_faults(problems: &Problems) -> String {
    let mut told: Vec<String> = problems.iter().take(MOST_FAULTS_TOLD).map(ToString::to_string).collect();
    told.extend((problems.iter().len() > told.len()).then(|| "There are more faults.".to_owned()));
    told.join(" ")
}
