heap_tests = {}
foreach name : ['cells', 'compact', 'debug', 'model', 'region', 'scheduling', 'threads', 'weak']
  program = executable('test-' + name, f'test-@name@.c', dependencies: [firn_gc_dep, test_dep])
  heap_tests += {name: program}
  test(name, program, suite: 'heap', kwargs: gtest)
endforeach

foreach flags, n_seeds : {'verify': '100', 'zeal': '20'}
  test(
    f'model with @flags@',
    heap_tests['model'],
    suite: 'heap',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': flags, 'FIRN_TEST_SEEDS': n_seeds}},
  )
endforeach

planted_bugs += [
  {
    'model': files('test-model.c'),
    'library': 'firn-gc',
    'other_sources': firn_gc_other_sources,
    'mutable_sources': firn_gc_mutable_sources,
    'dependency': firn_gc_needs,
    'bugs': {
      'no-snapshot-barrier': ['barrier', 's/if (old_cell != NULL/if (FALSE/'],
      'identity-not-moved': ['compact', 's/ || !firn_gc_cell_pass_identity (cell, hole)//'],
      'nothing-remembered': ['barrier', 's/heap->has_generations/FALSE/'],
      'no-weak-barrier': ['weak', 's/firn_gc_expose (heap, weak->target)//'],
    },
  },
]
