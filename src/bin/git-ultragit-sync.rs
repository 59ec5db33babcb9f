fn main() -> std::process::ExitCode {
    ultragit::commands::sync::main()
}
