test_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('tsan-annotations.c') : [],
  include_directories: include_directories('.'),
  dependencies: dependency('threads'),
)
test_env = {
  'DBUS_SYSTEM_BUS_ADDRESS': 'unix:path=' + meson.current_build_dir() / 'no-bus',
  'FIRN_DEBUG': '',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
}
gtest = {'protocol': 'tap', 'env': test_env, 'timeout': 300}
expect_failure = find_program('expect-failure')

# A model must notice each of these bugs. Each is a file, and the sed script that plants it there.
planted_bugs = []

subdir('cc')
subdir('gc-bridge/heap')
subdir('gc-bridge/policy')
if libxml_dep.found()
  subdir('dom')
  subdir('gc-bridge/bridge')
  subdir('inspect')
  subdir('bindings')
  subdir('bench')
endif

unchanged = {}
foreach each : planted_bugs
  if each['library'] not in unchanged
    unchanged += {
      each['library']: static_library(
        each['library'] + '-unchanged',
        each['other_sources'],
        c_args: library_c_args,
        include_directories: [firn_includes, firn_gc_includes],
        dependencies: each['dependency'],
      ),
    }
  endif

  foreach name, bug : each['bugs']
    sources = each['model']
    foreach key, file : each['mutable_sources']
      if key == bug[0]
        sources += custom_target(
          input: file,
          output: name + '.c',
          command: ['sed', bug[1], '@INPUT@'],
          capture: true,
        )
      else
        sources += file
      endif
    endforeach

    program = executable(
      'test-model-' + name,
      sources,
      include_directories: [firn_includes, firn_gc_includes],
      link_with: unchanged[each['library']],
      dependencies: [each['dependency'], test_dep],
    )
    test(
      'model notices ' + name,
      expect_failure,
      args: ['The model disagrees|use-after-poison|SEGV', program],
      env: test_env,
      suite: 'planted',
      timeout: 300,
    )
  endforeach
endforeach

test('own-struct', own_struct, suite: 'examples', env: test_env)
if not libxml_dep.found()
  subdir_done()
endif

test('collect-document', collect_document, args: files('dom/sample.xml'), suite: 'examples', env: test_env)
test(
  'manual',
  find_program('test-install'),
  args: [meson.project_source_root(), meson.project_build_root()],
  suite: 'install',
  depends: [firn_xml, firn_inspect],
  kwargs: gtest,
)
