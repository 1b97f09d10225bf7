//! The one error type that tools return.

use std::fmt;

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidArguments,
    InvalidPath,
    FileNotFound,
    InvalidDocument,
    LimitExceeded,
    InvalidTarget,
    NoMatch,
    AmbiguousMatch,
    StaleRevision,
    OutputExists,
    FileProtected,
    InvalidTableGeometry,
    TransformationFailed,
    IoError,
    InternalError,
    #[cfg(feature = "drafts")]
    DraftNotFound,
}

impl Code {
    /// An error always says what went wrong and what to send instead.
    pub fn error(self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        let diagnostic = Diagnostic {
            code: self,
            message: message.into(),
            path: None,
            part: None,
            operation: None,
        };
        Error {
            diagnostic: Box::new(diagnostic),
            hint: hint.into(),
            is_malformed_selector: false,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub diagnostic: Box<Diagnostic>,
    pub hint: String,
    pub is_malformed_selector: bool,
}

impl Error {
    pub fn code(&self) -> Code {
        self.diagnostic.code
    }

    /// For a selector that no document could satisfy.
    pub fn malformed_selector(message: impl Into<String>, hint: &str) -> Self {
        Error {
            is_malformed_selector: true,
            ..Code::InvalidTarget.error(message, hint)
        }
    }

    /// Whether the call was sound, and this document lacks what it names.
    pub fn finds_nothing(&self) -> bool {
        matches!(self.code(), Code::NoMatch | Code::InvalidTarget) && !self.is_malformed_selector
    }

    pub fn at_path(mut self, path: impl Into<String>) -> Self {
        self.diagnostic.path = Some(path.into());
        self
    }

    pub fn in_part(mut self, part: &str) -> Self {
        self.diagnostic.part = Some(part.to_owned());
        self
    }

    pub fn in_operation(mut self, index: usize) -> Self {
        self.diagnostic.operation = Some(index);
        self.about(&format!("operations[{index}]"))
    }

    /// Puts the thing that the message is about in front of it.
    pub fn about(mut self, subject: &str) -> Self {
        self.diagnostic.message = format!("{subject}: {}", self.diagnostic.message);
        self
    }

    pub fn io(action: &str, cause: impl fmt::Display) -> Self {
        Code::IoError.error(
            format!("cannot {action}: {cause}"),
            "Check the permissions and the free space, then retry.",
        )
    }

    pub fn internal(cause: &str) -> Error {
        Code::InternalError.error(format!("the server failed: {cause}"), "This is a fault in the server, and nothing was written. Try another way, and please report it.")
    }

    pub fn of_panic(panic: &(dyn std::any::Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Error::internal(text.or(panic.downcast_ref().copied()).unwrap_or("a panic"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.diagnostic.message, self.hint)
    }
}

impl std::error::Error for Error {}

/// Up to `most` of the candidates, those most like `wanted` first.
pub fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
    let wanted = excerpt(wanted, 200).to_lowercase();
    let mut scored: Vec<_> = candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wanted, &name.to_lowercase()), name))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
        .into_iter()
        .take(most)
        .map(|(_, name)| name)
        .collect()
}

/// The start of `text`, short enough for a message.
pub fn excerpt(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
