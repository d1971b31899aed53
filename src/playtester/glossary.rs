//! What fields and their choices mean, from their own declarations, so that a model is never offered a bare name.

use crate::engine::rulebook::Kind;
use crate::engine::{Field, join_path};

pub const AS_ABOVE: &str = "as above.";

/// Explains each thing once.
#[derive(Default)]
pub struct Glossary {
    said: Vec<String>,
}

impl Glossary {
    /// A line for each of the fields that has a meaning to give. `owner` says whose they are.
    pub fn explain<'f>(&mut self, owner: &str, fields: impl IntoIterator<Item = &'f Field>) -> Vec<String> {
        fields.into_iter().flat_map(|field| self.lines(owner, &field.key, field)).collect()
    }

    fn lines(&mut self, owner: &str, path: &str, field: &Field) -> Vec<String> {
        let list = if field.default.is_array() { "a list from " } else { "" };
        let (holds, parts) = match &field.kind {
            Kind::Choice { options } | Kind::Choices { options } => {
                let options = options.iter().map(|it| match it.help.trim_end_matches('.') {
                    "" => it.key.clone(),
                    help => format!("{} ({help})", it.key),
                });
                (format!("{list}{}.", options.collect::<Vec<_>>().join(", ")), &[][..])
            }
            Kind::Ref { library } | Kind::Refs { library } => (format!("{list}keys of `library.{library}`."), &[][..]),
            Kind::Group { fields } | Kind::Table { columns: fields, .. } => (String::new(), fields.as_slice()),
            _ => (String::new(), &[][..]),
        };
        let meaning = format!("{holds} {}", field.help).trim().to_owned();
        let entry = format!("{path}: {meaning}");
        let mut lines = Vec::new();
        if !self.said.contains(&entry) && !meaning.is_empty() {
            lines.push(format!("- {owner} {entry}"));
            self.said.push(entry);
        } else if !holds.is_empty() {
            lines.push(format!("- {owner} {path}: {AS_ABOVE}"));
        }
        lines.extend(parts.iter().flat_map(|part| self.lines(owner, &join_path(path, &part.key), part)));
        lines
    }
}
