cc_tests = {}
foreach name : [
  'cases',
  'collection',
  'debug',
  'model',
  'object',
  'participant',
  'scheduler',
  'threads',
  'weak-ref',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: [firn_dep, test_dep])
  cc_tests += {name: program}
  test(name, program, suite: 'cc', kwargs: gtest)
endforeach

foreach flags : ['verify', 'zeal', 'zeal,verify', 'no-skip']
  test(
    f'model with @flags@',
    cc_tests['model'],
    suite: 'cc',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': flags, 'FIRN_TEST_SEEDS': '500'}},
  )
endforeach

subdir('gobject')
subdir('gtk')

# A model must notice each of these bugs: the model, the file, and the sed script that plants it.
planted_bugs = {
  'no-recount': ['test-model.c', 'proof', 's/is_explained (&counter)/(& || TRUE)/'],
  'pause-ignored': ['test-model.c', 'search', 's/graph->root_was_paused = TRUE/TRUE/'],
  'no-gobject-recount': ['gobject/test-model.c', 'proof', 's/is_explained (&counter)/(& || TRUE)/'],
  'anything-is-a-ring': ['gobject/test-model.c', 'search', 's/!graph->has_firm_edges/TRUE/'],
}

firn_unchanged = static_library(
  'firn-unchanged',
  firn_other_sources,
  c_args: firn_c_args,
  include_directories: firn_includes,
  dependencies: gio_dep,
)

foreach name, bug : planted_bugs
  sources = [bug[0]]
  foreach key, file : firn_mutable_sources
    if key == bug[1]
      sources += custom_target(
        input: file,
        output: name + '.c',
        command: ['sed', bug[2], '@INPUT@'],
        capture: true,
      )
    else
      sources += file
    endif
  endforeach

  program = executable(
    'test-model-' + name,
    sources,
    include_directories: firn_includes,
    link_with: firn_unchanged,
    dependencies: [gio_dep, test_dep],
  )
  test(
    'model notices ' + name,
    expect_failure,
    args: ['The model disagrees|use-after-poison', program],
    env: test_env,
    suite: 'cc',
    timeout: 300,
  )
endforeach
