fn main() -> std::process::ExitCode {
    ultragit::commands::reason::main()
}
