libfirn_gtk = library(
  'firn-gtk-' + api_version,
  'firn-gtk-action-groups.c',
  'firn-gtk-lists.c',
  'firn-gtk-templates.c',
  'firn-gtk-widgets.c',
  'firn-gtk.c',
  c_args: library_c_args + ['-DG_LOG_DOMAIN="FirnGtk"'],
  link_args: library_link_args,
  dependencies: [firn_dep, gtk_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

install_headers('firn/firn-gtk-redirect.h', 'firn/firn-gtk.h', subdir: header_dir / 'firn')

pkgconfig.generate(
  libfirn_gtk,
  name: 'Firn for GTK',
  description: 'Cycle collection through GTK 4 widgets',
  filebase: 'firn-gtk-' + api_version,
  subdirs: header_dir,
  requires: [libfirn, gtk_dep],
)

firn_gtk_dep = declare_dependency(
  link_with: libfirn_gtk,
  include_directories: include_directories('.'),
  dependencies: [firn_dep, gtk_dep],
)
meson.override_dependency('firn-gtk-' + api_version, firn_gtk_dep)
