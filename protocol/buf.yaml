version: v2
modules:
  - path: .
    excludes:
      - examples
      - typescript
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
