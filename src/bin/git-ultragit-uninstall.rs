fn main() -> std::process::ExitCode {
    ultragit::commands::uninstall::main()
}
