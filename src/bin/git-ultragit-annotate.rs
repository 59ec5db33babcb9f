fn main() -> std::process::ExitCode {
    ultragit::commands::annotate::main()
}
