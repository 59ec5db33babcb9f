fn main() -> std::process::ExitCode {
    ultragit::commands::search::main()
}
