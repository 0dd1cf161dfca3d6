collect_document = executable('collect-document', 'collect-document.c', dependencies: firn_dom_dep)
own_struct = executable('own-struct', 'own-struct.c', dependencies: firn_dep)
