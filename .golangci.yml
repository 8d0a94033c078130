version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Closing what was only read has no error worth handling.
      - linters: [errcheck]
        source: "^\\s*defer \\w+(\\.\\w+)*\\.Close\\(\\)$"
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
