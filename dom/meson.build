firn_dom_introspected_headers = files(
  'firn/firn-dom-child-list.h',
  'firn/firn-dom-error.h',
  'firn/firn-dom-event.h',
  'firn/firn-dom-iterator.h',
  'firn/firn-dom-loader.h',
  'firn/firn-dom-node.h',
  'firn/firn-dom-observer.h',
  'firn/firn-dom-output.h',
  'firn/firn-dom-parse.h',
  'firn/firn-dom-schema.h',
  'firn/firn-dom-stats.h',
  'firn/firn-dom-xpath.h',
)

firn_dom_sources = files(
  'events/firn-dom-callback.c',
  'events/firn-dom-child-list.c',
  'events/firn-dom-event.c',
  'events/firn-dom-item.c',
  'events/firn-dom-listener.c',
  'events/firn-dom-mutation.c',
  'events/firn-dom-observer.c',
  'events/firn-dom-watch.c',
  'io/firn-dom-builder.c',
  'io/firn-dom-encoder.c',
  'io/firn-dom-entities.c',
  'io/firn-dom-file.c',
  'io/firn-dom-html-source.c',
  'io/firn-dom-html.c',
  'io/firn-dom-loader.c',
  'io/firn-dom-output.c',
  'io/firn-dom-parse.c',
  'io/firn-dom-parser.c',
  'io/firn-dom-records.c',
  'io/firn-dom-resolver.c',
  'io/firn-dom-serialize.c',
  'io/firn-dom-subset.c',
  'io/firn-dom-writer.c',
  'libxml/firn-dom-canonical.c',
  'libxml/firn-dom-complaints.c',
  'libxml/firn-dom-mirror.c',
  'libxml/firn-dom-schema.c',
  'libxml/firn-dom-scope.c',
  'tree/firn-dom-annex.c',
  'tree/firn-dom-attribute-edit.c',
  'tree/firn-dom-attribute-node.c',
  'tree/firn-dom-attributes.c',
  'tree/firn-dom-checks.c',
  'tree/firn-dom-clone.c',
  'tree/firn-dom-create.c',
  'tree/firn-dom-document.c',
  'tree/firn-dom-edit.c',
  'tree/firn-dom-equal.c',
  'tree/firn-dom-find.c',
  'tree/firn-dom-hierarchy.c',
  'tree/firn-dom-ids.c',
  'tree/firn-dom-iterator.c',
  'tree/firn-dom-labels.c',
  'tree/firn-dom-names.c',
  'tree/firn-dom-namespaces.c',
  'tree/firn-dom-node.c',
  'tree/firn-dom-order.c',
  'tree/firn-dom-text.c',
  'tree/firn-dom-tree.c',
  'tree/firn-dom-unbinder.c',
  'xpath/firn-dom-value.c',
  'xpath/firn-dom-xpath.c',
  'xpath/firn-xpath-axes.c',
  'xpath/firn-xpath-compare.c',
  'xpath/firn-xpath-evaluate.c',
  'xpath/firn-xpath-functions.c',
  'xpath/firn-xpath-parser.c',
  'xpath/firn-xpath-paths.c',
  'xpath/firn-xpath-sets.c',
  'xpath/firn-xpath-strings.c',
  'xpath/firn-xpath-syntax.c',
)

libfirn_dom = library(
  'firn-dom-' + api_version,
  firn_dom_sources,
  c_args: library_c_args + ['-DG_LOG_DOMAIN="FirnDom"'],
  link_args: library_link_args,
  dependencies: [firn_dep, gio_dep, libxml_dep, compiler.find_library('m', required: false)],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

install_headers(
  firn_dom_introspected_headers,
  'firn/firn-dom.h',
  'firn/firn-dom-libxml.h',
  subdir: header_dir / 'firn',
)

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
  girs += {'FirnDom': firn_dom_gir}
endif

if build_vapi
  firn_dom_vapi = gnome.generate_vapi(
    'firn-dom-' + api_version,
    sources: firn_dom_gir[0],
    packages: ['gio-2.0', firn_vapi],
    gir_dirs: meson.project_build_root() / 'cc',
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
  'io/firn-dom-file.c',
  'tools/firn-xml-load.c',
  'tools/firn-xml-query.c',
  'tools/firn-xml.c',
  dependencies: [firn_dom_dep, dependency('gio-unix-2.0')],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
