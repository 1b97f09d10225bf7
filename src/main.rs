fn main() -> std::process::ExitCode {
    draftagent_mcp::run()
}
