//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

use super::TextError;

/// The detector takes a country as a hint. Without a Western one, "Naïve" in a short file is read as Baltic.
const WESTERN_EUROPE: &[u8] = b"fr";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// Without a byte order mark, and with every line ending as `\n`.
    pub text: String,
    pub encoding: &'static str,
}

pub fn decode(bytes: &[u8]) -> Result<Decoded, TextError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrides this. The detector does not know UTF-16 without one.
    let unmarked = match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ => detector.guess(Some(WESTERN_EUROPE), Utf8Detection::Allow),
    };
    let (text, encoding, is_damaged) = unmarked.decode(bytes);
    if is_damaged || text.contains('\0') {
        let advice = "Save it again as UTF-8 (in a spreadsheet, \"CSV UTF-8\").";
        return Err(TextError(format!("This is not plain text, or it is damaged. {advice}")));
    }
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    Ok(Decoded { text, encoding: encoding.name() })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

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
    fn a_few_words_are_enough_to_tell_an_older_encoding() {
        for (encoding, text) in [
            (WINDOWS_1252, "name,damage\nNaïve ½,—"),
            (WINDOWS_1252, "name\nÞórðr Niño ×2"),
            (WINDOWS_1251, "name\nМечник"),
            (SHIFT_JIS, "name\n日本刀\nやり"),
        ] {
            let expected = Decoded { text: text.to_owned(), encoding: encoding.name() };
            assert_eq!(decode(&encoding.encode(text).0), Ok(expected));
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        for bytes in [&b"name\na\0b"[..], b"PK\x03\x04\x14\0", b"\xFF\xFEa", b"\xEF\xBB\xBFa\xE9"] {
            assert!(decode(bytes).unwrap_err().0.contains("not plain text"), "{bytes:?}");
        }
    }
}
