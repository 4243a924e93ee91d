version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - nolintlint
    - unconvert
    - unparam
    - wastedassign
formatters:
  enable:
    - gofmt
