fn main() -> std::process::ExitCode {
    ultragit::commands::commit::main()
}
