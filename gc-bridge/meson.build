firn_gc_introspected_headers = files(
  'firn/firn-gc-bridge.h',
  'firn/firn-gc-cells.h',
  'firn/firn-gc-heap.h',
  'firn/firn-gc-memory.h',
  'firn/firn-gc-trigger.h',
  'firn/firn-gc-types.h',
  'firn/firn-gc-visitor.h',
)
firn_gc_macro_headers = files('firn/firn-gc-declare.h', 'firn/firn-gc-inline.h', 'firn/firn-gc.h')

# The tests build the library again with a bug planted in each of these.
firn_gc_mutable_sources = {
  'barrier': files('heap/firn-gc-barrier.c'),
  'compact': files('heap/firn-gc-compact.c'),
  'handle': files('bridge/firn-gc-handle.c'),
  'reading': files('bridge/firn-gc-reading.c'),
  'weak': files('heap/firn-gc-weak.c'),
}
firn_gc_other_sources = firn_shared_sources + files(
  'bridge/firn-gc-bridge.c',
  'bridge/firn-gc-wrapper.c',
  'heap/firn-gc-allocate.c',
  'heap/firn-gc-background.c',
  'heap/firn-gc-bag.c',
  'heap/firn-gc-capture.c',
  'heap/firn-gc-cells.c',
  'heap/firn-gc-chunks.c',
  'heap/firn-gc-clock.c',
  'heap/firn-gc-collection.c',
  'heap/firn-gc-colours.c',
  'heap/firn-gc-events.c',
  'heap/firn-gc-heap.c',
  'heap/firn-gc-identity.c',
  'heap/firn-gc-marker.c',
  'heap/firn-gc-pages.c',
  'heap/firn-gc-roots.c',
  'heap/firn-gc-scheduler.c',
  'heap/firn-gc-size.c',
  'heap/firn-gc-source.c',
  'heap/firn-gc-sweep.c',
  'heap/firn-gc-table.c',
  'heap/firn-gc-type.c',
  'heap/firn-gc-verify.c',
  'heap/firn-gc-visitor.c',
  'policy/firn-gc-balancer.c',
  'policy/firn-gc-cgroup.c',
  'policy/firn-gc-fixed.c',
  'policy/firn-gc-growing.c',
  'policy/firn-gc-monitor.c',
  'policy/firn-gc-pressure.c',
  'policy/firn-gc-proportional.c',
  'policy/firn-gc-quiet.c',
  'policy/firn-gc-reducer.c',
)
firn_gc_sources = firn_gc_other_sources
foreach name, file : firn_gc_mutable_sources
  firn_gc_sources += file
endforeach
firn_gc_needs = [firn_dep, compiler.find_library('m', required: false)]
firn_gc_includes = include_directories('.')
firn_gc_c_args = library_c_args + ['-DG_LOG_DOMAIN="FirnGc"']

libfirn_gc = library(
  'firn-gc-' + api_version,
  firn_gc_sources,
  c_args: firn_gc_c_args,
  link_args: library_link_args,
  dependencies: firn_gc_needs,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

install_headers(firn_gc_introspected_headers, firn_gc_macro_headers, subdir: header_dir / 'firn')

pkgconfig.generate(
  libfirn_gc,
  name: 'Firn GC',
  description: 'A precise, incremental tracing heap',
  filebase: 'firn-gc-' + api_version,
  subdirs: header_dir,
  requires: libfirn,
)

if build_gir
  firn_gc_gir = gnome.generate_gir(
    libfirn_gc,
    sources: firn_gc_introspected_headers + firn_gc_sources,
    namespace: 'FirnGc',
    nsversion: api_version,
    identifier_prefix: 'FirnGc',
    symbol_prefix: 'firn_gc',
    header: 'firn/firn-gc.h',
    export_packages: 'firn-gc-' + api_version,
    includes: ['Gio-2.0', firn_gir[0]],
    dependencies: firn_dep,
    fatal_warnings: true,
    install: true,
  )
  girs += {'FirnGc': firn_gc_gir}
endif

if build_vapi
  firn_gc_vapi = gnome.generate_vapi(
    'firn-gc-' + api_version,
    sources: firn_gc_gir[0],
    packages: ['gio-2.0', firn_vapi],
    gir_dirs: meson.project_build_root() / 'cc',
    install: true,
  )
endif

firn_gc_dep = declare_dependency(
  link_with: libfirn_gc,
  include_directories: firn_gc_includes,
  dependencies: firn_dep,
)
meson.override_dependency('firn-gc-' + api_version, firn_gc_dep)
