dom_tests = {}
foreach name : ['lifetime', 'model', 'parse', 'tree']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    dependencies: [firn_dom_dep, libxml_dep, test_dep],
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

test('tool', find_program('test-tool'), args: firn_xml, suite: 'dom', kwargs: gtest)
