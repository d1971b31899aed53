//! Bytes to text: UTF-8, UTF-16 in either order, or Windows-1252. Nothing is ever replaced by a question mark.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::TextError;

const SAVE_AGAIN: &str = "Save it again as UTF-8 (in a spreadsheet, \"CSV UTF-8\").";
/// Western words do not have this many accented letters in a row. Those of other scripts do.
const FOREIGN_RUN: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// Without a byte order mark, and with every line ending as `\n`.
    pub text: String,
    pub encoding: &'static str,
}

pub fn decode(bytes: &[u8]) -> Result<Decoded, TextError> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(TextError("This is a workbook or an archive, not text. Save the sheet as CSV.".to_owned()));
    }
    let (encoding, body) = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => (encoding, &bytes[mark..]),
        None => (unmarked_encoding(bytes)?, bytes),
    };
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(body)
        .ok_or_else(|| TextError(format!("This starts as {} but is damaged. {SAVE_AGAIN}", encoding.name())))?;
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0') {
        Some(at) => Err(at_line(&text.as_bytes()[..at], "there is a zero byte, so this is not plain text.")),
        None => Ok(Decoded { text, encoding: encoding.name() }),
    }
}

fn unmarked_encoding(bytes: &[u8]) -> Result<&'static Encoding, TextError> {
    match bytes {
        [0, 1..=255, ..] => return Ok(UTF_16BE),
        [1..=255, 0, ..] => return Ok(UTF_16LE),
        _ => {}
    }
    let Err(error) = std::str::from_utf8(bytes) else { return Ok(UTF_8) };
    if let Some(at) = bytes.windows(FOREIGN_RUN).position(|run| run.iter().all(|byte| !byte.is_ascii())) {
        return Err(at_line(&bytes[..at.max(error.valid_up_to())], "the text is not UTF-8, UTF-16 or Windows-1252."));
    }
    if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
        return Err(at_line(&bytes[..error.valid_up_to()], "the text mixes UTF-8 with another encoding."));
    }
    Ok(WINDOWS_1252)
}

fn at_line(before: &[u8], cause: &str) -> TextError {
    let line = before.split(|&byte| byte == b'\n').count();
    TextError(format!("Line {line}: {cause} {SAVE_AGAIN}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "name\nÉpée – “fine”\n";

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let marked = format!("\u{FEFF}{TEXT}");
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
        for bytes in [
            TEXT.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
        ] {
            assert_eq!(decode(&bytes).unwrap().text, TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn what_would_be_garbled_is_refused_with_its_line() {
        let cyrillic = encoding_rs::WINDOWS_1251.encode("name\nМечник").0;
        for (bytes, message) in [
            (&*cyrillic, "Line 2: the text is not UTF-8"),
            (b"\xC3\xA9\n\n\xE9", "Line 3: the text mixes"),
            (b"name\na\0b", "Line 2: there is a zero byte"),
            (b"PK\x03\x04", "Save the sheet as CSV"),
            (b"\xFF\xFEa", "damaged"),
        ] {
            assert!(decode(bytes).unwrap_err().0.contains(message), "{message}");
        }
    }
}
