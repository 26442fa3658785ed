//! What a worker and its child process say to each other: one line of JSON each way per attempt.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{Builtin, Call, ErrorCode, Failure, Outcome};

/// The longest line that a child may answer with. Anything larger belongs in a blob.
pub const MAX_LINE_BYTES: u64 = 64 << 20;

/// The child answers with an [`Outcome`].
#[derive(Serialize, Deserialize)]
pub struct Request<I> {
    pub skill: String,
    /// With no input, the request is to warm the skill up.
    pub input: Option<I>,
    pub context: Value,
    /// The folder that holds the input's blobs and takes the output's.
    pub scratch: PathBuf,
}

/// The child's side: answers requests until the input ends.
pub fn serve(find: impl Fn(&str) -> Option<Builtin>, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    for line in input.lines() {
        let line = line?;
        let request: Request<&RawValue> = serde_json::from_str(&line)?;
        let outcome: Outcome<Box<RawValue>> = match (find(&request.skill), request.input) {
            (Some(skill), Some(input)) => skill.run(input.get(), Call::new(request.scratch, request.context)),
            (Some(skill), None) => (skill.warm_up)().map(|()| RawValue::NULL.to_owned()).into(),
            (None, _) => {
                let message = format!("This program has no skill `{}`. See `skillmesh skill list`.", request.skill);
                Failure::permanent(ErrorCode::SkillUnavailable, message).into()
            }
        };
        let mut answer = serde_json::to_vec(&outcome)?;
        answer.push(b'\n');
        output.write_all(&answer)?;
        output.flush()?;
    }
    Ok(())
}
