dom_tests = {}
foreach name : [
  'child-list',
  'edit',
  'edit-model',
  'events',
  'html',
  'libxml',
  'lifetime',
  'loader',
  'model',
  'observers',
  'output',
  'parse',
  'scale',
  'tree',
  'xpath',
  'xpath-oracle',
]
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    dependencies: [firn_dom_dep, firn_gc_dep, libxml_dep, test_dep],
  )
  dom_tests += {name: program}
  test(name, program, suite: 'dom', kwargs: gtest)
endforeach

foreach flags : ['zeal,verify', 'no-skip']
  test(
    f'model with @flags@',
    dom_tests['model'],
    suite: 'dom',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': flags, 'FIRN_TEST_SEEDS': '200'}},
  )
endforeach

foreach name : ['edit-model', 'events', 'observers']
  test(
    f'@name@ with zeal',
    dom_tests[name],
    suite: 'dom',
    kwargs: gtest + {'env': test_env + {'FIRN_DEBUG': 'zeal,verify', 'FIRN_TEST_SEEDS': '50'}},
  )
endforeach

executable('run-jaxen', 'run-jaxen.c', dependencies: firn_dom_dep)
foreach name : ['parse', 'xpath']
  static_library('fuzz-' + name, f'fuzz-@name@.c', dependencies: firn_dom_dep)
endforeach

test('tool', find_program('test-tool'), args: firn_xml, suite: 'dom', kwargs: gtest)
