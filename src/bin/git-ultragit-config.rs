fn main() -> std::process::ExitCode {
    ultragit::commands::config::main()
}
