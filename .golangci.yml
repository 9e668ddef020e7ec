version: "2"
linters:
  enable: [errorlint, exhaustive, forcetypeassert, nilerr, nilnil, nolintlint, revive, unconvert, unparam]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    errcheck:
      # Closing a file that was only read, removing a temporary one, and printing a message cannot usefully fail.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (io/fs.File).Close, (net.Listener).Close, os.Remove, os.RemoveAll]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
