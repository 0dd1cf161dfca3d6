collect_document = executable('collect-document', 'collect-document.c', dependencies: firn_dom_dep)
own_struct = executable('own-struct', 'own-struct.c', dependencies: firn_dep)

if gtk_dep.found()
  windows_example = executable('windows', 'windows.c', dependencies: firn_gtk_dep)
endif
