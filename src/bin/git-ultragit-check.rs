fn main() -> std::process::ExitCode {
    ultragit::commands::check::main()
}
