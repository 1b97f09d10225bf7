//! `read_comments` and `read_changes`.

use crate::inspect::places::Places;
use serde::Deserialize;

use super::page_of;
use crate::error::Result;
use crate::inspect::{changes, threads};
use crate::text::changes::real_changes;
use crate::tools::{Budget, Reply, Toolbox};

#[derive(Deserialize)]
pub struct Arguments {
    pub file: Option<String>,
    pub author: Option<String>,
    #[serde(default)]
    pub offset: usize,
}

pub(super) fn listing(
    lines: impl ExactSizeIterator<Item = String>,
    offset: usize,
    nothing: &str,
) -> Reply {
    let total = lines.len();
    Reply::Text(if offset >= total {
        nothing.into()
    } else {
        page_of(
            lines.skip(offset),
            offset,
            total,
            Budget::new(false),
            "offset",
        )
    })
}

pub fn read_comments(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let document = &toolbox.reviewed(arguments.file.as_deref())?.document;
    let lines = threads::lines(document).into_iter();
    Ok(listing(lines, arguments.offset, "No comments."))
}

pub fn read_changes(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let document = &toolbox.reviewed(arguments.file.as_deref())?.document;
    let (mut all, author) = (
        real_changes(document),
        arguments.author.filter(|name| !name.is_empty()),
    );
    let nothing = if all.is_empty() {
        "No tracked changes.".into()
    } else {
        format!("No such changes. {}", crate::text::changes::census(&all))
    };
    all.retain(|change| author.as_ref().is_none_or(|name| change.is_by(name)));
    let places = Places::new(document);
    Ok(listing(
        all.iter()
            .map(|change| changes::line(document, &places, change)),
        arguments.offset,
        &nothing,
    ))
}
