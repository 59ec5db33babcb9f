fn main() -> std::process::ExitCode {
    ultragit::commands::alias::main()
}
