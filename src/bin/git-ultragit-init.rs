fn main() -> std::process::ExitCode {
    ultragit::commands::init::main()
}
