//! The Drafts tools. With the app, a change is a request to it; without, it is made in our own store.

mod export;
pub mod read;
pub mod write;

use std::path::PathBuf;

use super::Toolbox;
use crate::drafts::Store;
use crate::drafts::app::App;
use crate::drafts::own::Own;
use crate::error::{Code, Result};
use crate::workspace::Workspace;

/// Opens nothing.
pub fn store(named: Option<PathBuf>, workspace: Option<&Workspace>) -> Store {
    App::find(named).map_or_else(
        || {
            Store::Own(Own {
                workspace: workspace.map(|workspace| workspace.folder.clone()),
            })
        },
        Store::App,
    )
}

impl Toolbox {
    /// For `document_create`.
    pub(super) fn draft_text(&mut self, uuid: &str) -> Result<String> {
        // The app's store lies outside the workspace, so a host that hides it means it.
        if matches!(self.drafts, Store::App(_)) && !self.names().contains(&"get_draft") {
            return Err(Code::InvalidArguments.error(
                "this server does not give access to the Drafts app's notes",
                "Send the text as `markdown`, or start the server with get_draft among its tools.",
            ));
        }
        self.drafts.draft(uuid).map(|draft| draft.content)
    }
}
