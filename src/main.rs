fn main() -> std::process::ExitCode {
    combat_analyzer::cli::main()
}
