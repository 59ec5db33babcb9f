fn main() -> std::process::ExitCode {
    ultragit::commands::log::main()
}
