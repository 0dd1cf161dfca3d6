subdir('firn')

firn_introspected_headers = files(
  'firn/firn-collector.h',
  'firn/firn-event.h',
  'firn/firn-gobject.h',
  'firn/firn-inspect.h',
  'firn/firn-object.h',
  'firn/firn-participant.h',
  'firn/firn-replay.h',
  'firn/firn-report.h',
  'firn/firn-signal.h',
  'firn/firn-types.h',
  'firn/firn-visitor.h',
  'firn/firn-weak-ref.h',
)

# firn-capture.h, firn-log.h and firn-tracer.h are only for libfirn-gc, and are not installed.
firn_macro_headers = files(
  'firn/firn-class.h',
  'firn/firn-gobject-class.h',
  'firn/firn-inline.h',
  'firn/firn-redirect.h',
  'firn/firn.h',
)

# The tests build the library again with a bug planted in each of these.
firn_mutable_sources = {
  'proof': files('collector/firn-proof.c'),
  'search': files('collector/firn-search.c'),
}
# These know nothing of the cycle collector, and the tracing heap is built with them too.
firn_shared_sources = files('firn-debug.c', 'memory/firn-poison.c', 'scheduler/firn-descriptors.c')
# These need only a snapshot, and firn-inspect is built with them too.
firn_snapshot_sources = files(
  'inspect/firn-describe.c',
  'inspect/firn-groups.c',
  'inspect/firn-hints.c',
  'inspect/firn-paths.c',
  'inspect/firn-snapshot-file.c',
  'inspect/firn-snapshot.c',
)
firn_other_sources = firn_shared_sources + firn_snapshot_sources + files(
  'collector/firn-collection.c',
  'collector/firn-judge.c',
  'collector/firn-purple.c',
  'collector/firn-releases.c',
  'collector/firn-roots.c',
  'collector/firn-snow-white.c',
  'collector/firn-sort.c',
  'collector/firn-unlink.c',
  'collector/firn-verify.c',
  'firn-version.c',
  'gobject/firn-data.c',
  'gobject/firn-declare.c',
  'gobject/firn-fields.c',
  'gobject/firn-gio-adapters.c',
  'gobject/firn-gobject-participant.c',
  'gobject/firn-gobject.c',
  'gobject/firn-hooks.c',
  'gobject/firn-layout.c',
  'gobject/firn-ledger.c',
  'gobject/firn-payload.c',
  'gobject/firn-registry.c',
  'gobject/firn-signal.c',
  'gobject/firn-type.c',
  'inspect/firn-capture-cells.c',
  'inspect/firn-capture.c',
  'inspect/firn-collector-events.c',
  'inspect/firn-event.c',
  'inspect/firn-guess.c',
  'inspect/firn-inspect.c',
  'inspect/firn-leak-check.c',
  'inspect/firn-report.c',
  'inspect/firn-root-names.c',
  'inspect/firn-sysprof.c',
  'memory/firn-address-table.c',
  'memory/firn-heap.c',
  'memory/firn-pages.c',
  'memory/firn-vector.c',
  'object/firn-attachment.c',
  'object/firn-class.c',
  'object/firn-edges.c',
  'object/firn-extras.c',
  'object/firn-object.c',
  'object/firn-participant.c',
  'object/firn-stand-in.c',
  'object/firn-weak-ref.c',
  'replay/firn-log-file.c',
  'replay/firn-log.c',
  'scheduler/firn-collector.c',
  'scheduler/firn-policy.c',
  'scheduler/firn-scheduler.c',
  'scheduler/firn-slice.c',
  'scheduler/firn-source.c',
  'scheduler/firn-thread.c',
  'tracer/firn-alive.c',
  'tracer/firn-census.c',
  'tracer/firn-reading.c',
  'tracer/firn-tracer.c',
)
firn_sources = firn_other_sources + firn_mutable_sources['proof'] + firn_mutable_sources['search']
firn_includes = include_directories('.')
firn_c_args = library_c_args + ['-DG_LOG_DOMAIN="Firn"'] + (sysprof_dep.found() ? ['-DHAVE_SYSPROF'] : [])

libfirn = library(
  'firn-' + api_version,
  firn_sources,
  c_args: firn_c_args,
  link_args: library_link_args,
  dependencies: [gio_dep, sysprof_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

install_headers(firn_introspected_headers, firn_macro_headers, subdir: header_dir / 'firn')

pkgconfig.generate(
  libfirn,
  name: 'Firn',
  description: 'Reference counting whose cycles get collected',
  filebase: 'firn-' + api_version,
  subdirs: header_dir,
  requires: gio_dep,
)

if build_gir
  firn_gir = gnome.generate_gir(
    libfirn,
    sources: [firn_introspected_headers, firn_version_header, firn_sources],
    namespace: 'Firn',
    nsversion: api_version,
    identifier_prefix: 'Firn',
    symbol_prefix: 'firn',
    header: 'firn/firn.h',
    export_packages: 'firn-' + api_version,
    includes: 'Gio-2.0',
    fatal_warnings: true,
    install: true,
  )
  girs += {'Firn': firn_gir}
endif

if build_vapi
  firn_vapi = gnome.generate_vapi(
    'firn-' + api_version,
    sources: firn_gir[0],
    packages: 'gio-2.0',
    metadata_dirs: meson.current_source_dir(),
    install: true,
  )
endif

firn_dep = declare_dependency(
  link_with: libfirn,
  include_directories: firn_includes,
  dependencies: gio_dep,
)
meson.override_dependency('firn-' + api_version, firn_dep)

firn_census_sources = files('tools/firn-inspect-census.c', 'tools/firn-inspect-dominators.c')
firn_inspect = executable(
  'firn-inspect',
  firn_snapshot_sources,
  firn_census_sources,
  'tools/firn-inspect-commands.c',
  'tools/firn-inspect-dot.c',
  'tools/firn-inspect.c',
  dependencies: gio_dep,
  install: true,
)

# gdb loads this by itself, with the library.
install_data(
  'tools/firn-gdb.py',
  rename: f'libfirn-@api_version@.so.' + meson.project_version() + '-gdb.py',
  install_dir: get_option('datadir') / 'gdb/auto-load' + get_option('prefix') / get_option('libdir'),
)
