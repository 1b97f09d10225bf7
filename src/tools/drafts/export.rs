//! The actions that work without the app: a note's Markdown as a new file in the workspace.

use crate::compose::blocks::NewBlock;
use crate::compose::markdown;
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
    let plain = markdown::first_line(text).replace(
        |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character),
        " ",
    );
    let stem: String = plain
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(LONGEST_STEM)
        .collect();
    Some(stem.trim_matches(['.', '~', ' ']))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("Draft")
        .into()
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
        let (folder, stem, extension) = (
            toolbox.session.workspace()?.folder.path.clone(),
            stem(text),
            self.extension,
        );
        let names = [format!("{stem}.{extension}")]
            .into_iter()
            .chain((2..).map(|number| format!("{stem} {number}.{extension}")));
        let mut attempts = names
            .filter(|name| folder.join(name).symlink_metadata().is_err())
            .map(|name| {
                let output = toolbox
                    .session
                    .output(&name, Default::default())?
                    .only_if_new();
                create::write(toolbox, &output, &[NewBlock::note(text)], None, None, None)
            });
        // Another server can take a name meanwhile.
        attempts
            .find(|attempt| {
                !attempt
                    .as_ref()
                    .is_err_and(|error| error.code() == Code::OutputExists)
            })
            .expect("the names never end")
    }
}
