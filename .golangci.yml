version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocognit
    - misspell
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 40
    misspell:
      locale: UK
      mode: restricted
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
