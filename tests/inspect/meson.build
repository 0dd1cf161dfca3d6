foreach name : ['events', 'explain']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    include_directories: include_directories('../cc/gobject', '../dom'),
    dependencies: [firn_dom_dep, firn_gc_dep, test_dep],
  )
  test(name, program, suite: 'inspect', kwargs: gtest)
endforeach

test(
  'retained',
  executable(
    'test-retained',
    'test-retained.c',
    firn_snapshot_sources,
    firn_census_sources,
    dependencies: [firn_dep, test_dep],
  ),
  suite: 'inspect',
  kwargs: gtest,
)

sample = executable('sample', 'sample.c', dependencies: [firn_dom_dep, firn_gc_dep, test_dep])
test(
  'tool',
  find_program('test-tool'),
  args: [firn_inspect, leaks_example, sample, meson.project_source_root()],
  suite: 'inspect',
  kwargs: gtest,
)
