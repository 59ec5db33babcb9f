fn main() -> std::process::ExitCode {
    ultragit::commands::context::main()
}
