fn main() -> std::process::ExitCode {
    ultragit::commands::parts::main()
}
