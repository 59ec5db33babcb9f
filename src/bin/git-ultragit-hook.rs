#![allow(unsafe_code, reason = "an `extern` block names a library to link")]

// The unwinder that the standard library would load from libgcc_s at each start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    ultragit::commands::hook::main()
}
