version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    misspell:
      locale: UK
      # Names in the standard library and in CUDA.
      ignore-rules: [canceled, color, colors, gray, sanitizer, synchronize, center]
formatters:
  enable:
    - gofmt
