install_man('firn-inspect.1')
if libxml_dep.found()
  install_man('firn-xml.1')
endif
