test_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('tsan-annotations.c') : [],
  include_directories: include_directories('.'),
  dependencies: dependency('threads'),
)
test_env = {'FIRN_DEBUG': '', 'G_SLICE': 'always-malloc', 'GIO_USE_VFS': 'local'}
gtest = {'protocol': 'tap', 'env': test_env, 'timeout': 300}
expect_failure = find_program('expect-failure')

subdir('cc')
subdir('dom')
subdir('bench')

test('own-struct', own_struct, suite: 'examples', env: test_env)
test('collect-document', collect_document, args: files('dom/sample.xml'), suite: 'examples', env: test_env)
test(
  'manual',
  find_program('test-install'),
  args: [meson.project_source_root(), meson.project_build_root()],
  suite: 'install',
  depends: firn_xml,
  kwargs: gtest,
)
