fn main() -> std::process::ExitCode {
    ultragit::commands::workflow::main()
}
