//! An answer that the browser saves as a file.
//!
//! The file's name travels in a header. Keep its extension out of the URL: proxies cache by extension.

const LONGEST_NAME: usize = 80;

pub struct Download {
    stem: String,
    extension: &'static str,
    pub contents: Vec<u8>,
}

impl Download {
    /// `name` may be any text of the user's. `extension` has no dot, and decides the media type.
    pub fn new(name: &str, extension: &'static str, contents: impl Into<Vec<u8>>) -> Self {
        let words: Vec<_> = name
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let stem =
            if words.is_empty() { "download".into() } else { words.join("-").chars().take(LONGEST_NAME).collect() };
        Self { stem, extension, contents: contents.into() }
    }

    pub fn media_type(&self) -> &'static str {
        match self.extension {
            "csv" => "text/csv; charset=utf-8",
            "html" => "text/html; charset=utf-8",
            "json" => "application/json",
            "md" => "text/markdown; charset=utf-8",
            "txt" | "rules" => "text/plain; charset=utf-8",
            _ => "application/octet-stream",
        }
    }

    pub fn disposition(&self) -> String {
        let name = format!("{}.{}", self.stem, self.extension);
        if name.is_ascii() {
            return format!("attachment; filename=\"{name}\"");
        }
        let fallback = name.replace(|letter: char| !letter.is_ascii(), "_");
        let encoded: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
        format!("attachment; filename=\"{fallback}\"; filename*=UTF-8''{encoded}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_plain_file_name() {
        let disposition = |name| Download::new(name, "csv", "").disposition();
        assert_eq!(disposition("../a \"b\"\r\nc"), "attachment; filename=\"a-b-c.csv\"");
        assert_eq!(disposition("///"), "attachment; filename=\"download.csv\"");
        assert_eq!(disposition("é"), "attachment; filename=\"_.csv\"; filename*=UTF-8''%C3%A9%2E%63%73%76");
    }
}
