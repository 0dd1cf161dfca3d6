executable(
  'firn-bench',
  'firn-bench.c',
  'bench-cycles.c',
  dependencies: firn_dep,
)
