//! Standard output, which may be a pipe that its reader has closed.

use std::io::{self, Write};

use super::Failure;

/// Unlike `print!`, it does not panic when the reader has gone.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    Ok(output.flush()?)
}
