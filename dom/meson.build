firn_dom_introspected_headers = files(
  'firn/firn-dom-error.h',
  'firn/firn-dom-node.h',
  'firn/firn-dom-parse.h',
  'firn/firn-dom-stats.h',
)

firn_dom_sources = files(
  'io/firn-dom-builder.c',
  'io/firn-dom-entities.c',
  'io/firn-dom-parse.c',
  'io/firn-dom-serialize.c',
  'io/firn-dom-subset.c',
  'io/firn-dom-writer.c',
  'tree/firn-dom-annex.c',
  'tree/firn-dom-attributes.c',
  'tree/firn-dom-checks.c',
  'tree/firn-dom-create.c',
  'tree/firn-dom-document.c',
  'tree/firn-dom-edit.c',
  'tree/firn-dom-names.c',
  'tree/firn-dom-node.c',
  'tree/firn-dom-tree.c',
  'tree/firn-dom-unbinder.c',
)

libfirn_dom = library(
  'firn-dom-' + api_version,
  firn_dom_sources,
  c_args: library_c_args + ['-DG_LOG_DOMAIN="FirnDom"'],
  link_args: library_link_args,
  dependencies: [firn_dep, gio_dep, libxml_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

install_headers(firn_dom_introspected_headers, 'firn/firn-dom.h', subdir: header_dir / 'firn')

pkgconfig.generate(
  libfirn_dom,
  name: 'Firn DOM',
  description: 'XML parsed into collectable DOM trees',
  filebase: 'firn-dom-' + api_version,
  subdirs: header_dir,
  requires: [libfirn, gio_dep],
)

if build_gir
  firn_dom_gir = gnome.generate_gir(
    libfirn_dom,
    sources: firn_dom_introspected_headers + firn_dom_sources,
    namespace: 'FirnDom',
    nsversion: api_version,
    identifier_prefix: 'FirnDom',
    symbol_prefix: 'firn_dom',
    header: 'firn/firn-dom.h',
    export_packages: 'firn-dom-' + api_version,
    includes: ['Gio-2.0', firn_gir[0]],
    dependencies: firn_dep,
    fatal_warnings: true,
    install: true,
  )
endif

firn_dom_dep = declare_dependency(
  link_with: libfirn_dom,
  include_directories: include_directories('.'),
  dependencies: [firn_dep, gio_dep],
)
meson.override_dependency('firn-dom-' + api_version, firn_dom_dep)

firn_xml = executable(
  'firn-xml',
  'tools/firn-xml.c',
  dependencies: [firn_dom_dep, dependency('gio-unix-2.0')],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
