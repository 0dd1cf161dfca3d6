foreach name : ['pressure', 'reducer', 'triggers']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    name == 'reducer' ? files('../../../gc-bridge/policy/firn-gc-reducer.c') : [],
    dependencies: [firn_gc_dep, test_dep],
  )
  test(name, program, suite: 'policy', kwargs: gtest)
endforeach
