project(
  'firn',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

api_version = '1'
header_dir = 'firn-' + api_version

gnome = import('gnome')
pkgconfig = import('pkgconfig')
compiler = meson.get_compiler('c')

add_project_arguments(
  compiler.get_supported_arguments(
    '-fno-strict-aliasing',
    '-Wno-unused-parameter',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wwrite-strings',
  ),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  language: 'c',
)

gio_dep = dependency('gio-2.0', version: '>= 2.74')
libxml_dep = dependency('libxml-2.0', version: '>= 2.9.14', required: get_option('dom'))
gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('gtk'), include_type: 'system')
sysprof_dep = dependency('sysprof-capture-4', required: get_option('sysprof'), include_type: 'system')
build_gir = dependency('gobject-introspection-1.0', required: get_option('introspection')).found()
build_vapi = find_program('vapigen', required: get_option('vapi').require(build_gir)).found()
girs = {}

# Packing pairs of counters into vector registers slows the collector's loops.
library_c_args = compiler.get_supported_arguments(
  '-fno-plt',
  '-fno-semantic-interposition',
  '-fno-tree-slp-vectorize',
)

# Classes, main-loop sources and thread destructors outlive any dlclose().
library_link_args = compiler.get_supported_link_arguments(
  '-Wl,-z,nodelete',
  '-Wl,-Bsymbolic-functions',
  '-Wl,--exclude-libs,libsysprof-capture-4.a',
)

subdir('cc')
if gtk_dep.found()
  subdir('cc/gtk')
endif
if libxml_dep.found()
  subdir('dom')
endif
subdir('gc-bridge')
subdir('doc')

if get_option('tests')
  subdir('examples')
  subdir('tests')
endif
