version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocognit
    - lll
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 40
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [sanitize]
    lll:
      line-length: 140
      tab-width: 4
    revive:
      rules:
        - name: file-length-limit
          arguments: [{max: 500}]
        - name: package-comments
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
