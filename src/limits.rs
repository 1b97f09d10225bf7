//! Bounds on what one request or one file may cost. Each is far above what real documents need.

use serde::{Serialize, Serializer};

use crate::error::{Code, Error, Result};

const MEBIBYTE: u64 = 1 << 20;

macro_rules! limits {
    ($($limit:ident $name:literal = $default:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[cfg_attr(not(feature = "drafts"), expect(dead_code))]
        pub enum Limit { $($limit),* }

        const DEFAULTS: [(&str, u64); [$($name),*].len()] = [$(($name, $default)),*];
    };
}

limits! {
    ZipEntries "zipEntries" = 10_000,
    ZipEntryBytes "zipEntryBytes" = 256 * MEBIBYTE,
    ZipTotalBytes "zipTotalBytes" = 1024 * MEBIBYTE,
    XmlDepth "xmlDepth" = 512,
    XmlAttributes "xmlAttributes" = 256,
    XmlNodes "xmlNodes" = 8_000_000,
    LineBytes "lineBytes" = 32 * MEBIBYTE,
    Operations "operations" = 10_000,
    BatchFiles "batchFiles" = 50_000,
    RegexBytes "regexBytes" = 10 * MEBIBYTE,
    CacheBytes "cacheBytes" = 64 * MEBIBYTE,
    UndoSteps "undoSteps" = 50,
    UndoBytes "undoBytes" = 1024 * MEBIBYTE,
    CallSeconds "callSeconds" = 120,
    // Even if every byte needs the longest JSON escape, the reply stays under 2 MiB.
    CustomOutputBytes "customOutputBytes" = 300_000,
    ImagePixels "imagePixels" = 100_000_000,
    SvgBytes "svgBytes" = 16 * MEBIBYTE,
    Pages "pages" = 20_000,
    // Under what one argument of a program can hold, on macOS and on Linux.
    DraftUrlBytes "draftUrlBytes" = 128_000,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits([(&'static str, u64); DEFAULTS.len()]);

impl Default for Limits {
    fn default() -> Self {
        Limits(DEFAULTS)
    }
}

impl Limits {
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize].1
    }

    /// Applies one `NAME=VALUE`.
    pub fn set(&mut self, setting: &str) -> anyhow::Result<()> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let Some(entry) = self.0.iter_mut().find(|entry| entry.0 == name.trim()) else {
            anyhow::bail!(
                "unknown limit `{name}`; the limits are {}",
                DEFAULTS.map(|entry| entry.0).join(", ")
            );
        };
        match value.trim().parse() {
            Ok(value @ 1..) => entry.1 = value,
            _ => anyhow::bail!(
                "the limit `{name}` needs a positive whole number, as in {name}={}",
                entry.1
            ),
        }
        Ok(())
    }

    pub fn check(&self, limit: Limit, found: u64) -> Result<()> {
        match found <= self.get(limit) {
            true => Ok(()),
            false => Err(self.exceeded(limit)),
        }
    }

    pub fn exceeded(&self, limit: Limit) -> Error {
        let (name, value) = self.0[limit as usize];
        Code::LimitExceeded.error(
            format!("the limit {name} of {value} is exceeded"),
            format!("Use smaller input, or start the server with --limit {name}=VALUE."),
        )
    }
}

impl Serialize for Limits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0)
    }
}

/// In bytes, of each thread that works on documents. The limits on depth assume it.
pub const STACK: usize = 64 << 20;
