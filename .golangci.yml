version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    staticcheck:
      # The defaults, less the advice to drop an embedded field's name.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    # Imports run one way: server.go -> app -> graph -> features -> archive -> journal.
    depguard:
      rules:
        no-testkit:
          list-mode: lax
          files: ['$all', '!**/internal/testkit/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/testkit, desc: it is for tests }
        below-app:
          list-mode: lax
          files: ['**/graph/**', '**/internal/**', '!**/internal/app/**', '!**/internal/testkit/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/app, desc: only main starts the app }
        below-graph:
          list-mode: lax
          files: ['**/internal/**', '!**/internal/app/**', '!**/internal/testkit/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/graph, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/article, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/poll, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/coupon, desc: only app and graph name a feature }
        below-archive:
          list-mode: lax
          files: ['**/internal/journal/**', '**/internal/store/**', '**/internal/identity/**', '**/internal/live/**', '**/internal/transport/**', '**/internal/rate/**', '**/internal/fault/**', '**/internal/clock/**', '**/internal/input/**', '**/internal/page/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/archive, desc: imports run toward the journal }
            - { pkg: github.com/ovation/ovation/internal/vote, desc: imports run toward the journal }
        below-journal:
          list-mode: lax
          files: ['**/internal/store/**', '**/internal/identity/**', '**/internal/live/**', '**/internal/transport/**', '**/internal/rate/**', '**/internal/fault/**', '**/internal/clock/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/journal, desc: the journal builds on these }
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # gorilla's Dial returns a response whose body need not be closed.
      - { path: '(_test|testkit/watch)\.go', linters: [bodyclose] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
