fn main() -> std::process::ExitCode {
    ultragit::commands::hook::main()
}
