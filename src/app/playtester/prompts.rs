//! The prompts in force: the defaults, with the workspace's edits laid over them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::workspace::{Edit, Edited};
use crate::app::{App, AppError};
use crate::engine::names;
use crate::playtester::prompts;
use crate::workspace::ABSENT;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Prompt)]
pub struct PromptView {
    pub key: String,
    pub title: String,
    pub template: String,
    /// Whether it is built in or a file in `prompts/`. Deleting such a one only undoes its edits.
    pub has_default: bool,
    /// Whether its text is the workspace's own.
    pub edited: bool,
    /// Why it cannot be used. Only one from a file or a snapshot can be faulty.
    pub problem: Option<String>,
    pub revision: String,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PromptDraft {
    pub title: String,
    pub template: String,
    /// The revision that was edited. If the prompt has changed since, nothing is saved.
    pub revision: Option<String>,
}

impl App {
    pub fn prompts(&self) -> Vec<PromptView> {
        let (workspace, defaults) = (self.workspace(), self.default_prompts());
        let edits = workspace.prompts().iter().map(|(key, source)| (key, source.as_str()));
        let all: IndexMap<&String, &str> = defaults.iter().map(|(key, it)| (key, it.as_str())).chain(edits).collect();
        let view = |(key, source): (&String, &str)| {
            let (title, template) = prompts::split(key, source);
            PromptView {
                key: key.clone(),
                title,
                template: template.to_owned(),
                has_default: defaults.contains_key(key),
                edited: workspace.prompts().contains_key(key),
                problem: prompts::parse(template).err().and_then(|it| Some(it.into_iter().next()?.message)),
                revision: workspace.revision(&item(key)),
            }
        };
        all.into_iter().map(view).collect()
    }

    pub fn prompt(&self, key: &str) -> Result<PromptView, AppError> {
        let (mut all, wanted) = (self.prompts(), names::normalize(key));
        match all.iter().position(|prompt| prompt.key == wanted) {
            Some(place) => Ok(all.swap_remove(place)),
            None => Err(AppError::NotFound(names::unknown("prompt", key, all.iter().map(|it| it.key.as_str())))),
        }
    }

    pub fn add_prompt(&self, draft: &PromptDraft) -> Result<PromptView, AppError> {
        let (source, key) = (prompts::join(&draft.title, &draft.template)?, names::key_for(&draft.title));
        if self.prompts().iter().any(|prompt| prompt.key == key || names::key_for(&prompt.title) == key) {
            return Err(AppError::invalid("title", "A prompt has this title already. Choose another."));
        }
        self.edit_prompt(&key, Some(ABSENT.to_owned()), Some(&source))?;
        self.prompt(&key)
    }

    pub fn change_prompt(&self, key: &str, draft: &PromptDraft) -> Result<PromptView, AppError> {
        let key = self.prompt(key)?.key;
        self.edit_prompt(&key, draft.revision.clone(), Some(&prompts::join(&draft.title, &draft.template)?))?;
        self.prompt(&key)
    }

    /// Deletes a prompt of the designer's own, and returns any other to its default.
    pub fn reset_prompt(&self, key: &str, revision: Option<String>) -> Result<Edited, AppError> {
        self.edit_prompt(&self.prompt(key)?.key, revision, None)
    }

    fn edit_prompt(&self, key: &str, revision: Option<String>, source: Option<&str>) -> Result<Edited, AppError> {
        let expected = revision.map(|revision| (item(key), revision)).into_iter().collect();
        let defaults = self.default_prompts();
        self.edit(Edit::new().expecting(expected), |draft| {
            // Text that is the default's is no edit, and must go on following the default.
            match source.filter(|source| defaults.get(key).is_none_or(|default| default.trim() != source.trim())) {
                Some(source) => Ok(draft.put_prompt(key, source)?),
                None if draft.prompts().contains_key(key) => Ok(draft.reset(&item(key))?),
                None => Ok(()),
            }
        })
    }
}

fn item(key: &str) -> String {
    format!("prompts.{key}")
}
