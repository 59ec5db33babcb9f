fn main() -> std::process::ExitCode {
    ultragit::commands::show::main()
}
