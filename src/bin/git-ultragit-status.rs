fn main() -> std::process::ExitCode {
    ultragit::commands::status::main()
}
