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

in_libfirn = {
  'library': 'firn',
  'other_sources': firn_other_sources,
  'mutable_sources': firn_mutable_sources,
  'dependency': gio_dep,
}
no_recount = ['proof', 's/is_explained (&counter)/(& || TRUE)/']

planted_bugs += [
  in_libfirn + {
    'model': files('test-model.c'),
    'bugs': {
      'no-recount': no_recount,
      'pause-ignored': ['search', 's/graph->root_was_paused = TRUE/TRUE/'],
    },
  },
  in_libfirn + {
    'model': files('gobject/test-model.c'),
    'bugs': {
      'no-gobject-recount': no_recount,
      'anything-is-a-ring': ['search', 's/!graph->has_firm_edges/TRUE/'],
    },
  },
]
