version: "2"
run:
  build-tags: [moto]
  timeout: 30m
linters:
  default: standard
  enable: [misspell, unconvert, nilnesserr, wastedassign]
