//! The actions that work without the app: a note's Markdown as a new file in the workspace.

use crate::drafts::first_line;
use crate::error::{Code, Result, excerpt};
use crate::tools::{Reply, Toolbox, create};

const ACTIONS: [(&str, &str); 2] = [("Export to Word", "docx"), ("Export to PDF", "pdf")];

/// In characters, each of up to four bytes, within the 255 that file systems allow.
const LONGEST_STEM: usize = 60;

pub struct Export {
    extension: &'static str,
}

/// The first line's words, without what any system forbids in a file's name.
fn stem(text: &str) -> String {
    let plain = first_line(text.trim_start()).replace(
        |character: char| {
            character.is_control()
                || r#"/\:*?"<>|#`.~"#.contains(character)
                || character == '\u{FEFF}'
        },
        " ",
    );
    let stem: String = plain
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(LONGEST_STEM)
        .collect();
    if stem.is_empty() {
        "Draft".into()
    } else {
        stem.trim_end().into()
    }
}

impl Export {
    pub fn named(action: &str) -> Result<Self> {
        let known = ACTIONS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(action.trim()));
        let unknown = || {
            Code::InvalidArguments.error(
                format!("there is no action `{}`", excerpt(action, 80)),
                format!(
                    "Without the Drafts app, the actions are `{}` and `{}`.",
                    ACTIONS[0].0, ACTIONS[1].0
                ),
            )
        };
        known
            .map(|(_, extension)| Export { extension })
            .ok_or_else(unknown)
    }

    /// The file is named after the first line, and replaces no other.
    pub fn run(&self, toolbox: &mut Toolbox, text: &str) -> Result<Reply> {
        let (folder, stem, extension) = (&toolbox.workspace()?.folder, stem(text), self.extension);
        let mut names = [format!("{stem}.{extension}")]
            .into_iter()
            .chain((2..).map(|number| format!("{stem} {number}.{extension}")));
        let output_file = names
            .find(|name| folder.path.join(name).symlink_metadata().is_err())
            .unwrap_or_default();
        create::create(
            toolbox,
            create::Arguments {
                output_file,
                markdown: Some(text.to_owned()),
                ..Default::default()
            },
        )
    }
}
