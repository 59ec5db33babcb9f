//! The stdio transport: one JSON-RPC message on each line, in both directions.

use std::io::{self, BufRead, Read, Write};

use super::protocol::{Caller, Connection};
use crate::sys::files::MIB;

/// A request that is too long is still read this far, to find the id that its error must carry.
/// Some clients put the id last. The rest of the line is skipped without being kept.
const MAX_KEPT_BYTES: u64 = 32 * MIB;

/// Answers each request, until the input ends.
pub fn serve(mut input: impl BufRead, mut output: impl Write, call: Caller<'_>) -> io::Result<()> {
    let mut connection = Connection::default();
    while let Some(line) = next_line(&mut input)? {
        if let Some(response) = connection.answer(&line, call) {
            output.write_all(format!("{response}\n").as_bytes())?;
            output.flush()?;
        }
    }
    Ok(())
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = (input.by_ref().take(MAX_KEPT_BYTES)).read_until(b'\n', &mut line)?;
    if length as u64 == MAX_KEPT_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then_some(line))
}
