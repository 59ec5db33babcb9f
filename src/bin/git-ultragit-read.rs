fn main() -> std::process::ExitCode {
    ultragit::commands::read::main()
}
