//! The times and ids that stored things are marked with.

use rand::RngExt;
use time::OffsetDateTime;

/// The time in RFC 3339, in UTC and to the millisecond. Its width is fixed, so it sorts as text.
pub fn now() -> String {
    stamp_of(OffsetDateTime::now_utc())
}

pub(super) fn stamp_of(utc: OffsetDateTime) -> String {
    let (hour, minute, second, millisecond) = utc.to_hms_milli();
    format!("{}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", utc.date())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// 130 unguessable bits, as 26 characters that are safe in a URL and in a file name.
pub fn random_id() -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
    let mut random = rand::rng();
    (0..26).map(|_| char::from(ALPHABET[random.random_range(0..ALPHABET.len())])).collect()
}
