fn main() -> std::process::ExitCode {
    ultragit::commands::absorb::main()
}
