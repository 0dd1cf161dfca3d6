version_numbers = meson.project_version().split('.')
firn_version_header = configure_file(
  input: 'firn-version.h.in',
  output: 'firn-version.h',
  configuration: {'MAJOR': version_numbers[0], 'MINOR': version_numbers[1], 'MICRO': version_numbers[2]},
  install_dir: get_option('includedir') / header_dir / 'firn',
)
