install_man('firn-inspect.1')
if libxml_dep.found()
  install_man('firn-xml.1')
endif

gi_docgen = find_program('gi-docgen', required: get_option('docs').require(build_gir))
if gi_docgen.found()
  others = []
  foreach namespace, gir : girs
    others += namespace != 'Firn' ? gir[0] : []
  endforeach

  custom_target(
    'manual',
    input: [girs['Firn'][0], others],
    output: 'firn',
    command: [find_program('build-manual'), gi_docgen, meson.project_version(), '@OUTPUT@', '@INPUT@'],
    build_always_stale: true,
    install: true,
    install_dir: get_option('datadir') / 'doc',
  )
endif
