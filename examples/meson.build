own_struct = executable('own-struct', 'own-struct.c', dependencies: firn_dep)
if gtk_dep.found()
  windows_example = executable('windows', 'windows.c', dependencies: firn_gtk_dep)
endif

if not libxml_dep.found()
  subdir_done()
endif

collect_document = executable('collect-document', 'collect-document.c', dependencies: firn_dom_dep)
leaks_example = executable('leaks', 'leaks.c', dependencies: [firn_dom_dep, firn_gc_dep])
script_example = executable(
  'run-script',
  'script/host.c',
  'script/interpreter.c',
  dependencies: [firn_dom_dep, firn_gc_dep],
)
if gtk_dep.found()
  browse_example = executable('browse', 'browse.c', dependencies: [firn_dom_dep, gtk_dep])
endif
