//! Measures a release build. `docs/measurements.md` has the commands and the results.

mod batch;
mod documents;
mod drafts;
mod floor;
mod merge;
mod negotiation;
mod outputs;
mod scale;
mod server;

/// The best counts.
const RUNS: usize = 5;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [binary, "batch", file] => batch::run(binary, file),
        [binary, "negotiation", file] => negotiation::run(binary, file),
        [binary, "outputs", file] => outputs::run(binary, file),
        [binary, "merge", python] => merge::run(binary, python),
        [binary, "search", file] => merge::search(binary, file),
        [_, "floor", file] => floor::run(file),
        [binary, "drafts"] => drafts::run(binary),
        [binary, "growth", ref only @ ..] => scale::growth(binary, only),
        [binary, "memory"] => scale::memory(binary),
        _ => anyhow::bail!(
            "usage: benchmark BINARY (floor LONG.docx | batch LONG.docx | negotiation LONG.docx | outputs LONG.docx | merge PYTHON | search LONG.docx | drafts | growth [SHAPE] [JOB] | memory)"
        ),
    }
}
