use mail_parser::{MessageParser, MessagePart, MimeHeaders};
use serde::Serialize;
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use crate::failures::damaged;
use crate::members::{Container, Member, check_count};

/// A picture that is shown in the body and is smaller than this is a logo in somebody's signature.
const LARGEST_LOGO: usize = 30_000;

/// In bytes. A longer text beside attachments may hold terms of its own.
const LONGEST_COVER_NOTE: usize = 200;

pub struct MailUnpack;

#[derive(Serialize)]
pub struct Output {
    members: Vec<Member>,
    body: Option<Blob>,
}

impl Skill for MailUnpack {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Container;
    type Output = Output;

    fn run(input: Container, call: &mut Call) -> Result<Output, Failure> {
        let bytes = call.read(&input.file)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let mail = MessageParser::default().parse(bytes).ok_or_else(|| damaged("mail"))?;
        let attachments: Vec<&MessagePart> = mail.attachments().filter(|part| !is_logo(part)).collect();
        check_count(attachments.len())?;
        let mut members = Vec::new();
        for (attachment, number) in attachments.into_iter().zip(1..) {
            let extension = if attachment.is_message() { ".eml" } else { "" };
            let name =
                attachment.attachment_name().map_or_else(|| format!("attachment-{number}{extension}"), str::to_owned);
            let is_whole = if attachment.is_encoding_problem { Err(damaged("attachment")) } else { Ok(()) };
            let checked = is_whole.and_then(|()| input.check_size(attachment.contents().len() as u64));
            members.push(Member::new(name, checked.and_then(|()| call.write(attachment.contents())))?);
        }
        input.share_allowance(&mut members, call)?;
        let text =
            (0..mail.text_body_count()).filter_map(|index| mail.body_text(index)).collect::<Vec<_>>().join("\n\n");
        let is_document = members.is_empty() || text.trim().len() > LONGEST_COVER_NOTE;
        let body = is_document.then(|| call.write(text.as_bytes())).transpose()?;
        Ok(Output { members, body })
    }
}

fn is_logo(part: &MessagePart) -> bool {
    let is_picture = part.content_type().is_some_and(|kind| kind.ctype() == "image");
    let is_attached = part.content_disposition().is_some_and(|disposition| disposition.is_attachment());
    is_picture && !is_attached && part.content_id().is_some() && part.contents().len() < LARGEST_LOGO
}

#[cfg(test)]
mod tests;
