version: "2"
run:
  build-tags: [moto]
  timeout: 30m
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  default: standard
  enable: [depguard, gocyclo, lll, misspell, nilnesserr, unconvert, wastedassign]
  exclusions:
    rules:
      # One flat switch, with a case for each kind.
      - {path: aws/sim/teardown_test.go, linters: [gocyclo]}
  settings:
    gocyclo:
      min-complexity: 25
    lll:
      line-length: 140
    staticcheck:
      dot-import-whitelist: [unsnarl/aws/internal/awstest, unsnarl/graph/internal/graphtest]
    # Who may import whom. docs/architecture.md draws it.
    depguard:
      rules:
        text:
          files: ["**/graph/text/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: unsnarl, desc: text imports nothing of the project}]
        names-and-tags:
          files: ["**/graph/names/*.go", "**/graph/tags/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph/text]
          deny: [{pkg: unsnarl, desc: names and tags import only text}]
        clue:
          files: ["**/graph/clue/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph/text, unsnarl/graph/names, unsnarl/graph/tags]
          deny: [{pkg: unsnarl, desc: clue reads files and knows no graph}]
        graph:
          files: ["**/graph/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph/text, unsnarl/graph/names, unsnarl/graph/tags, unsnarl/graph/clue, unsnarl/graph/internal/permit]
          deny: [{pkg: unsnarl, desc: the model knows none of the stages that use it}]
        stages-on-the-model:
          files: ["**/graph/idlist/*.go", "**/graph/query/*.go", "**/graph/diagnose/*.go", "**/graph/recovery/*.go", "**/graph/bill/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph$, unsnarl/graph/text, unsnarl/graph/names, unsnarl/graph/tags, unsnarl/graph/clue, unsnarl/graph/idlist]
          deny: [{pkg: unsnarl, desc: "idlist, query, diagnose, recovery and bill import only the model"}]
        plan:
          files: ["**/graph/plan/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: unsnarl/graph/run, desc: a plan is made before it is run}
            - {pkg: unsnarl/graph/report, desc: a plan is made before it is shown}
        run:
          files: ["**/graph/run/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: unsnarl/graph/report, desc: a run knows nothing of how it is shown}]
        permit:
          files: ["$all", "!**/graph/run/*.go", "!**/graph/cloud.go"]
          list-mode: lax
          deny: [{pkg: unsnarl/graph/internal/permit, desc: only a run may permit a write}]
        kinds:
          files: ["**/aws/internal/**/*.go", "!**/aws/internal/awstest/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph$, unsnarl/graph/text, unsnarl/graph/names, unsnarl/graph/tags]
          deny: [{pkg: unsnarl/graph/, desc: "the kinds import nothing above the model, so an edit to a stage does not recompile them"}]
        model:
          files: ["**/graph/*.go", "**/graph/**/*.go", "**/cli/store/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph]
          deny:
            - {pkg: unsnarl, desc: the model and the files know nothing above them}
            - {pkg: github.com/aws, desc: only aws knows the SDK}
            - {pkg: charm.land, desc: the model knows no terminal}
        explorer:
          files: ["**/tui/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph, unsnarl/tui/internal]
          deny:
            - {pkg: unsnarl, desc: the explorer reaches AWS only through its Backend}
            - {pkg: github.com/aws, desc: only aws knows the SDK}
        widgets:
          files: ["**/tui/internal/widget/*.go", "!$test"]
          list-mode: lax
          allow: [unsnarl/graph/text]
          deny: [{pkg: unsnarl, desc: a widget knows no resource}]
        commands:
          files: ["**/cli/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/aws, desc: only aws knows the SDK}]
        aws:
          files: ["**/aws/*.go", "**/aws/**/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: unsnarl/cli, desc: aws knows nothing above it}
            - {pkg: unsnarl/tui, desc: aws knows nothing above it}
        calls:
          files: ["**/aws/internal/api/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: unsnarl/aws, desc: api knows no kind}]
        services:
          files: ["**/aws/internal/kinds/*/*.go", "**/aws/internal/kind/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: unsnarl/aws/internal/kinds, desc: a service names another's kinds through ref}]
        simulator:
          files: ["**/aws/sim/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: unsnarl, desc: the simulator shares nothing with what it tests}]
