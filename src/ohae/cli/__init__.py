"""The `ohae` command, a file per subcommand."""
