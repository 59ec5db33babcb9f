fn main() -> std::process::ExitCode {
    ultragit::commands::web::main()
}
