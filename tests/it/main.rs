//! Integration tests: they drive the real binary, on small documents that they build.

mod support;
