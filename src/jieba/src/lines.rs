//! Cuts a long text in parts, which threads can share and between which it can be interrupted.
//! No token spans a line end, so the result is the same.

use bestpath_segment::MAX_TEXT_LENGTH;
use bestpath_support::{Result, invalid, parallel};

use crate::{Scratch, Span};

/// About a millisecond of work, in code points.
const JOB_LENGTH: usize = 1 << 14;

/// The tokens that `cut` finds in runs of whole lines. `span` is where a token keeps its place.
#[inline]
pub(crate) fn by_lines<Token: Send>(
    text: &[u32],
    threads: usize,
    scratch: &mut Scratch,
    span: fn(&mut Token) -> &mut Span,
    cut: impl Fn(&[u32], &mut Scratch) -> Result<Vec<Token>> + Sync,
) -> Result<Vec<Token>> {
    if text.len() > MAX_TEXT_LENGTH {
        return Err(invalid!("a text has at most {MAX_TEXT_LENGTH} characters; cut it in parts"));
    }
    if text.len() <= JOB_LENGTH {
        return cut(text, scratch);
    }
    let mut jobs = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive(|&c| c == u32::from(b'\n')) {
        end += line.len();
        if end - start >= JOB_LENGTH || end == text.len() {
            jobs.push(std::mem::replace(&mut start, end)..end);
        }
    }
    let parts = parallel::map(jobs.into_iter(), threads, Scratch::default, |scratch, job| {
        let mut tokens = cut(&text[job.clone()], scratch)?;
        for span in tokens.iter_mut().map(span) {
            *span = job.start + span.start..job.start + span.end;
        }
        Ok(tokens)
    })?;
    Ok(parts.into_iter().flatten().collect())
}
