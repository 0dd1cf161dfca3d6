gobject_tests = {}
foreach name : [
  'adapters',
  'declarations',
  'model',
  'report',
  'scheduling',
  'signals',
  'threads',
  'unlinking',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: [firn_dep, test_dep])
  gobject_tests += {name: program}
  test(name, program, suite: 'gobject', kwargs: gtest)
endforeach

foreach flags : ['verify', 'zeal,verify']
  test(
    f'model with @flags@',
    gobject_tests['model'],
    suite: 'gobject',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': flags, 'FIRN_TEST_SEEDS': '300'}},
  )
endforeach
