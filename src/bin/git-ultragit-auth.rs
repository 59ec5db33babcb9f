fn main() -> std::process::ExitCode {
    ultragit::commands::auth::main()
}
