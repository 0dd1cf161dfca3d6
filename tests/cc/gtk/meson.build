with_display = find_program('with-display')

if gtk_dep.found()
  program = executable(
    'test-widgets',
    'test-widgets.c',
    include_directories: '../gobject',
    dependencies: [firn_gtk_dep, test_dep],
  )
  test('widgets', with_display, args: program, suite: 'gtk', kwargs: gtest)

  # Warnings are not fatal here: on a slow machine the last window waits long enough to set off
  # the critical of GTK's that doc/gtk.md describes.
  test(
    'windows',
    with_display,
    args: ['env', 'G_DEBUG=', windows_example, '20'],
    suite: 'examples',
    env: test_env,
    timeout: 300,
  )
else
  test('widgets', find_program('echo'), args: '1..0 # SKIP GTK 4 was not found', suite: 'gtk', kwargs: gtest)
endif
