executable(
  'firn-bench',
  'firn-bench.c',
  'bench-cycles.c',
  'bench-dom.c',
  'bench-gobject.c',
  dependencies: firn_dom_dep,
)

executable('libxml2-bench', 'peers/libxml2-bench.c', dependencies: [firn_dep, libxml_dep])
