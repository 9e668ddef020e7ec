version: "2"
linters:
  enable: [errorlint, exhaustive, forcetypeassert, lll, nilerr, nilnil, nolintlint, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 140
    exhaustive:
      default-signifies-exhaustive: true
    errcheck:
      # Closing a file that was only read, removing a temporary one, and printing a message cannot usefully fail.
      exclude-functions:
        [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (io/fs.File).Close, (net.Listener).Close, os.Remove, os.RemoveAll]
  exclusions:
    rules:
      # A flag's help is in a struct tag, which cannot be broken over lines.
      - linters: [lll]
        path: cmd/
        source: 'help:"'
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
