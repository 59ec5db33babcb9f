fn main() -> std::process::ExitCode {
    ultragit::commands::mcp::main()
}
