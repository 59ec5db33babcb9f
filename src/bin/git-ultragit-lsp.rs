fn main() -> std::process::ExitCode {
    ultragit::commands::lsp::main()
}
