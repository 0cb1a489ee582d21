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
    # Imports run one way: server.go -> app -> graph -> features -> ops -> ledger -> journal -> store -> base.
    depguard:
      rules:
        no-kit:
          list-mode: lax
          files: ['$all', '!**/internal/e2e/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/e2e, desc: it is for tests }
        below-app:
          list-mode: lax
          files: ['**/graph/**', '**/internal/**', '!**/internal/app/**', '!**/internal/e2e/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/app, desc: only main starts the app }
        below-graph:
          list-mode: lax
          files: ['**/internal/**', '!**/internal/app/**', '!**/internal/feature/show/**', '!**/internal/e2e/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/graph, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/feature/article, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/feature/poll, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/feature/coupon, desc: only app and graph name a feature }
            - { pkg: github.com/ovation/ovation/internal/feature/show, desc: only app and graph name a feature }
        shows:
          list-mode: lax
          files: ['**/internal/feature/show/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/graph, desc: the resolvers build on the features }
            - { pkg: github.com/ovation/ovation/internal/feature/coupon, desc: shows build on polls and articles alone }
        below-features:
          list-mode: lax
          files: ['**/internal/**', '!**/internal/app/**', '!**/internal/feature/**', '!**/internal/e2e/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/feature, desc: features build on everything else }
        below-ledger:
          list-mode: lax
          files: ['**/internal/store/**', '**/internal/identity/**', '**/internal/live/**', '**/internal/transport/**', '**/internal/base/**', '!$test']
          deny:
            - { pkg: github.com/ovation/ovation/internal/ledger, desc: the ledger builds on these }
            - { pkg: github.com/ovation/ovation/internal/ops, desc: the operator's tools build on these }
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # gorilla's Dial returns a response whose body need not be closed.
      - { path: '(_test|kit/watch)\.go', linters: [bodyclose] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
