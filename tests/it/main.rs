//! Integration tests: they drive the real binary, on small documents that they build.

mod architecture;
mod authoring;
mod batches;
mod bindings;
mod blocks;
mod briefings;
mod bundles;
mod catalog;
mod charts;
mod chunks;
mod clause_text;
mod clauses;
mod combining;
mod compare;
mod controls;
mod create;
mod directions;
#[cfg(all(unix, feature = "drafts"))]
mod docs;
#[cfg(all(unix, feature = "drafts"))]
mod drafts;
mod drawings;
mod element_ids;
mod examples;
#[cfg(unix)]
mod faults;
mod fields;
mod files;
mod folders;
mod formatting;
#[cfg(unix)]
mod fuzz;
#[cfg(unix)]
mod history;
mod holders;
mod inputs;
mod inspect;
mod labels;
mod laws;
mod leaks;
mod lists;
mod live_things;
mod markdown;
mod merging;
mod metafiles;
mod moves;
mod overwriting;
mod page_rules;
mod pages;
mod parts;
mod pdf;
mod peers;
mod pictures;
mod proposals;
mod protocol;
mod redaction;
mod references;
mod render;
mod review;
mod revisions;
mod rounds;
mod sanitize;
mod sections;
mod shared_fields;
mod shown_text;
mod stopping;
mod support;
mod surface;
mod tables;
mod tags;
mod templates;
mod words;
