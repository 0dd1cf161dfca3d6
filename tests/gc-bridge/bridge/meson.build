bridge_tests = {}
foreach name : ['cases', 'colours', 'model', 'replay', 'scheduling', 'wrappers']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    dependencies: [firn_gc_dep, firn_dom_dep, test_dep],
  )
  bridge_tests += {name: program}
  test(name, program, suite: 'bridge', kwargs: gtest)
endforeach

foreach flags, n_seeds : {'no-skip': '500', 'verify': '100', 'zeal': '10'}
  test(
    f'model with @flags@',
    bridge_tests['model'],
    suite: 'bridge',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': flags, 'FIRN_TEST_SEEDS': n_seeds}},
  )
endforeach

planted_bugs += [
  {
    'model': files('test-model.c'),
    'library': 'firn-gc',
    'other_sources': firn_gc_other_sources,
    'mutable_sources': firn_gc_mutable_sources,
    'dependency': firn_gc_needs + firn_dom_dep,
    'bugs': {
      'no-expose-barrier': ['handle', 's/firn_gc_expose (get_bridge.*//'],
      'overwritten-stays-gray': ['barrier', 's/ || firn_gc_is_blackening (heap)//'],
      'weak-read-stays-gray': ['weak', 's/firn_gc_expose (heap, weak/if (firn_gc_is_marking (heap)) &/'],
      },
  },
]

test(
  'script',
  find_program('test-script'),
  args: [script_example, files('../../../examples/script/listeners.lisp')],
  suite: 'examples',
  env: test_env,
  timeout: 300,
)
