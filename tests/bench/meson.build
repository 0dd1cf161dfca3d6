executable(
  'firn-bench',
  'firn-bench.c',
  'bench-bridge.c',
  'bench-cycles.c',
  'bench-dom.c',
  'bench-gobject.c',
  'bench-heap.c',
  'bench-policy.c',
  dependencies: [firn_dom_dep, firn_gc_dep, firn_gc_needs],
)

executable('libxml2-bench', 'peers/libxml2-bench.c', dependencies: [firn_dep, libxml_dep])

boehm_dep = dependency('bdw-gc', required: false)
if boehm_dep.found() and get_option('b_sanitize') == 'none'
  executable('boehm-bench', 'peers/boehm-bench.c', dependencies: boehm_dep)
  executable('tuned-boehm-bench', 'peers/boehm-bench.c', c_args: '-DTUNED', dependencies: boehm_dep)
endif
