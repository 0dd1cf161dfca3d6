if not build_gir
  subdir_done()
endif

folders = []
typelibs = []
foreach folder : ['cc', 'dom', 'gc-bridge']
  folders += meson.project_build_root() / folder
endforeach
foreach namespace, gir : girs
  typelibs += gir[1]
endforeach

script_env = environment(test_env)
script_env.prepend('GI_TYPELIB_PATH', folders)
script_env.prepend('LD_LIBRARY_PATH', folders)
in_script = {'env': script_env, 'depends': typelibs, 'suite': 'bindings'}
expect_output = find_program('../expect-output')
examples = meson.project_source_root() / 'examples'

# The system's own Python is the one that is likely to have PyGObject.
python = find_program('/usr/bin/python3', 'python3', required: false)
if python.found() and run_command(python, '-c', 'import gi', check: false).returncode() == 0
  test('python', python, args: files('test-python.py'), kwargs: in_script)
  test('feed.py', expect_output, args: ['ice', python.full_path(), examples / 'feed.py'], kwargs: in_script)
endif

gjs = find_program('gjs', required: false)
if gjs.found()
  test('gjs', gjs, args: ['-m', files('test-gjs.js')], protocol: 'tap', kwargs: in_script)
  test('feed.js', expect_output, args: ['ice', gjs.full_path(), '-m', examples / 'feed.js'], kwargs: in_script)
endif

# The C that valac writes is not free of warnings.
if build_vapi and add_languages('vala', native: false, required: false)
  in_vala = {'c_args': '-w', 'dependencies': [firn_dom_dep, firn_vapi, firn_dom_vapi]}
  test('vala', executable('test-vala', 'test-vala.vala', kwargs: in_vala), suite: 'bindings', kwargs: gtest)
  feed = executable('feed', examples / 'feed.vala', kwargs: in_vala)
  test('feed.vala', expect_output, args: ['ice collected', feed], suite: 'bindings', env: test_env)
endif
