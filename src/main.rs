// Most of the work is small allocations, at which this is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Documents nest deeply, and Windows gives the main thread just one megabyte.
    let server = std::thread::Builder::new()
        .stack_size(draftagent_mcp::STACK)
        .spawn(draftagent_mcp::run);
    server
        .expect("cannot start a thread")
        .join()
        .unwrap_or(std::process::ExitCode::FAILURE)
}
