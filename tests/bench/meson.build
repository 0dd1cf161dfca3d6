executable(
  'firn-bench',
  'firn-bench.c',
  'bench-cycles.c',
  'bench-dom.c',
  dependencies: firn_dom_dep,
)
