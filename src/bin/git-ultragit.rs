fn main() -> std::process::ExitCode {
    ultragit::commands::dispatch::main()
}
