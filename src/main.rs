//! The `nqbench` program.

fn main() -> std::process::ExitCode {
    nqbench::main()
}
